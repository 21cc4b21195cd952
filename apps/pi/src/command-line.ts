import { parseArgs } from "node:util";
import { DoggedError, messageOf } from "@dogged/errors";

const GOAL_USAGE =
  '/goal OBJECTIVE [--check "COMMAND"]... [--protect GLOB]... [--allow-edit GLOB]... [--read-only] [--worktree] ' +
  "[--judge] [--agent NAME] [--model MODEL] [--max-turns N] [--max-cost DOLLARS] [--max-time DURATION]";

const [text, texts, flag] = [{ type: "string" }, { type: "string", multiple: true }, { type: "boolean" }] as const;
const GOAL_FLAGS = {
  check: texts,
  protect: texts,
  "allow-edit": texts,
  "read-only": flag,
  worktree: flag,
  judge: flag,
  agent: text,
  model: text,
  "max-turns": text,
  "max-cost": text,
  "max-time": text,
};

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
  const at = line.search(new RegExp(`(^|\\s)--(${Object.keys(GOAL_FLAGS).join("|")})(=|\\s|$)`));
  const objective = (at < 0 ? line : line.slice(0, at)).trim().replace(/^"([^"]*)"$/, "$1");
  if (objective === "") throw usageError("The objective comes first.", GOAL_USAGE);
  const args = wordsOf(at < 0 ? "" : line.slice(at), GOAL_USAGE);
  try {
    const { values } = parseArgs({ args, options: GOAL_FLAGS });
    const { check: checks, protect, worktree, judge, agent, model } = values;
    const number = (given: string | undefined): number | undefined => (given === undefined ? given : Number(given));
    const limits = {
      maxTurns: number(values["max-turns"]),
      maxCost: number(values["max-cost"]),
      maxTime: values["max-time"],
    };
    const terms = { allowEdit: values["allow-edit"], readOnly: values["read-only"], limits };
    return { objective, checks, protect, worktree, judge, agent, model, ...terms };
  } catch (cause) {
    throw usageError(`${messageOf(cause).split(". ")[0]}. Put a value with spaces in quotes.`, GOAL_USAGE, cause);
  }
}
