import { spawn } from "node:child_process";
import { DoggedError } from "@dogged/errors";

export interface GitOptions {
  /** Exit codes besides 0 that are answers. */
  readonly accept?: ((code: number) => boolean) | undefined;
  readonly input?: string | undefined;
}

export interface GitResult {
  readonly code: number;
  readonly output: Buffer;
}

const NO_HOOKS = ["-c", "core.hooksPath=/dev/null", "-c", "core.fsmonitor=false", "-c", "gc.auto=0"];

function run(cwd: string, args: string[], env: NodeJS.ProcessEnv, options: GitOptions): Promise<GitResult> {
  return new Promise((resolve, reject) => {
    const child = spawn("git", [...NO_HOOKS, ...args], { cwd, env: { ...env, LC_ALL: "C", GIT_OPTIONAL_LOCKS: "0" } });
    const output: Buffer[] = [];
    const complaints: Buffer[] = [];
    let inputError: unknown;
    child.on("error", (cause) => {
      const hint = "Install git, put it on the PATH, and check that the folder exists.";
      reject(new DoggedError("git-unavailable", `Could not start git in ${cwd}: ${cause.message}`, { hint, cause }));
    });
    child.stdout.on("data", (chunk: Buffer) => output.push(chunk));
    child.stderr.on("data", (chunk: Buffer) => complaints.push(chunk));
    child.stdin.on("error", (error) => {
      inputError = error;
    });
    child.stdin.end(options.input);
    child.on("close", (code, signal) => {
      if (code === 0 || (code !== null && options.accept?.(code))) {
        return resolve({ code, output: Buffer.concat(output) });
      }
      const said = Buffer.concat(complaints).toString().trim() || `it ended with ${code ?? signal}`;
      const hint = `Check that "git status" works in ${cwd}.`;
      reject(new DoggedError("git-failed", `git ${args.join(" ")} failed: ${said}`, { hint, cause: inputError }));
    });
  });
}

/** Runs git on the user's repository. Their configuration is read; their hooks and GIT_* variables have no effect. */
export function userGit(root: string, args: string[], options: GitOptions = {}): Promise<GitResult> {
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith("GIT_")));
  return run(root, args, env, options);
}

/** Runs git on a repository of our own, with nothing of the user's but the PATH. */
export function privateGit(directory: string, args: string[], options: GitOptions = {}): Promise<GitResult> {
  const env = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: "1", GIT_ATTR_NOSYSTEM: "1" };
  return run(directory, args, env, options);
}

/** The records of `-z` output, one character for each byte. */
export function recordsOf({ output }: GitResult): string[] {
  return output.toString("latin1").split("\0").slice(0, -1);
}
