import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { REPOSITORY } from "./install.js";
import type { Sandbox } from "./sandbox.js";

export interface Finished {
  readonly code: number | null;
  readonly stdout: string;
  readonly stderr: string;
}

export interface Running {
  readonly process: ChildProcess;
  readonly finished: Promise<Finished>;
}

/** Starts the built `dogged` in the sandbox's project, on the Node that runs the tests. */
export function startDogged({ project, env }: Sandbox, ...args: readonly string[]): Running {
  const binary = join(REPOSITORY, "apps", "cli", "dist", "dogged.js");
  const child = spawn(process.execPath, [binary, ...args], { cwd: project, env, stdio: ["ignore", "pipe", "pipe"] });
  const finished = Promise.all([once(child, "exit"), text(child.stdout), text(child.stderr)]).then(
    ([[code], stdout, stderr]) => ({ code, stdout, stderr }),
  );
  return { process: child, finished };
}
