import { existsSync } from "node:fs";
import { StringDecoder } from "node:string_decoder";
import { outputPaths, type ProcessSpec } from "@dogged/supervisor";
import type { CommandCall, CommandResult } from "../contracts/executor.js";
import { excerptOf } from "./excerpt.js";
import { type LocalCall, runProcess, specOf } from "./local-call.js";
import { readPacked } from "./packed-calls.js";
import { readRange, sizeOf } from "./spool.js";

export async function runCommand(call: CommandCall, local: LocalCall): Promise<CommandResult> {
  const { context, directory, clean } = local;
  const { command, cwd, timeoutMs } = call;
  // By its path, so that a call that sets its own PATH still finds the shell.
  const launch = { program: "/bin/sh", args: ["-c", command], cwd, env: { ...context.env, ...call.env } };
  const spec = async (): Promise<ProcessSpec> => ({ ...(await specOf(context, directory, launch)), timeoutMs });
  const {
    outcome,
    exitCode,
    signal,
    error = "",
    startedAt,
    endedAt,
    workedMs,
  } = await runProcess(local, directory, spec, { signal: context.signal });
  const paths = outputPaths(directory);
  return {
    outcome: outcome === "stopped" ? "cancelled" : outcome,
    exitCode,
    signal,
    stdout: await excerptOf(paths.stdout, clean),
    stderr: [await excerptOf(paths.stderr, clean), clean(error)].filter(Boolean).join("\n"),
    startedAt,
    endedAt,
    workedMs,
  };
}

/** A command's output as it was written, with nothing masked. `truncated`: there is more than `maxBytes` of it. */
export async function readCommandOutput(
  directory: string,
  { maxBytes, stream = "stdout" }: { readonly maxBytes: number; readonly stream?: "stdout" | "stderr" },
): Promise<{ text: string; truncated: boolean }> {
  const path = outputPaths(directory)[stream];
  const ownSize = sizeOf(path);
  const own = await readRange(path, 0, Math.min(ownSize, maxBytes));
  const packed = own.length > 0 || existsSync(path) ? undefined : readPacked(path);
  const [size, bytes] = packed ? [packed.length, packed.subarray(0, maxBytes)] : [ownSize, own];
  // The decoder holds back a character that the cut has split.
  return size > maxBytes
    ? { text: new StringDecoder().write(bytes), truncated: true }
    : { text: bytes.toString(), truncated: false };
}
