import { spawn } from "node:child_process";
import { fileURLToPath } from "node:url";
import { type Command, type RunView, topRunId } from "@dogged/core";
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
  z.object({ warning: z.string() }),
  z.object({ error: z.object({ code: z.string(), message: z.string(), hint: z.string() }) }),
]);
export type Reply = z.infer<typeof replySchema>;

/** Warns the project's listener, and the call's own. */
function warnCaller({ runtime: { host }, onWarning }: Call, message: string): void {
  host.warn(message);
  onWarning?.(host.redact(message));
}

/** Has a background process do a driving operation. Resolves with the run's id once that process owns the run. */
export function runDetached(operation: string, input: Record<string, unknown>, context: Call): Promise<Started> {
  const { runtime, cwd, options } = context;
  const { node = process.execPath, entry = fileURLToPath(new URL("../dist/runner-main.js", import.meta.url)) } =
    options.runner ?? {};
  const env = { ...runtime.host.env, DOGGED_HOME: runtime.host.project.home };
  const child = spawn(node, [entry], { cwd, env, detached: true, stdio: ["ignore", "ignore", "ignore", "ipc"] });
  const failed = (why: string, cause?: unknown): DoggedError =>
    new DoggedError("runner-failed", `The background runner ${why}.`, { hint: "Try again without --detach.", cause });
  return new Promise<Started>((resolve, reject) => {
    child.on("error", (cause) => reject(failed(`could not be started: ${cause.message}`, cause)));
    child.on("disconnect", () => reject(failed("ended before it took the run")));
    child.on("message", (message) => {
      const reply = replySchema.parse(message);
      if ("warning" in reply) warnCaller(context, reply.warning);
      else if ("started" in reply) resolve(reply);
      else reject(new DoggedError(reply.error.code, reply.error.message, { hint: reply.error.hint }));
    });
    const wrappers = runtime.host.registry.launchWrappers.map(({ name }) => name);
    if (child.pid !== undefined) child.send({ operation, input, cwd, wrappers });
  }).finally(() => {
    if (child.connected) child.disconnect();
    child.unref();
  });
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
    await runDetached("resume", { id: top }, call).catch((error: unknown) => {
      // A runner that is at work already has the command.
      if (hasCode(error, "run-busy")) return;
      if (!isDoggedError(error)) throw error;
      warnCaller(call, `That is on record, but the run was not resumed. ${error.message} ${error.hint}`);
    });
  }
  // A run inside another still shows where it stopped until its parent gets to it.
  return runtime.status(top);
}
