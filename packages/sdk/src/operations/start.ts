import { newRunId } from "@dogged/core";
import { goalAmendmentsSchema, goalRequestSchema } from "@dogged/goal-loop";
import { z } from "zod";
import { limitSettingsSchema, toLimits } from "../limits.js";
import { assertNotWorker, defineLaunch, detachShape, runIdSchema } from "../operation.js";

/** What every operation that makes a run takes. */
export const newRunShape = {
  id: z.string().optional().describe("The new run's id"),
  limits: limitSettingsSchema.optional(),
  labels: z.record(z.string(), z.string()).optional(),
  ...detachShape,
};

/** A rerun has those of its parent. */
export const executorShape = {
  executor: z.string().min(1).optional().describe("Where steps run: `local`, `temporal` or a plugin's"),
  sendUntracked: z.boolean().optional().describe("Let other machines have the files that git does not track"),
};

export const goal = defineLaunch({
  name: "goal",
  description: "Keep an agent working on an objective until the checks pass.",
  input: goalRequestSchema.extend({ ...newRunShape, ...executorShape }),
  needsConfig: true,
  start: ({ id, limits, labels, executor, sendUntracked, detach: _detach, ...request }, { runtime, watch }) =>
    runtime.start(
      {
        ...{ kind: "goal", id: id ?? newRunId(request.name ?? "goal"), request, limits: toLimits(limits) },
        ...{ labels, executor, sendUntracked },
      },
      watch,
    ),
});

export const resume = defineLaunch({
  name: "resume",
  description: "Carry on with a run that was paused, blocked or interrupted, or that failed.",
  input: goalAmendmentsSchema.extend({
    id: runIdSchema,
    limits: limitSettingsSchema.optional(),
    keep: z.boolean().optional().describe("Settle merge conflicts: the files are right as they are"),
    undo: z.boolean().optional().describe("Put back the changed files that the run has stopped to ask about"),
    ...detachShape,
  }),
  async start({ id: text, limits, keep, undo, detach: _detach, ...asked }, context) {
    const id = await context.runtime.resolve(text);
    assertNotWorker(context, id, "resume");
    const amendments = Object.fromEntries(Object.entries(asked).filter(([, value]) => value !== undefined));
    return context.runtime.resume(id, { limits: toLimits(limits), amendments, keep, undo }, context.watch);
  },
});
