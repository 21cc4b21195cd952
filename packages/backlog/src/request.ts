import { agentShape, branchPlanSchema, profileRequestSchema, profileSchema } from "@dogged/core";
import { taskSchema } from "@dogged/task-lists/schema";
import { checksSchema, verifierOptionsSchema } from "@dogged/verifier/schema";
import { z } from "zod";

const text = z.string().trim().min(1).optional();
const globs = z.array(z.string()).optional();
const flag = z.boolean().optional();
const { shape: profile } = profileRequestSchema;

/** What every task's goal is given. */
export const termsSchema = z.object({
  checks: checksSchema.optional().describe("A shell command that every commit must pass (default: the config's)"),
  protect: globs.describe("Undo the agents' changes here, as for existing tests"),
  allowEdit: globs.describe("Lift the protection here, as for tests that they may change"),
  checkDir: text.describe("Where checks run, relative to the project's root"),
  ...verifierOptionsSchema.shape,
  strict: flag.describe("Hold a task for approval if its verdict has concerns"),
  judge: flag.describe("Get a second opinion on each task once its checks pass"),
  judgeAgent: agentShape.agent.describe("The agent that judges (default: the worker)"),
  judgeModel: agentShape.model.describe("The model that judges"),
  ...agentShape,
  role: profile.role.describe("A role for the agent, such as implementer"),
  skills: profile.skills.describe("A SKILL.md folder to point the agent to"),
  systemPrompt: profile.systemPrompt.describe("Added to the agent's system prompt"),
});
export type Terms = z.infer<typeof termsSchema>;

export const requestSchema = z.strictObject({
  file: text.describe("A Markdown checklist, a prd.json, or a file of Task Master or beads"),
  tag: text.describe("Which tag of a Task Master file"),
  issues: text.describe("Take the forge's open issues with this label, oldest first"),
  plan: z.string().trim().min(1).max(32_000).optional().describe("Have a planner write the list for this objective"),
  source: text.describe("Take the tasks from a plugin's source, as NAME or NAME:ARGUMENT"),
  parallel: z.int().min(1).max(64).optional().describe("How many tasks are at work at once (default: 1)"),
  branch: text.describe("The branch that gets a commit for each task (default: named after the list)"),
  base: text.describe("The branch or commit to start from (default: the current commit)"),
  prPerTask: flag.describe("Give each task a branch and a pull request, stacked on those that it needs"),
  ...termsSchema.shape,
});
export type BacklogRequest = z.infer<typeof requestSchema>;

/** A task as its source gives it. `closes` is the number of the forge's issue that it resolves. */
export const backlogTaskSchema = taskSchema.extend({ closes: z.int().positive().optional() });
export type Task = z.infer<typeof backlogTaskSchema>;

export const sourceSchema = z.discriminatedUnion("type", [
  /** `path` is its place in the project, if it lies there. */
  z.object({ type: z.literal("file"), file: z.string(), path: z.string().optional(), tag: z.string().optional() }),
  z.object({ type: z.literal("provided"), name: z.string(), argument: z.string() }),
  z.object({ type: z.literal("plan"), objective: z.string() }),
]);
export type Source = z.infer<typeof sourceSchema>;

export const inputSchema = z.object({
  source: sourceSchema,
  title: z.string(),
  tasks: z.array(backlogTaskSchema),
  /** The tasks that commits of earlier runs have done, each with its commit. */
  earlier: z.array(z.tuple([z.string(), z.string()])),
  branch: branchPlanSchema,
  prPerTask: z.boolean(),
  parallel: z.number(),
  terms: termsSchema,
  planner: profileSchema.optional(),
});
export type BacklogInput = z.infer<typeof inputSchema>;
