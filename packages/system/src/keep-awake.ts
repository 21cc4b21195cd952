import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import type { Socket } from "node:net";
import { delimiter, isAbsolute, join } from "node:path";

/** Each holds off sleep while the command after its arguments runs. */
const INHIBITORS: Readonly<Record<string, (who: string, why: string) => string[]>> = {
  caffeinate: () => ["-i"],
  "systemd-inhibit": (who, why) => ["--what=idle:sleep", "--mode=block", `--who=${who}`, `--why=${why}`],
};

export interface KeepAwakeOptions {
  /** Its `PATH` is searched for a program that can do it. */
  readonly env: Readonly<Record<string, string | undefined>>;
  /** What the system shows of the request. */
  readonly who: string;
  readonly why: string;
  /** Called if the program is there, and gives up. */
  onFailure(message: string): void;
}

/**
 * Keeps the machine from sleeping until the returned function is called, or this process dies in any way: the
 * program's command is `cat`, which reads a pipe that only this process holds.
 */
export function keepAwake({ env, who, why, onFailure }: KeepAwakeOptions): () => void {
  const folders = (env.PATH ?? "").split(delimiter).filter(isAbsolute);
  const [found] = folders.flatMap((folder) =>
    Object.entries(INHIBITORS).flatMap(([name, argsOf]) =>
      existsSync(join(folder, name)) ? { name, path: join(folder, name), args: argsOf(who, why) } : [],
    ),
  );
  if (!found) return () => undefined;
  let isWanted = true;
  let said = "";
  const fail = (how: string): void => {
    if (isWanted) onFailure(`${found.name} ${how}`);
    isWanted = false;
  };
  const stdio = ["pipe", "ignore", "pipe"] as const;
  const child = spawn(found.path, [...found.args, "cat"], { env, cwd: "/", detached: true, stdio: [...stdio] });
  child.on("error", (error) => fail(`did not start: ${error.message}`));
  child.on("close", (code, signal) => fail(`ended with ${signal ?? `code ${code}`}${said && `: ${said.trim()}`}`));
  child.stdin?.on("error", (error) => fail(`failed: ${error.message}`));
  child.stderr?.on("data", (text) => {
    said = `${said}${text}`.slice(0, 200);
  });
  child.unref();
  for (const pipe of [child.stdin, child.stderr]) (pipe as Partial<Socket> | null)?.unref?.();
  return (): void => {
    isWanted = false;
    child.stdin?.destroy();
  };
}
