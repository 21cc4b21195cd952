import type { RunView } from "@dogged/core";
import { applyGoal, diffGoal, forceGoal, rewindGoal, verifyGoal } from "@dogged/goal-loop";
import { z } from "zod";
import { assertNotWorker, defineOperation, runIdSchema } from "../operation.js";

const stepSchema = z.string().min(1).describe("A turn's number, `start`, or an earlier rewind such as `rewind-1`");

export const diff = defineOperation({
  name: "diff",
  description: "What a goal changed, in all or in one turn.",
  input: z.strictObject({ id: runIdSchema, step: stepSchema.optional() }),
  run: async ({ id, step }, { runtime }) => diffGoal(runtime, await runtime.resolve(id), step),
});

export const rewind = defineOperation({
  name: "rewind",
  description: "Put the files back as they were after one turn of a goal. It can be undone.",
  input: z.strictObject({ id: runIdSchema, step: stepSchema }),
  async run({ id: text, step }, { runtime, signal }) {
    const id = await runtime.resolve(text);
    return { id, ...(await rewindGoal(runtime, id, step, { signal })) };
  },
});

export const verify = defineOperation({
  name: "verify",
  description: "Confirm that the files are those of a goal's receipt, and run its checks again.",
  input: z.strictObject({ id: runIdSchema }),
  async run({ id: text }, { runtime, signal }) {
    const id = await runtime.resolve(text);
    return { id, ...(await verifyGoal(runtime, id, { signal })) };
  },
});

export const apply = defineOperation({
  name: "apply",
  description: "Merge a goal's worktree into the workspace. A conflict keeps both sides.",
  input: z.strictObject({ id: runIdSchema }),
  async run({ id: text }, { runtime, signal }) {
    const id = await runtime.resolve(text);
    return { id, ...(await applyGoal(runtime, id, { signal })) };
  },
});

export const force = defineOperation({
  name: "force",
  description: "Complete or block a goal by a person's decision. The record says that it was forced.",
  input: z.strictObject({
    id: runIdSchema,
    to: z.enum(["complete", "block"]),
    reason: z.string().trim().min(1).max(2000).default("No reason was given."),
  }),
  async run({ id: text, to, reason }, context): Promise<RunView> {
    const id = await context.runtime.resolve(text);
    assertNotWorker(context, id, "force");
    await forceGoal(context.runtime, id, to === "complete" ? "succeeded" : "blocked", reason);
    return context.runtime.status(id);
  },
});
