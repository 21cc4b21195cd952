import { isActive, type RunView } from "@dogged/core";
import { childOf, previewRerun, rerunOptionsSchema, startRerun } from "@dogged/dag";
import { DoggedError } from "@dogged/errors";
import { z } from "zod";
import { limitSettingsSchema, toLimits } from "../limits.js";
import { defineLaunch, defineOperation, runIdSchema } from "../operation.js";
import type { Session } from "../session.js";
import { newRunShape } from "./start.js";
import { commandShape, steer } from "./steer.js";

const planInput = rerunOptionsSchema.extend({ parent: runIdSchema, limits: limitSettingsSchema.optional() });

export const planRerun = defineOperation({
  name: "planRerun",
  description:
    "Show which nodes of a DAG's run a rerun would reset and reuse, and why. A blocked plan has `ok: false`.",
  input: planInput,
  needsConfig: true,
  run: ({ parent, limits, ...options }, { runtime }) =>
    previewRerun(runtime, { parent, options, limits: toLimits(limits) }),
});

export const rerun = defineLaunch({
  name: "rerun",
  description: "Start a new run that repeats what failed or is stale in a DAG's run, and reuses the rest.",
  input: planInput.extend({
    ...newRunShape,
    requestId: commandShape.requestId.describe("The same key again gives the first rerun, and starts no other"),
    expect: z.string().min(1).optional().describe("The `fingerprint` of a plan; any other plan is refused"),
  }),
  needsConfig: true,
  start: ({ parent, id, limits, labels, requestId, expect, detach: _detach, ...options }, { runtime, watch }) =>
    startRerun(runtime, { parent, options, id, limits: toLimits(limits), labels, requestId, expect }, watch),
});

export const supersede = defineOperation({
  name: "supersede",
  description: "Close a run that you give up on. It can still be rerun, but never resumed.",
  input: z.strictObject(commandShape),
  async run(input, context): Promise<RunView> {
    const { id, status } = await context.runtime.status(await context.runtime.resolve(input.id));
    if (isActive(status)) {
      throw new DoggedError("run-busy", `Run ${id} is still ${status}.`, {
        hint: `Stop it first with \`dogged pause ${id}\`, or end it with \`dogged cancel ${id}\`.`,
      });
    }
    return steer({ ...input, id }, { type: "supersede" }, context);
  },
});

/** A run's own hint knows nothing of its rerun, as its journal is never touched for one. */
export async function withChild({ runtime }: Session, view: RunView): Promise<RunView> {
  if (view.kind !== "dag" || isActive(view.status)) return view;
  const child = await childOf(runtime.host, { id: view.id, createdAt: Date.parse(view.createdAt) });
  return child === undefined ? view : { ...view, child, hint: `It was rerun: dogged status ${child}` };
}
