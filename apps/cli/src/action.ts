import type { Command } from "commander";
import type { Invocation } from "./invocation.js";

export type { Invocation };

/** Does a command's work, and gives its exit code. */
export type Handler<Flags> = (invocation: Invocation, args: string[], flags: Flags) => Promise<number>;

/** Attaches a handler. The sdk is loaded only when it runs. */
export function handle<Flags = Record<string, never>>(command: Command, handler: Handler<Flags>): Command {
  return command.action(async () => {
    const { invoke } = await import("./invocation.js");
    const { C: cwd, json = false } = command.optsWithGlobals<{ C?: string; json?: boolean }>();
    process.exitCode = await invoke({ cwd, json }, (invocation) =>
      handler(invocation, command.args, command.opts() as Flags),
    );
  });
}

export function examples(command: Command, ...lines: string[]): Command {
  return command.addHelpText("after", `\nExamples:\n${lines.map((line) => `  ${line}`).join("\n")}`);
}
