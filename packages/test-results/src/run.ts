import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { text } from "node:stream/consumers";
import { collectResults } from "./collect.js";
import { prepareCapture } from "./prepare.js";
import type { TestReport } from "./schema.js";

export interface RunOptions {
  /** By default the current folder. */
  readonly cwd?: string;
  /** What the files of tests are relative to. By default `cwd`. */
  readonly root?: string;
  /** By default this process's. */
  readonly env?: Readonly<Record<string, string | undefined>>;
  /** Patterns of JUnit XML or TAP files that the command writes, relative to `cwd`. */
  readonly reportFiles?: readonly string[];
}

export interface RunWithResults {
  /** `null` if a signal ended it. */
  readonly exitCode: number | null;
  readonly stdout: string;
  readonly stderr: string;
  readonly report: TestReport;
}

/** Runs a shell command to its end, and tells what became of its tests. */
export async function runWithResults(command: string, options: RunOptions = {}): Promise<RunWithResults> {
  const { env = process.env, reportFiles } = options;
  const cwd = resolve(options.cwd ?? ".");
  const directory = await mkdtemp(join(tmpdir(), "test-results-"));
  try {
    const added = prepareCapture({ directory, env, command, cwd });
    const since = Date.now();
    const child = spawn(command, { shell: true, cwd, env: { ...env, ...added }, stdio: ["ignore", "pipe", "pipe"] });
    const [stdout, stderr] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
    const report = await collectResults({
      directory,
      root: options.root ?? cwd,
      cwd,
      stdout,
      stderr,
      reportFiles,
      since,
    });
    return { exitCode: child.exitCode, stdout, stderr, report };
  } finally {
    await rm(directory, { recursive: true, force: true });
  }
}
