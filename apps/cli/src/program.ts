import { PROGRAM } from "@dogged/errors";
import { type CommandSpec, mayHavePlugins, usageText } from "@dogged/sdk";
import { Command, CommanderError } from "commander";
import { layOutHelp } from "./help.js";
import { addCommand } from "./operation-command.js";
import { flushAndExit, ignoreClosedPipes, writeError } from "./output.js";
import { OWN_COMMANDS } from "./own-commands.js";

const BUILT_IN = BUILT_IN_COMMANDS;
const GROUPS = ["Start here", "Start work", "Look at runs", "Steer a run", "Review the work", "Set up", "Upkeep"];
const CLOSING_HELP = `
<id> is a run's id, a unique prefix of it, or "last".
\`${PROGRAM} COMMAND --help\` shows a command's flags, with examples.`;

function withGlobalFlags(command: Command): Command {
  return command
    .option("-C <dir>", "work as if started in this directory")
    .option("--json", "print one JSON value on stdout, and progress on stderr")
    .configureOutput({ outputError: () => undefined })
    .exitOverride();
}

/** The commands that the arguments can concern. The project's plugins are loaded only if they can make a difference. */
async function commandsFor(args: readonly string[]): Promise<readonly CommandSpec[]> {
  const globals = withGlobalFlags(new Command());
  const [name] = globals.parseOptions([...args]).operands;
  const isNamed = (spec: CommandSpec): boolean => (spec.parent ?? spec).name === name;
  const named = [...BUILT_IN, ...OWN_COMMANDS].filter(isNamed);
  if (named.length > 0 && name !== "resume" && name !== "completions") return named;
  const { C: cwd } = globals.opts<{ C?: string }>();
  const offered = (await mayHavePlugins({ cwd }))
    ? await (await import("./invocation.js")).projectCommands(cwd, named.length === 0)
    : BUILT_IN;
  const all = [...offered, ...OWN_COMMANDS];
  // The list of commands shows none of their flags.
  return name === undefined ? all.map((spec) => ({ ...spec, flags: [] })) : all;
}

function addCommands(program: Command, specs: readonly CommandSpec[]): void {
  const placeOf = ({ group }: CommandSpec): number => (GROUPS.includes(group) ? GROUPS.indexOf(group) : GROUPS.length);
  const rankOf = ({ rank = Number.MAX_SAFE_INTEGER }: CommandSpec): number => rank;
  const all = specs.toSorted((a, b) => placeOf(a) - placeOf(b) || rankOf(a) - rankOf(b));
  for (const spec of all) addCommand(program, spec, all);
}

/** The command's name, and those of the subcommands that were given to it. */
function namesGiven(command: Command): string[] {
  const inner = command.commands.find((known) => known.name() === command.args[0]);
  return [command.name(), ...(inner ? namesGiven(inner) : [])];
}

export async function runCli(args: readonly string[]): Promise<void> {
  ignoreClosedPipes();
  const program = withGlobalFlags(layOutHelp(new Command(PROGRAM), []).version(DOGGED_VERSION))
    .description("Keep any coding agent working until your checks pass, and lose nothing to a crash.")
    .addHelpText("after", CLOSING_HELP);
  try {
    addCommands(program, await commandsFor(args));
    await program.parseAsync(args, { from: "user" });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    process.exitCode = error.exitCode === 0 ? 0 : 2;
    const json = args.includes("--json");
    if (error.exitCode !== 0 && (json || error.code !== "commander.help")) {
      const message = error.code === "commander.help" ? "No command was given" : usageText(error);
      writeError({ code: "usage", message, hint: [...namesGiven(program), "--help"].join(" ") }, json);
    }
  }
  await flushAndExit();
}
