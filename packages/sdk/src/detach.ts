import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { type CallPlace, type Command, type RunView, topRunId } from "@dogged/core";
import { DoggedError, hasCode, isDoggedError, PROGRAM } from "@dogged/errors";
import { z } from "zod";
import type { Call } from "./call.js";

export const jobSchema = z.object({
  operation: z.string(),
  input: z.record(z.string(), z.unknown()),
  cwd: z.string(),
  /** The caller's launch wrappers, without which nothing may be started. */
  wrappers: z.array(z.string()).default([]),
});

const startedSchema = z.object({ started: z.string(), replay: z.literal(true).optional() });
type Started = z.infer<typeof startedSchema>;

export const replySchema = z.union([
  startedSchema,
  z.strictObject({ result: z.json() }),
  z.object({ warning: z.string() }),
  z.object({ error: z.object({ code: z.string(), message: z.string(), hint: z.string() }) }),
]);
export type Reply = z.infer<typeof replySchema>;

/** Warns the project's listener, and the call's own. */
function warnCaller({ runtime: { host }, onWarning }: Call, message: string): void {
  host.warn(message);
  onWarning?.(host.redact(message));
}

type Answer = Started | { result: unknown };

/** Has a background process do an operation. Resolves with its result, or as soon as that process owns its run. */
function ask(operation: string, input: Record<string, unknown>, context: Call, place: CallPlace): Promise<Answer> {
  const { runtime, options } = context;
  const { cwd = context.cwd, signal } = place;
  const { node = process.execPath, entry = fileURLToPath(new URL("../dist/runner-main.js", import.meta.url)) } =
    options.runner ?? {};
  const env = { ...(place.env ?? runtime.host.env), DOGGED_HOME: runtime.host.project.home };
  if (!existsSync(cwd)) {
    const hint = `If the project has moved, run \`${PROGRAM} list\` in its new place.`;
    return Promise.reject(new DoggedError("missing-directory", `The directory ${cwd} does not exist.`, { hint }));
  }
  const child = spawn(node, [entry], { cwd, env, detached: true, stdio: ["ignore", "ignore", "ignore", "ipc"] });
  const failed = (why: string, cause?: unknown): DoggedError =>
    new DoggedError("runner-failed", `The background runner ${why}.`, { hint: "Try again without --detach.", cause });
  const kill = (): void => void child.kill("SIGKILL");
  signal?.addEventListener("abort", kill);
  return new Promise<Answer>((resolve, reject) => {
    child.on("error", (cause) => reject(failed(`could not be started: ${cause.message}`, cause)));
    child.on("disconnect", () =>
      reject(failed(signal?.aborted ? "gave no answer in time" : "ended before it took the run")),
    );
    child.on("message", (message) => {
      const reply = replySchema.parse(message);
      if ("warning" in reply) warnCaller(context, reply.warning);
      else if ("error" in reply) reject(new DoggedError(reply.error.code, reply.error.message, reply.error));
      else resolve(reply);
    });
    // Another project has wrappers of its own.
    const wrappers = cwd === context.cwd ? runtime.host.registry.launchWrappers.map(({ name }) => name) : [];
    if (child.pid !== undefined) child.send({ operation, input, cwd, wrappers });
  }).finally(() => {
    signal?.removeEventListener("abort", kill);
    if (child.connected) child.disconnect();
    child.unref();
  });
}

/** Has a background process do a driving operation. Resolves with the run's id once that process owns the run. */
export async function runDetached(operation: string, input: Record<string, unknown>, context: Call): Promise<Started> {
  return startedSchema.parse(await ask(operation, input, context, {}));
}

/** An operation's `context.call`. */
export async function callDetached(
  context: Call,
  operation: string,
  input: Record<string, unknown>,
  place: CallPlace = {},
): Promise<unknown> {
  const { detach: _detach, ...given } = input;
  const answer = await ask(operation, given, context, place);
  return "result" in answer ? answer.result : { id: answer.started };
}

/** Applies a command, and sets the run going again in the background if it stood still for want of it. */
export async function steer(call: Call, id: string, command: Command, requestId?: string): Promise<RunView> {
  const { runtime, signal } = call;
  const top = topRunId(id);
  const { wake } = await runtime.command(id, command, { requestId, signal });
  if (!wake) return runtime.status(id);
  // Only a resume answers whether changed files are to be kept.
  if ((await runtime.state(top)).unsettled.length > 0) {
    warnCaller(call, `That is on record, but the run first needs your word on some files: ${PROGRAM} status ${top}`);
  } else {
    await runDetached("resume", { id: top, queue: true }, call).catch((error: unknown) => {
      // A runner that is at work already has the command.
      if (hasCode(error, "run-busy")) return;
      if (!isDoggedError(error)) throw error;
      warnCaller(call, `That is on record, but the run was not resumed. ${error.message} ${error.hint}`);
    });
  }
  // A run inside another still shows where it stopped until its parent gets to it.
  return runtime.status(top);
}
