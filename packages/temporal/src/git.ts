import { spawn } from "node:child_process";
import { type Environment, onAbort } from "@dogged/core";
import { DoggedError, hasCode } from "@dogged/errors";
import { withoutRepositoryVariables } from "@dogged/workspace";

export interface GitOptions {
  readonly cwd: string;
  readonly env: Environment;
  readonly timeoutMs: number;
  readonly signal?: AbortSignal | undefined;
}

type GitResult = { readonly ok: boolean; readonly stdout: string; readonly stderr: string };

/** Runs git with the user's credentials and configuration, and with no terminal to ask for a password on. */
export function git(args: readonly string[], { cwd, env, timeoutMs, signal }: GitOptions): Promise<GitResult> {
  const own = { ...withoutRepositoryVariables(env), LC_ALL: "C", GIT_TERMINAL_PROMPT: "0" };
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const child = spawn("git", args, { cwd, env: own, stdio: ["ignore", "pipe", "pipe"], detached: true });
    const output = { stdout: "", stderr: "" };
    const end = (why: string): void => {
      output.stderr += `\n${why}`;
      try {
        // The whole group, for the sake of ssh and the remote helpers.
        if (child.pid !== undefined) process.kill(-child.pid, "SIGTERM");
      } catch (error) {
        if (!hasCode(error, "ESRCH")) reject(error);
      }
    };
    const timer = setTimeout(() => end(`It gave no answer within ${timeoutMs / 1000} s.`), timeoutMs);
    const stopListening = signal && onAbort(signal, () => end("It was interrupted."));
    for (const stream of ["stdout", "stderr"] as const) {
      child[stream].setEncoding("utf8").on("data", (text: string) => {
        output[stream] += text;
      });
    }
    child.on("error", (cause) => {
      const hint = "Install git 2.29 or later, and put it on the PATH.";
      reject(new DoggedError("git-unavailable", `Could not start git in ${cwd}: ${cause.message}`, { hint, cause }));
    });
    child.on("close", (code) => {
      clearTimeout(timer);
      stopListening?.();
      resolve({ ok: code === 0, ...output });
    });
  });
}
