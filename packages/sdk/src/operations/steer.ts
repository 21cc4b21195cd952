import { type Command, type RunView, topRunId } from "@dogged/core";
import { hasCode, isDoggedError } from "@dogged/errors";
import { z } from "zod";
import { runDetached, warnCaller } from "../detach.js";
import { assertNotWorker, defineOperation, type Operation, type OperationContext, runIdSchema } from "../operation.js";

export const commandShape = {
  id: runIdSchema,
  requestId: z.string().min(1).max(200).optional().describe("The same key again changes nothing"),
};
const commandInput = z.strictObject(commandShape);

/** Applies a command, and sets the run going again in the background if it stood still for want of it. */
export async function steer(
  input: z.output<typeof commandInput>,
  command: Command,
  context: OperationContext,
): Promise<RunView> {
  const { runtime, signal } = context;
  const id = await runtime.resolve(input.id);
  const { wake } = await runtime.command(id, command, { requestId: input.requestId, signal });
  // Only a resume answers whether changed files are to be kept.
  const asks = wake && (await runtime.state(topRunId(id))).unsettled.length > 0;
  if (asks)
    warnCaller(
      context,
      `That is on record, but the run first needs your word on some files: dogged status ${topRunId(id)}`,
    );
  else if (wake) {
    await runDetached("resume", { id: topRunId(id) }, context).catch((error: unknown) => {
      // A runner that is at work already has the command.
      if (hasCode(error, "run-busy")) return;
      if (!isDoggedError(error)) throw error;
      warnCaller(context, `That is on record, but the run was not resumed. ${error.message} ${error.hint}`);
    });
  }
  // A run inside another still shows where it stopped until its parent gets to it.
  return runtime.status(wake ? topRunId(id) : id);
}

function plainCommand(name: string, description: string): Operation<typeof commandInput, Promise<RunView>> {
  return defineOperation({
    name,
    description,
    input: commandInput,
    run: (input, context) => steer(input, { type: name }, context),
  });
}

export const pause = plainCommand("pause", "End the running steps and free the workspace. The run can be resumed.");
export const cancel = plainCommand("cancel", "End a run for good. Its files stay as they are.");
export const nudge = plainCommand("nudge", "End a goal's stuck turn, and prompt again.");

export const send = defineOperation({
  name: "send",
  description: "Give a run a message for its next turn. It interrupts nothing, and it answers a blocked goal.",
  input: commandInput.extend({ text: z.string() }),
  async run(input, context): Promise<RunView> {
    const id = await context.runtime.resolve(input.id);
    // A script's agents answer its mail this way. To a goal's worker, a message is the user's word.
    if ((await context.runtime.state(id)).kind === "goal") assertNotWorker(context, id, "write to");
    return steer({ ...input, id }, { type: "send", text: input.text }, context);
  },
});

export const clear = defineOperation({
  name: "clear",
  description: "End a run and remove its record. The workspace's files stay as they are.",
  input: z.strictObject({ id: runIdSchema }),
  async run(input, { runtime }): Promise<{ id: string; cleared: true }> {
    const id = await runtime.resolve(input.id);
    const view = await runtime.status(id).catch((error: unknown) => {
      // A run that cannot be read can still be removed.
      if (!isDoggedError(error)) throw error;
    });
    await runtime.remove(id);
    if (typeof view?.worktree === "string")
      runtime.host.warn(`Its worktree was not applied, so it stays: ${view.worktree}`);
    return { id, cleared: true };
  },
});
