import { applyRun, readSnapshots, rewindRun, runChanges, shownPatch } from "@dogged/core";
import { applyGoal, type GoalDiff, goalChanges, rewindGoal } from "@dogged/goal-loop";
import { z } from "zod";
import { defineOperation, type OperationContext, runIdSchema } from "../operation.js";

const stepSchema = z
  .string()
  .min(1)
  .describe("A goal's turn by its number, a node or a script's call, `start`, or an earlier rewind such as `rewind-1`");

/** A goal keeps its turns and its worktree in a record of its own. */
async function resolve(text: string, { runtime }: OperationContext): Promise<{ id: string; isGoal: boolean }> {
  const id = await runtime.resolve(text);
  return { id, isGoal: (await runtime.state(id)).kind === "goal" };
}

export interface Diff extends GoalDiff {
  /** Secrets are masked in the patch, or files are left out of it. It says so, and cannot be applied. */
  readonly masked: boolean;
}

export const diff = defineOperation({
  name: "diff",
  description: "What a run changed, in all or in one step.",
  input: z.strictObject({
    id: runIdSchema,
    step: stepSchema.optional(),
    raw: z.boolean().optional().describe("The exact patch, with nothing masked"),
  }),
  isExact: ({ raw }) => raw === true,
  async run({ id: text, step, raw }, context): Promise<Diff> {
    const { runtime, output } = context;
    const { host } = runtime;
    const { id, isGoal } = await resolve(text, context);
    const pair = await (isGoal ? goalChanges(runtime, id, step) : runChanges(host, id, step));
    if (!pair) return { from: undefined, to: undefined, changes: [], patch: "", masked: false };
    const { before: from, after: to } = pair;
    const snapshots = await readSnapshots(host, id);
    const changes = await snapshots.diff(from, to);
    if (!raw) return { from, to, changes, ...(await shownPatch(snapshots, pair, host.redact)) };
    const paths = changes.map(({ path }) => path);
    const large = new Set([...(await snapshots.unstored(from, paths)), ...(await snapshots.unstored(to, paths))]);
    if (large.size > 0)
      host.warn(`The patch lacks these files, which are too large to store: ${[...large].join(", ")}.`);
    if (output) await snapshots.writePatch(from, to, output);
    return { from, to, changes, patch: output ? "" : await snapshots.patch(from, to), masked: false };
  },
});

export const rewind = defineOperation({
  name: "rewind",
  description: "Put the files back as they were after one step of a run. It can be undone.",
  input: z.strictObject({ id: runIdSchema, step: stepSchema }),
  async run({ id: text, step }, context) {
    const { id, isGoal } = await resolve(text, context);
    return { id, ...(await (isGoal ? rewindGoal : rewindRun)(context.runtime, id, step, { signal: context.signal })) };
  },
});

export const apply = defineOperation({
  name: "apply",
  description: "Merge a run's worktree into the workspace. A conflict keeps both sides.",
  input: z.strictObject({
    id: runIdSchema,
    keep: z.boolean().optional().describe("Settle the conflicts of the last apply: the files are right as they are"),
  }),
  async run({ id: text, keep }, context) {
    const { id, isGoal } = await resolve(text, context);
    return { id, ...(await (isGoal ? applyGoal : applyRun)(context.runtime, id, { keep, signal: context.signal })) };
  },
});
