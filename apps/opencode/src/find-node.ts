import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";
import type { Environment } from "@dogged/core";
import { DoggedError } from "@dogged/errors";

/** Bun can stand in for `node` on PATH, and a version manager's shim is slower than what it starts. */
const PROBE = 'process.versions.bun ? "Bun" : process.versions.node + " " + process.execPath';

function probe(program: string, env: Environment): Promise<string> {
  return new Promise((resolve) => {
    const child = execFile(program, ["-p", PROBE], { env, timeout: 30_000 }, (error, stdout) =>
      resolve(error ? "not runnable" : stdout.trim()),
    );
    child.stdin?.end();
  });
}

/** The path of a Node that can run Dogged: `named`, or else the first on PATH. Inside OpenCode, `execPath` is OpenCode. */
export async function findNode(named: string | undefined, env: Environment): Promise<string> {
  const onPath = (env.PATH ?? "").split(delimiter).filter(isAbsolute);
  const candidates = named ? [named] : [...new Set(onPath.map((folder) => join(folder, "node")))].filter(existsSync);
  const unfit: string[] = [];
  for (const candidate of candidates) {
    const answer = await probe(candidate, env);
    const [, major, minor, path] = /^(\d+)\.(\d+)\.\S+ (.+)$/.exec(answer) ?? [];
    if (path && (Number(major) > 20 || (Number(major) === 20 && Number(minor) >= 19))) return path;
    unfit.push(`${candidate} is ${path ? `${major}.${minor}` : answer}`);
  }
  throw new DoggedError("missing-node", `Dogged needs Node 20.19 or later: ${unfit.join("; ") || "PATH has none"}.`, {
    hint: "Install Node, or give its path as the plugin's `node` option.",
  });
}
