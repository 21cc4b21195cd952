import { createReadStream, statSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { createSupervisor, outputPaths } from "@dogged/supervisor";
import { clipTail, createRedactor, plainText } from "@dogged/text";
import type { CheckEnding } from "../schema.js";

type Environment = Readonly<Record<string, string | undefined>>;

export interface ShellCall {
  /** Unique in one verification, and the same if that is done again after a crash. */
  readonly name: string;
  readonly command: string;
  readonly cwd: string;
  /** To be added to the shell's environment. */
  readonly env: Readonly<Record<string, string>>;
  /** It runs in a scratch copy, and not among the project's files. */
  readonly inCopy: boolean;
  /** It is a hidden check. */
  readonly hidden?: boolean;
  /** The scratch folders that it writes to: the copy, and where its tests report. */
  readonly writesTo?: readonly string[];
}

export interface ShellResult extends Omit<CheckEnding, "durationMs"> {
  readonly startedAt: number;
  readonly endedAt: number;
  /** The time between the two without sleep or suspension, where the shell can tell. */
  readonly workedMs?: number | undefined;
  /** The files that hold all of its output. */
  readonly output: { readonly stdout: string; readonly stderr: string };
}

/** Runs the verifier's commands. One that gives the same result for the same name makes a verification durable. */
export interface Shell {
  readonly env: Environment;
  /** Its commands run on another machine, which has none of this one's scratch files. */
  readonly isRemote?: boolean | undefined;
  run(call: ShellCall): Promise<ShellResult>;
}

export interface LocalShellOptions {
  /** A private folder for the output. */
  readonly directory: string;
  readonly env?: Environment | undefined;
  readonly timeoutMs?: number | undefined;
  readonly signal?: AbortSignal | undefined;
}

const KEPT_OUTPUT = 6000;

/** Runs commands on this machine, and ends each one's whole process tree on a timeout or an abort. */
export function localShell(options: LocalShellOptions): Shell & { close(): Promise<void> } {
  const { env = process.env, timeoutMs, signal } = options;
  const supervisor = createSupervisor();
  const redact = createRedactor(env);
  const endOf = async (file: string): Promise<string> =>
    clipTail(redact(plainText(await readOutput(file))), KEPT_OUTPUT);
  return {
    env,
    close: () => supervisor.close(),
    async run({ name, command, cwd, env: added }): Promise<ShellResult> {
      const directory = join(options.directory, name);
      const spec = { program: "/bin/sh", args: ["-c", command], cwd, env: { ...env, ...added }, timeoutMs };
      const {
        outcome,
        exitCode,
        error = "",
        startedAt,
        endedAt,
        workedMs,
      } = await supervisor.run(directory, spec, { signal });
      const output = outputPaths(directory);
      const [stdout, stderr] = [await endOf(output.stdout), (await endOf(output.stderr)) + error];
      const ending = outcome === "stopped" ? "cancelled" : outcome;
      return { outcome: ending, exitCode, stdout, stderr, startedAt, endedAt, workedMs, output };
    },
  };
}

const LARGEST_OUTPUT = 64 * 1024 * 1024;

/** A file of output, or its end if it is very long. Nothing for a process that never began. */
export async function readOutput(file: string): Promise<string> {
  const size = statSync(file, { throwIfNoEntry: false })?.size ?? 0;
  return size === 0 ? "" : text(createReadStream(file, { start: Math.max(0, size - LARGEST_OUTPUT), end: size - 1 }));
}
