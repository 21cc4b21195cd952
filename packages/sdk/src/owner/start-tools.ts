import { goalRequestSchema } from "@dogged/goal-loop";
import { z } from "zod";
import { limitSettingsSchema } from "../limits.js";
import { requestKeySchema, startOnce } from "./start-once.js";
import { defineOwnerTool, type GoalInput } from "./tool.js";

const { shape } = goalRequestSchema;

export const limitsArgument = limitSettingsSchema
  .omit({ idleTimeout: true, toolTimeout: true })
  .optional()
  .describe('maxCost is in US dollars. Times are like "90s", "5m" or "2h"');

export const goalTool = defineOwnerTool({
  name: "dogged_goal",
  description:
    "Have a background agent work on an objective until the checks pass. Dogged runs the checks itself and rejects " +
    "false claims of completion. Returns the run's id at once. The run outlives this chat.",
  input: z.strictObject({
    objective: shape.objective.describe("All that the worker needs to know: it cannot see this chat"),
    checks: shape.checks.describe("Shell commands that exit 0 only when the work is done. Default: the project's"),
    name: shape.name,
    checkDir: shape.checkDir.describe("Where the checks run, relative to the project's root"),
    protect: shape.protect.describe("Globs of files that the worker must not change"),
    allowEdit: shape.allowEdit.describe("Globs of protected files, such as tests, that it may change"),
    readOnly: shape.readOnly.describe("It may change no file"),
    worktree: shape.worktree.describe("Work in a git worktree, so that other work can go on beside it"),
    judge: shape.judge.describe("A second agent must accept the result too"),
    agent: shape.agent,
    model: shape.model,
    role: shape.role,
    limits: limitsArgument,
    requestKey: requestKeySchema,
  }),
  run: (input, context) =>
    startOnce("goal", input, context, async (launch, call) => {
      const { requestKey: _key, ...asked } = input;
      const request: GoalInput = { ...asked, ...launch };
      const goal = (await context.prepareGoal?.(request)) ?? request;
      return context.dogged.goal({ ...goal, ...launch, labels: { ...goal.labels, ...launch.labels } }, call);
    }),
});

export const runTool = defineOwnerTool({
  name: "dogged_run",
  description: "Start a workflow in the background: a DAG file or a script. Returns the run's id at once.",
  input: z.strictObject({
    workflow: z.string().min(1).describe("A path (.yaml, .json, .ts, .js, .mjs), or a name in .dogged/workflows"),
    args: z.record(z.string(), z.string()).optional().describe("The workflow's arguments"),
    worktree: z.boolean().optional().describe("Work in a worktree, which the user merges with `dogged apply`"),
    agent: shape.agent,
    model: shape.model,
    limits: limitsArgument,
    requestKey: requestKeySchema,
  }),
  run: (input, context) =>
    startOnce("run", input, context, (launch, call) => {
      const { workflow: file, requestKey: _key, ...asked } = input;
      return context.dogged.run({ file, ...asked, ...launch }, call);
    }),
});
