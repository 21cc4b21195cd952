import type { Command } from "commander";
import type { Invocation } from "./invocation.js";

export type { Invocation };

/** Does a command's work, and gives its exit code. */
export type Handler<Flags> = (invocation: Invocation, args: string[], flags: Flags) => Promise<number>;

/** The flags that every command takes. */
export interface Globals {
  readonly cwd: string | undefined;
  readonly json: boolean;
}

/** Does a command's work without opening the project, if it can, and says whether it did. */
export type Shortcut = (globals: Globals, args: string[]) => Promise<boolean>;

/** Attaches a handler. The sdk is loaded only when it runs. */
export function handle<Flags = Record<string, never>>(
  command: Command,
  handler: Handler<Flags>,
  shortcut?: Shortcut,
): Command {
  return command.action(async () => {
    const { C: cwd, json = false } = command.optsWithGlobals<{ C?: string; json?: boolean }>();
    if (await shortcut?.({ cwd, json }, command.args)) return;
    const { invoke } = await import("./invocation.js");
    process.exitCode = await invoke({ cwd, json }, (invocation) =>
      handler(invocation, command.args, command.opts() as Flags),
    );
  });
}

export function examples(command: Command, ...lines: string[]): Command {
  return command.addHelpText("after", `\nExamples:\n${lines.map((line) => `  ${line}`).join("\n")}`);
}
