// A command's arguments and flags, for the CLI and for a stored command line alike. This file loads no schema.
import { messageOf } from "@dogged/errors";
import { Argument, type Command, InvalidArgumentError, Option } from "commander";
import type { CommandSpec } from "./command-spec.js";
import { type FieldSpec, inputFrom, parseField } from "./field-text.js";

type AsHelp = (description: string) => string;

function parserOf(field: FieldSpec): (text: string, earlier: unknown) => unknown {
  return (text, earlier) => {
    try {
      return parseField(field, text, earlier);
    } catch (error) {
      throw new InvalidArgumentError(messageOf(error));
    }
  };
}

function argumentOf(field: CommandSpec["args"][number], asHelp: AsHelp): Argument {
  const name = `${field.isRun ? "id" : field.path.join("-")}${field.many ? "..." : ""}`;
  const argument = new Argument(field.required ? `<${name}>` : `[${name}]`, asHelp(field.description));
  if (field.choices) argument.choices(field.choices);
  return argument.argParser(parserOf(field));
}

/** A switch that is on by default also has a flag that turns it off. */
function optionsOf(field: FieldSpec, asHelp: AsHelp): Option[] {
  const { flag, description, many, choices, required, conflicts, group } = field;
  const usual = field.default !== undefined && `(default: ${JSON.stringify(field.default)})`;
  const notes = [many && "(repeat for more)", required && "(required)", usual];
  const option = new Option(flag, [asHelp(description), ...notes].filter(Boolean).join(" "));
  // A field may be called `noVerify`, which is not the opposite of another.
  option.negate = false;
  if (choices) option.choices(choices);
  if (option.required) option.argParser(parserOf(field)).makeOptionMandatory(required);
  if (conflicts) option.conflicts(conflicts);
  if (group) option.helpGroup(`${group}:`);
  return field.default === true ? [option, new Option(`--no-${option.name()}`, "turn that off")] : [option];
}

/** Gives `command` its arguments and flags. Once it has parsed a line, the returned function gathers them into one input. */
export function declareFields(
  command: Command,
  { args, flags }: Pick<CommandSpec, "args" | "flags">,
  asHelp: AsHelp = String,
): () => Record<string, unknown> {
  for (const field of args) command.addArgument(argumentOf(field, asHelp));
  const keyed = flags.map((field) => {
    const options = optionsOf(field, asHelp);
    for (const option of options) command.addOption(option);
    return { field, key: options[0]?.attributeName() ?? "" };
  });
  // A switch that must be given is off when it is not.
  const unset = ({ required, type }: FieldSpec): false | undefined =>
    required && type === "boolean" ? false : undefined;
  return () =>
    inputFrom([
      ...args.map(
        (field, at) => [field, command.args[at] === undefined ? undefined : command.processedArgs[at]] as const,
      ),
      ...keyed.map(({ field, key }) => [field, command.getOptionValue(key) ?? unset(field)] as const),
    ]);
}

/** The parser's complaint, as a sentence. */
export function usageText({ message }: Error): string {
  const text = message.replace(/^error: /, "").replace(/\n\((.*)\)/, ". $1");
  return text.replace(/^./, (first) => first.toUpperCase());
}
