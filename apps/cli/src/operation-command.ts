import { messageOf, PROGRAM } from "@dogged/errors";
import { type CommandSpec, type FieldSpec, inputFrom, parseField } from "@dogged/sdk";
import { Argument, type Command, InvalidArgumentError, Option } from "commander";
import { inert } from "./output.js";
import { HOST_FLAGS, runOwnCommand } from "./own-commands.js";

/** Help is written in lower case, and without a full stop. Names such as `US` keep their capitals. */
const asHelp = (text: string): string =>
  inert(text.replace(/^[A-Z](?![A-Z])/, (first) => first.toLowerCase()).replace(/\.$/, ""));

function parserOf(field: FieldSpec): (text: string, earlier: unknown) => unknown {
  return (text, earlier) => {
    try {
      return parseField(field, text, earlier);
    } catch (error) {
      throw new InvalidArgumentError(messageOf(error));
    }
  };
}

function argumentOf(field: CommandSpec["args"][number]): Argument {
  const name = `${field.isRun ? "id" : field.path.join("-")}${field.many ? "..." : ""}`;
  const argument = new Argument(field.required ? `<${name}>` : `[${name}]`, asHelp(field.description));
  if (field.choices) argument.choices(field.choices);
  return argument.argParser(parserOf(field));
}

/** A switch that is on by default also has a flag that turns it off. */
function optionsOf(field: FieldSpec): Option[] {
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

/** Adds a command that gathers its arguments and flags into one input. The sdk is loaded only when it runs. */
export function addCommand(program: Command, spec: CommandSpec): void {
  const { name, description, group, args, examples } = spec;
  const command = program.command(name).helpGroup(`${group}:`).description(inert(description));
  command.summary(asHelp(description.split(/(?<=\.) /, 1)[0] ?? ""));
  for (const field of args) command.addArgument(argumentOf(field));
  const flags = [...spec.flags, ...(name === "init" ? HOST_FLAGS : [])].map((field) => {
    const options = optionsOf(field);
    for (const option of options) command.addOption(option);
    return { field, key: options[0]?.attributeName() ?? "" };
  });
  if (examples.length > 0) {
    command.addHelpText("after", `\nExamples:\n${examples.map((line) => `  ${PROGRAM} ${inert(line)}`).join("\n")}`);
  }
  command.action(async () => {
    const { C: cwd, json = false } = program.opts<{ C?: string; json?: boolean }>();
    // A switch that must be given is off when it is not.
    const unset = ({ required, type }: FieldSpec): false | undefined =>
      required && type === "boolean" ? false : undefined;
    const input = inputFrom([
      ...args.map(
        (field, at) => [field, command.args[at] === undefined ? undefined : command.processedArgs[at]] as const,
      ),
      ...flags.map(({ field, key }) => [field, command.getOptionValue(key) ?? unset(field)] as const),
    ]);
    process.exitCode =
      (await runOwnCommand(name, input, { cwd, json }, program)) ??
      (await (await import("./perform.js")).perform(spec, input, { cwd, json }));
  });
}
