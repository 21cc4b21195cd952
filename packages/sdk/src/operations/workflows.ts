import { existsSync } from "node:fs";
import { basename, extname } from "node:path";
import { newRunId, profileRequestSchema, type RunView } from "@dogged/core";
import {
  bindArguments,
  compileWorkflow,
  findWorkflow,
  isScriptFile,
  planWorkflow,
  type WorkflowPlan,
} from "@dogged/dag";
import { DoggedError } from "@dogged/errors";
import { z } from "zod";
import { limitSettingsSchema, toLimits } from "../limits.js";
import { assertNotWorker, defineLaunch, defineOperation, type Operation } from "../operation.js";
import type { Session } from "../session.js";
import { executorShape, newRunShape } from "./start.js";
import { commandShape, steer } from "./steer.js";

const workflowShape = {
  file: z.string().min(1).describe("A DAG (.yaml, .json) or a script (.ts, .js, .mjs), or the name of a workflow"),
  args: z.record(z.string(), z.string()).optional(),
  ...profileRequestSchema.pick({ agent: true, agentCmd: true, model: true }).shape,
};

const find = (file: string, { runtime, cwd }: Session): string => findWorkflow(file, runtime.host.project.root, cwd);

export const run = defineLaunch({
  name: "run",
  description: "Run a workflow: a DAG of agents, commands and approvals, or a script.",
  input: z.strictObject({
    ...workflowShape,
    concurrency: z.int().positive().optional(),
    worktree: z.boolean().optional().describe("Work in a worktree, which `apply` merges"),
    ...newRunShape,
    ...executorShape,
  }),
  needsConfig: true,
  start({ id, limits, labels, executor, sendUntracked, detach: _detach, concurrency, worktree, ...asked }, context) {
    const file = find(asked.file, context);
    const kind = isScriptFile(file) ? "script" : "dag";
    const request = { ...asked, file, args: asked.args ?? {}, ...(concurrency && { concurrency }) };
    const run = { kind, id: id ?? newRunId(basename(file, extname(file))), request, limits: toLimits(limits), labels };
    return context.runtime.start({ ...run, executor, sendUntracked, worktree }, context.watch);
  },
});

export interface Validation extends WorkflowPlan {
  readonly ok: true;
  readonly warnings: readonly string[];
}

export const validate = defineOperation({
  name: "validate",
  description: "Check a DAG without running it, and give its order and the most agent calls that it can make.",
  input: z.strictObject({
    ...workflowShape,
    limits: limitSettingsSchema.optional(),
    dryRun: z.boolean().optional().describe("Require the arguments that a run would"),
  }),
  needsConfig: true,
  async run({ file: asked, args, limits, dryRun, ...agent }, context): Promise<Validation> {
    const { host } = context.runtime;
    const file = find(asked, context);
    if (isScriptFile(file) && existsSync(file)) {
      throw new DoggedError("invalid-input", `${asked} is a script, whose steps are known only as it runs.`, {
        hint: `Bound what it may spend instead: dogged run ${asked} --max-calls 5`,
      });
    }
    const options = { agent, anyAgent: true, limits: { ...host.defaults.limits, ...toLimits(limits) } };
    const compiled = await compileWorkflow(file, host, options);
    if (dryRun || args) bindArguments(compiled, args);
    return { ok: true, ...planWorkflow(compiled.workflow), warnings: compiled.warnings };
  },
});

const decisionInput = z.strictObject({
  ...commandShape,
  node: z.string().min(1).optional().describe("Needed if several nodes await approval"),
  comment: z.string().optional(),
  tree: z.string().optional().describe("The snapshot that was looked at; refused if the request is now for another"),
});

function decision(name: string, description: string): Operation<typeof decisionInput, Promise<RunView>> {
  return defineOperation({
    name,
    description,
    input: decisionInput,
    async run({ node, comment, tree, ...input }, context): Promise<RunView> {
      const id = await context.runtime.resolve(input.id);
      assertNotWorker(context, id, name);
      return steer({ ...input, id }, { type: name, node, comment, tree }, context);
    },
  });
}

export const approve = decision("approve", "Give the approval that a run waits for, and set it going again.");
export const reject = decision("reject", "Refuse the approval that a run waits for. Its node fails.");

export const cancelNode = defineOperation({
  name: "cancelNode",
  description: "End one node of a DAG for good. The nodes that need it are skipped, and the others go on.",
  input: z.strictObject({ ...commandShape, node: z.string().min(1) }),
  run: ({ node, ...input }, context) => steer(input, { type: "cancel-node", node }, context),
});
