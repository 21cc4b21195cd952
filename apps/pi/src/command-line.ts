import { parseArgs } from "node:util";
import { DoggedError, messageOf, PROGRAM } from "@dogged/errors";
import { fieldsOf, inputFrom, operations, parseField } from "@dogged/sdk";

const GOAL_USAGE = `/goal OBJECTIVE [--check "COMMAND"]... and any other flag of \`${PROGRAM} goal\``;

export function usageError(message: string, usage: string, cause?: unknown): DoggedError {
  return new DoggedError("usage", message, { hint: `Usage: ${usage}`, cause });
}

/** Splits at spaces outside quotes. Nothing is expanded, and only `\"` is an escape. */
export function wordsOf(line: string, usage: string): string[] {
  const quoted = /"((?:\\"|[^"])*)"|'([^']*)'/g;
  if (/["']/.test(line.replace(quoted, ""))) throw usageError("A quote is not closed.", usage);
  const words = line.match(/(?:"(?:\\"|[^"])*"|'[^']*'|[^\s"'])+/g) ?? [];
  return words.map((word) => word.replace(quoted, (_all, double, single) => single ?? double.replaceAll('\\"', '"')));
}

/** The arguments of `dogged_goal`. All before the first of our flags is the objective, just as it was typed. */
export function parseGoal(line: string): Record<string, unknown> {
  const fields = fieldsOf(operations.goal).filter(({ path }) => path[0] !== "objective" && path[0] !== "detach");
  const flags = new Map(fields.map((field) => [/--([\w-]+)/.exec(field.flag)?.[1] ?? "", field]));
  const at = line.search(new RegExp(`(^|\\s)--(${[...flags.keys()].join("|")})(=|\\s|$)`));
  const objective = (at < 0 ? line : line.slice(0, at)).trim().replace(/^"([^"]*)"$/, "$1");
  if (objective === "") throw usageError("The objective comes first.", GOAL_USAGE);
  const args = wordsOf(at < 0 ? "" : line.slice(at), GOAL_USAGE);
  try {
    const options = Object.fromEntries(
      [...flags].map(([name, { type }]) => [
        name,
        { type: type === "boolean" ? type : "string", multiple: true } as const,
      ]),
    );
    const { values } = parseArgs({ args, options });
    const given = [...flags].map(([name, field]) => {
      const texts = (values[name] ?? []) as (string | boolean)[];
      return [
        field,
        texts.reduce<unknown>((earlier, text) => parseField(field, String(text), earlier), undefined),
      ] as const;
    });
    return { objective, ...inputFrom(given) };
  } catch (cause) {
    throw usageError(`${messageOf(cause).split(/\.( |$)/)[0]}. Put a value with spaces in quotes.`, GOAL_USAGE, cause);
  }
}
