import { z } from "zod";
import type { CallOptions } from "../operation.js";
import { chooseRun, type DefaultRun, ownRunSchema } from "./chat-runs.js";
import { attending, reportRun } from "./notices.js";
import { requestKeySchema, scopedKey } from "./start-once.js";
import { limitsArgument } from "./start-tools.js";
import { defineOwnerTool, type OwnerContext, type OwnerResult, type OwnerTool } from "./tool.js";

/** Acts on a run and reports where that leaves it, so that no notice repeats what the chat did itself. */
async function steer(
  named: string | undefined,
  context: OwnerContext,
  act: (id: string, call: CallOptions) => Promise<unknown>,
  unnamed: DefaultRun = "unfinished",
): Promise<OwnerResult> {
  const id = await chooseRun(named, context, unnamed);
  return attending(id, context, async () => {
    await act(id, { onWarning: context.onWarning });
    return reportRun(id, context);
  });
}

function plainTool(operation: "pause" | "cancel" | "nudge", description: string): OwnerTool {
  return defineOwnerTool({
    name: `dogged_${operation}`,
    description,
    input: z.strictObject({ id: ownRunSchema }),
    run: (input, context) => steer(input.id, context, (id, call) => context.dogged[operation]({ id }, call)),
  });
}

export const pauseTool = plainTool("pause", "Stop a run's work and free the workspace. It can be resumed.");
export const cancelTool = plainTool("cancel", "End a run for good. Its files stay as they are.");
export const nudgeTool = plainTool("nudge", "End a goal's stuck turn, and prompt its worker again.");

export const sendTool = defineOwnerTool({
  name: "dogged_send",
  description: "Give a run a message for its next turn. It interrupts nothing, and it sets a blocked goal going again.",
  input: z.strictObject({ id: ownRunSchema, text: z.string().min(1), requestKey: requestKeySchema }),
  run: ({ id: named, text, requestKey }, context) =>
    steer(named, context, (id, call) =>
      context.dogged.send({ id, text, requestId: requestKey && scopedKey(requestKey, context) }, call),
    ),
});

export const resumeTool = defineOwnerTool({
  name: "dogged_resume",
  description: "Carry on in the background with a run that is paused, blocked, interrupted, out of budget or failed.",
  input: z.strictObject({ id: ownRunSchema, limits: limitsArgument }),
  run: ({ id: named, limits }, context) =>
    steer(
      named,
      context,
      (id, call) => context.dogged.resume({ id, limits, detach: true }, call),
      "unfinished-or-newest",
    ),
});

export const clearTool = defineOwnerTool({
  name: "dogged_clear",
  description: "End a run and remove its record for good. The workspace's files stay as they are.",
  input: z.strictObject({ id: ownRunSchema }),
  async run(input, context) {
    const id = await chooseRun(input.id, context, "unfinished");
    return { text: `Cleared ${id}.`, data: await attending(id, context, () => context.dogged.clear({ id })) };
  },
});

function decisionTool(operation: "approve" | "reject", description: string): OwnerTool {
  return defineOwnerTool({
    name: `dogged_${operation}`,
    description,
    input: z.strictObject({
      id: ownRunSchema,
      node: z.string().min(1).optional().describe("Needed if several nodes await approval"),
      comment: z.string().optional(),
      tree: z.string().optional().describe("The snapshot that the user was shown, if you know it"),
    }),
    run: (input, context) => steer(input.id, context, (id, call) => context.dogged[operation]({ ...input, id }, call)),
  });
}

export const approveTool = decisionTool("approve", "Give the approval that a run waits for. Only if the user says so.");
export const rejectTool = decisionTool("reject", "Refuse the approval that a run waits for. Its node fails.");
