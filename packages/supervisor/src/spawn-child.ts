import { type ChildProcess, spawn } from "node:child_process";
import { closeSync, existsSync, openSync, unlinkSync, writeFileSync } from "node:fs";
import type { Launch } from "./launch.js";
import { stagingPath } from "./ledger-writer.js";
import { outputPaths } from "./paths.js";

/** A file without a name. Unlike the socket that Node calls a pipe, it can be opened as /dev/stdin. */
function openInput(directory: string, text: string): number {
  const path = stagingPath(directory);
  const writer = openSync(path, "wx", 0o600);
  try {
    let reader: number;
    try {
      reader = openSync(path, "r");
    } finally {
      unlinkSync(path);
    }
    writeFileSync(writer, text);
    return reader;
  } finally {
    closeSync(writer);
  }
}

/** Starts a process in a session of its own. `beforeSpawn` runs once its files exist. */
export function spawnChild(
  directory: string,
  launch: Launch,
  beforeSpawn: () => void,
  familyPipe?: number,
): ChildProcess {
  const { program, args, cwd, env, stdin } = launch;
  const { stdout, stderr } = outputPaths(directory);
  const stdio: (number | "ignore")[] = [];
  try {
    stdio.push(stdin ? openInput(directory, stdin) : "ignore");
    for (const path of [stdout, stderr]) stdio.push(openSync(path, "a", 0o600));
    beforeSpawn();
    return spawn(program, args, { cwd, env, stdio: [...stdio, familyPipe ?? "ignore"], detached: true });
  } finally {
    for (const fd of stdio) if (fd !== "ignore") closeSync(fd);
  }
}

/** Why a start failed. Node's own message is left out, as it can quote the environment. */
export function startFailure(error: unknown, { program, cwd }: Launch): string {
  const code = error instanceof Error && "code" in error ? String(error.code) : "UNKNOWN";
  if (code === "ERR_INVALID_ARG_VALUE") return "EINVAL: the command or its environment holds a NUL character";
  if (code === "E2BIG") return `E2BIG: the arguments and environment of ${program} are too large`;
  if (!existsSync(`${cwd}/.`)) return `${code}: the working directory ${cwd} does not exist or cannot be entered`;
  return code === "ENOENT" ? `ENOENT: the program ${program} was not found` : `${code}: could not start ${program}`;
}
