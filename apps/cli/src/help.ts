// The layout of a help page: what most people need, then examples, then the rest in groups.
import type { Command, Help, Option } from "commander";

interface Row {
  readonly heading: string;
  readonly term: string;
  readonly description: string;
}

const OTHER_FLAGS = "Other options:";

/** Without `[options]`, which nearly every command has. */
const commandTerm = (command: Command, help: Help): string => help.subcommandTerm(command).replace(" [options]", "");

function rowsOf(command: Command, help: Help): { first: Row[]; rest: Row[] } {
  const flagRow = (option: Option, heading: string): Row => ({
    heading,
    term: help.optionTerm(option),
    description: help.optionDescription(option),
  });
  const args = help.visibleArguments(command).map((argument) => ({
    heading: "Arguments:",
    term: help.argumentTerm(argument),
    description: help.argumentDescription(argument),
  }));
  const commands = command.commands.map((inner) => ({
    heading: inner.helpGroup() || "Commands:",
    term: commandTerm(inner, help),
    description: help.subcommandDescription(inner),
  }));
  const grouped = command.options.flatMap((option) =>
    option.helpGroupHeading ? flagRow(option, option.helpGroupHeading) : [],
  );
  const plain = help.visibleOptions(command).filter((option) => !option.helpGroupHeading);
  const flags = [...grouped, ...plain.map((option) => flagRow(option, grouped.length > 0 ? OTHER_FLAGS : "Options:"))];
  const isFirst = ({ heading }: Row): boolean => heading === flags[0]?.heading;
  const globals = help.visibleGlobalOptions(command).map((option) => flagRow(option, "For every command:"));
  return {
    first: [...args, ...commands, ...flags.filter(isFirst)],
    rest: [...flags.filter((row) => !isFirst(row)), ...globals],
  };
}

/** Gives `command` its help page. Groups come in the order of their first flag or command. */
export function layOutHelp(command: Command, examples: readonly string[]): Command {
  function formatHelp(shown: Command, help: Help): string {
    const { first, rest } = rowsOf(shown, help);
    const width = Math.max(...[...first, ...rest].map(({ term }) => term.length));
    const sections = (rows: readonly Row[]): string[][] =>
      [...new Set(rows.map(({ heading }) => heading))].map((title) => [
        title,
        ...rows
          .filter(({ heading }) => heading === title)
          .map(({ term, description }) => help.formatItem(term, width, description, help)),
      ]);
    const blocks = [
      [`Usage: ${help.commandUsage(shown)}`],
      [help.boxWrap(help.commandDescription(shown), help.helpWidth ?? 80)],
      ...sections(first),
      ...(examples.length > 0 ? [["Examples:", ...examples.map((line) => `  ${line}`)]] : []),
      ...sections(rest),
    ];
    return `${blocks.map((lines) => lines.join("\n")).join("\n\n")}\n`;
  }
  return command.configureHelp({ showGlobalOptions: true, formatHelp });
}
