import type { RunView } from "@dogged/core";
import { forceGoal, verifyGoal } from "@dogged/goal-loop";
import { z } from "zod";
import { assertNotWorker, defineOperation, runIdSchema } from "../operation.js";

export const verify = defineOperation({
  name: "verify",
  description: "Confirm that the files are those of a goal's receipt, and run its checks again.",
  input: z.strictObject({ id: runIdSchema }),
  async run({ id: text }, { runtime, signal }) {
    const id = await runtime.resolve(text);
    return { id, ...(await verifyGoal(runtime, id, { signal })) };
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
