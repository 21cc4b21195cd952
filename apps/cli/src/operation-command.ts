import { PROGRAM } from "@dogged/errors";
import { type CommandSpec, declareFields } from "@dogged/sdk";
import type { Command } from "commander";
import { layOutHelp } from "./help.js";
import { inert } from "./output.js";
import { HOST_FLAGS, runOwnCommand } from "./own-commands.js";

/** Help is written in lower case, and without a full stop. Names such as `US` keep their capitals. */
const asHelp = (text: string): string =>
  inert(text.replace(/^[A-Z](?![A-Z])/, (first) => first.toLowerCase()).replace(/\.$/, ""));

function describedCommand(parent: Command, name: string, description: string, examples: readonly string[]): Command {
  const command = parent.command(name).description(inert(description));
  command.summary(asHelp(description.split(/(?<=\.) /, 1)[0] ?? ""));
  const lines = examples.map((line) => `${PROGRAM} ${inert(line)}`);
  return layOutHelp(command, lines);
}

/** A subcommand's parent is added with the first of them, and shows the examples of all. */
function commandFor(program: Command, spec: CommandSpec, all: readonly CommandSpec[]): Command {
  const { name, description, examples, parent } = spec;
  const group = `${spec.group}:`;
  if (!parent) return describedCommand(program, name, description, examples).helpGroup(group);
  const shared = all.flatMap((other) => (other.parent?.name === parent.name ? other.examples : []));
  const outer =
    program.commands.find((known) => known.name() === parent.name) ??
    describedCommand(program, parent.name, parent.description, shared).helpGroup(group);
  return describedCommand(outer, name.slice(parent.name.length + 1), description, examples);
}

/** Adds a command that gathers its arguments and flags into one input. The sdk is loaded only when it runs. */
export function addCommand(program: Command, spec: CommandSpec, all: readonly CommandSpec[]): void {
  const { name, args } = spec;
  const command = commandFor(program, spec, all);
  const flags = [...spec.flags, ...(name === "init" ? HOST_FLAGS : [])];
  const gather = declareFields(command, { args, flags }, asHelp);
  command.action(async () => {
    const { C: cwd, json = false } = program.opts<{ C?: string; json?: boolean }>();
    const input = gather();
    process.exitCode =
      (await runOwnCommand(name, input, { cwd, json }, program)) ??
      (await (await import("./perform.js")).perform(spec, input, { cwd, json }));
  });
}
