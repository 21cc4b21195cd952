import { spawn } from "node:child_process";
import type { Writable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { DoggedError } from "@dogged/errors";
import { gitDirectoryOf } from "./git-directory.js";

export interface GitOptions {
  /** Exit codes besides 0 that are answers. */
  readonly accept?: ((code: number) => boolean) | undefined;
  readonly input?: string | Buffer | undefined;
  /** For a command that runs no hook, and asks where they are. */
  readonly seesHooks?: boolean | undefined;
  /** Aborting ends git. */
  readonly signal?: AbortSignal | undefined;
  /** Added to the environment. */
  readonly env?: Readonly<Record<string, string>> | undefined;
  /** Takes the output as it comes, in place of the result. It is not ended. */
  readonly sink?: Writable | undefined;
}

/** The variables by which git tells a hook which repository and index it is working on. */
const REPOSITORY_VARIABLE =
  /^GIT_(DIR|COMMON_DIR|WORK_TREE|IMPLICIT_WORK_TREE|INDEX_FILE|PREFIX|INTERNAL_SUPER_PREFIX|CONFIG|OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES|QUARANTINE_PATH|GRAFT_FILE|SHALLOW_FILE|NAMESPACE)$/;

export type Environment = Readonly<Record<string, string | undefined>>;

/** An environment in which git works on the checkout that it is started in. */
export function withoutRepositoryVariables(env: Environment): Environment {
  if (!Object.keys(env).some((name) => REPOSITORY_VARIABLE.test(name))) return env;
  return Object.fromEntries(Object.entries(env).filter(([name]) => !REPOSITORY_VARIABLE.test(name)));
}

export interface GitResult {
  readonly code: number;
  readonly output: Buffer;
}

const NO_HOOKS = ["-c", "core.hooksPath=/dev/null", "-c", "core.fsmonitor=false", "-c", "gc.auto=0"];

export function runGit(cwd: string, args: string[], env: NodeJS.ProcessEnv, options: GitOptions): Promise<GitResult> {
  return new Promise((resolve, reject) => {
    const child = spawn("git", [...(options.seesHooks ? [] : NO_HOOKS), ...args], {
      cwd,
      env: { ...env, ...options.env, LC_ALL: "C", GIT_OPTIONAL_LOCKS: "0" },
      signal: options.signal,
    });
    const output: Buffer[] = [];
    const complaints: Buffer[] = [];
    let inputError: unknown;
    child.on("error", (cause) => {
      if (options.signal?.aborted) return reject(options.signal.reason);
      const hint = "Install git, put it on the PATH, and check that the folder exists.";
      reject(new DoggedError("git-unavailable", `Could not start git in ${cwd}: ${cause.message}`, { hint, cause }));
    });
    if (options.sink) pipeline(child.stdout, options.sink, { end: false }).catch(reject);
    else child.stdout.on("data", (chunk: Buffer) => output.push(chunk));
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

/** Runs git on the user's repository. Their configuration is read; their hooks and other GIT_* variables have no effect. */
export function userGit(root: string, args: string[], options: GitOptions = {}): Promise<GitResult> {
  const isKept = (name: string): boolean => !name.startsWith("GIT_") || /^GIT_(CONFIG_|EXEC_PATH$)/.test(name);
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => isKept(name)));
  return runGit(root, args, env, options);
}

/** Runs git on a repository of our own, with nothing of the user's but the PATH. */
export function privateGit(directory: string, args: string[], options: GitOptions = {}): Promise<GitResult> {
  const env = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: "1", GIT_ATTR_NOSYSTEM: "1" };
  return runGit(directory, args, env, options);
}

/** The records of `-z` output, one character for each byte. */
export function recordsOf({ output }: GitResult): string[] {
  return output.toString("latin1").split("\0").slice(0, -1);
}

/** For a command whose exit code 1 is an answer: no, or none. */
export const MAY_SAY_NO: GitOptions = { accept: (code) => code === 1 };

/** The lines that git prints for the user's repository. */
export async function gitLines(root: string, args: string[], options?: GitOptions): Promise<string[]> {
  return (await userGit(root, args, options)).output.toString("latin1").split("\n").filter(Boolean);
}

export const gitLog = (root: string, ...args: string[]): Promise<string[]> =>
  gitLines(root, ["log", "--no-show-signature", "--no-color", ...args, "--"]);

/** `undefined` outside git, and before the first commit. */
export async function headOf(root: string): Promise<string | undefined> {
  const args = ["rev-parse", "--quiet", "--verify", "HEAD^{commit}"];
  return gitDirectoryOf(root) && (await gitLines(root, args, MAY_SAY_NO))[0];
}
