import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { DoggedError, isDoggedError, messageOf, PROGRAM } from "@dogged/errors";
import { z } from "zod";
import type { CallContext } from "../contracts/executor.js";
import type { Host } from "../contracts/host.js";
import type { LaunchDetails, LaunchWrapper, WrappedRun } from "../contracts/launch-wrapper.js";
import type { Attempt } from "../contracts/step-type.js";
import { fileNameFor } from "../store/paths.js";
import { pathWithin } from "../store/project.js";
import { type Call, checkoutOf } from "./origin.js";

const launchSchema = z.object({
  program: z.string().min(1),
  args: z.array(z.string()),
  cwd: z.string(),
  env: z.record(z.string(), z.string().optional()),
});

/**
 * The wrappers that apply to a run. Throws `launch-not-wrapped` if its executor would start processes without them, or
 * if one is gone that the run `began` with.
 */
export function wrappersFor(
  host: Host,
  run: WrappedRun,
  executor: string,
  began: readonly string[] = [],
): LaunchWrapper[] {
  const wrappers = host.registry.launchWrappers.filter((wrapper) => wrapper.appliesTo?.(run, host) ?? true);
  const gone = began.find((name) => !wrappers.some((wrapper) => wrapper.name === name));
  if (gone !== undefined) {
    const message = `Run ${run.id} began under the launch wrapper "${gone}", and does not go on without it.`;
    throw new DoggedError("launch-not-wrapped", message, {
      hint: "Restore its plugin and its settings in the config.",
    });
  }
  const [first] = wrappers;
  if (!first || host.executorAbilities.wrapsLaunches) return wrappers;
  const message = `The executor "${executor}" cannot apply the launch wrapper "${first.name}".`;
  const hint = "Use the local executor, or turn that wrapper off for this run.";
  throw new DoggedError("launch-not-wrapped", message, { hint });
}

function foldersOf(attempt: Attempt, call: Call, more: readonly string[]): LaunchDetails["folders"] {
  const agent = "agent" in call ? call : undefined;
  const checkout = checkoutOf(attempt, call.cwd);
  const work = pathWithin(checkout, call.cwd) === undefined ? call.cwd : checkout;
  const write = new Set([
    ...((agent?.access ?? "write") === "write" ? [work] : []),
    attempt.artifacts,
    ...(agent?.extraDirectories ?? []),
    // Worker tools leave their calls there.
    ...(agent?.mcpServers ? [attempt.directory()] : []),
    ...more,
  ]);
  // A worktree's repository is that of the main checkout.
  const read = new Set([work, checkout, attempt.host.project.mainRoot]);
  return { read: [...read].filter((folder) => !write.has(folder)), write: [...write] };
}

/** A call's `wrapLaunch`. */
export function launchWrapping(
  wrappers: readonly LaunchWrapper[],
  run: WrappedRun,
  attempt: Attempt,
  call: Call,
): NonNullable<CallContext["wrapLaunch"]> {
  const { runId, step, host } = attempt;
  const what: Pick<LaunchDetails, "purpose" | "agent" | "access"> =
    "agent" in call
      ? { purpose: "agent", agent: call.agent, access: call.access }
      : { purpose: call.purpose ?? "command" };
  return async (launch, process) => {
    const folders = foldersOf(attempt, call, process.writes);
    for (const wrapper of wrappers) {
      const directory = join(process.directory, "wrappers", fileNameFor(wrapper.name));
      mkdirSync(directory, { recursive: true, mode: 0o700 });
      try {
        launch = launchSchema.parse(
          await wrapper.wrap(launch, { ...what, run, runId, step, folders, directory }, host),
        );
      } catch (cause) {
        if (isDoggedError(cause)) throw cause;
        const why = cause instanceof z.ZodError ? z.prettifyError(cause) : messageOf(cause);
        const message = `The launch wrapper "${wrapper.name}" failed: ${why}`;
        const hint = `Mend it, then: ${PROGRAM} resume ${run.id}`;
        throw new DoggedError("launch-wrapper-failed", message, { hint, cause });
      }
    }
    return launch;
  };
}
