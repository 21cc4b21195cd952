import { StringDecoder } from "node:string_decoder";
import { outputPaths, type ProcessSpec } from "@dogged/supervisor";
import type { CommandCall, CommandResult } from "../contracts/executor.js";
import type { LocalCall } from "./call-context.js";
import { excerptOf } from "./excerpt.js";
import { siteHooks } from "./site-hooks.js";
import { readRange, sizeOf } from "./spool.js";

export async function runCommand(call: CommandCall, context: LocalCall): Promise<CommandResult> {
  const { site, directory, supervisor, detach, clean } = context;
  const { command, cwd, timeoutMs } = call;
  const spec = async (): Promise<ProcessSpec> => ({
    // By its path, so that a call that sets its own PATH still finds the shell.
    ...{ program: "/bin/sh", args: ["-c", command], cwd, env: { ...site.env, ...call.env }, timeoutMs },
    followUp: await site.witness?.begin(directory),
  });
  const options = { signal: site.signal, detach, ...siteHooks(site, directory) };
  const { outcome, exitCode, signal, error = "", startedAt, endedAt } = await supervisor.run(directory, spec, options);
  const paths = outputPaths(directory);
  return {
    outcome: outcome === "stopped" ? "cancelled" : outcome,
    exitCode,
    signal,
    stdout: await excerptOf(paths.stdout, clean),
    stderr: [await excerptOf(paths.stderr, clean), clean(error)].filter(Boolean).join("\n"),
    startedAt,
    endedAt,
  };
}

/** A command's output as it was written, with nothing masked. `truncated`: there is more than `maxBytes` of it. */
export async function readCommandOutput(
  directory: string,
  { maxBytes, stream = "stdout" }: { readonly maxBytes: number; readonly stream?: "stdout" | "stderr" },
): Promise<{ text: string; truncated: boolean }> {
  const path = outputPaths(directory)[stream];
  const size = sizeOf(path);
  const bytes = await readRange(path, 0, Math.min(size, maxBytes));
  // The decoder holds back a character that the cut has split.
  return size > maxBytes
    ? { text: new StringDecoder().write(bytes), truncated: true }
    : { text: bytes.toString(), truncated: false };
}
