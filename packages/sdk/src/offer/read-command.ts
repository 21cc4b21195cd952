import { listed, type RunCommand } from "@dogged/core";
import { DoggedError, PROGRAM } from "@dogged/errors";
import { Command, CommanderError } from "commander";
import type { Call } from "../call.js";
import type { Operation } from "../operation.js";
import { declareFields, usageText } from "./command-line.js";
import { commandSpecs } from "./command-spec.js";
import { mayCall, optionsOf } from "./fields.js";
import { withFilesRead } from "./from-file.js";

const startsRun = ({ definition, input }: Operation): boolean =>
  Boolean(definition.start ?? definition.drive) && "labels" in input.shape;

/** The operation that a command line names, which must start a run or be `scheduled`, and its input. The CLI reads it the same way. */
export async function readCommand(
  words: readonly string[],
  operations: readonly Operation[],
  call: Call,
): Promise<RunCommand> {
  const { cwd, caller } = call;
  const starting = operations.filter(
    (operation) => (startsRun(operation) || operation.definition.scheduled) && (!caller || mayCall(operation, caller)),
  );
  const specs = commandSpecs(starting);
  const spec = specs.find(({ name }) => name.split(" ").every((word, at) => word === words[at]));
  const operation = starting.find(({ name }) => name === spec?.operation);
  if (!spec || !operation) {
    throw new DoggedError("usage", `${JSON.stringify(words[0]?.slice(0, 80) ?? "")} is no command that starts a run.`, {
      hint: `Begin with one of these, and give each word by itself: ${listed(
        specs.map(({ name }) => name),
        20,
      )}.`,
    });
  }
  const refusal = (message: string, cause?: unknown): DoggedError =>
    new DoggedError("usage", message, { hint: `${PROGRAM} ${spec.name} --help`, cause });
  const command = new Command(spec.name).helpOption(false).option("--json").exitOverride();
  const gather = declareFields(command.configureOutput({ outputError: () => undefined }), spec);
  try {
    command.parse(words.slice(spec.name.split(" ").length), { from: "user" });
  } catch (error) {
    throw error instanceof CommanderError ? refusal(usageText(error), error) : error;
  }
  const { definition } = operation;
  const given = gather();
  for (const { path, flag } of spec.flags.filter(({ path: [field = ""] }) => field in given)) {
    if (path[0] === definition.preview?.flag) throw refusal(`With ${flag}, it starts no run.`);
    if (caller === "chat" && startsRun(operation) && optionsOf(operation, path[0] ?? "").toolName === false)
      throw refusal(`A chat cannot give ${flag}.`);
  }
  const stdin = (): never => {
    throw refusal("This command has no standard input to read.");
  };
  const input = await withFilesRead(operation, given, { cwd, stdin });
  return {
    ...{ operation: operation.name, input },
    ...(!startsRun(operation) && { scheduledInput: () => operation.scheduledInput(input, call) }),
    check: (changes) => operation.check({ ...input, ...changes }, call),
  };
}
