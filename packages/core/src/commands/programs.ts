import { posix } from "node:path";

/** One program with its arguments. */
export interface ProgramCall {
  /** As written, and its last segment. */
  readonly path: string;
  readonly program: string;
  readonly args: readonly string[];
}

/** Words that stand in front of the real program: wrappers with their options, keywords and assignments. */
const PREFIX =
  /^(env|time|exec|command|nice|timeout|npx|uv|poetry|bundle|run|!|if|then|else|do|\{|\w+=.*|-.*|\d+[smh]?)$/s;

/** `undefined` if the words name no program. */
export function programIn(words: readonly string[]): ProgramCall | undefined {
  const at = words.findIndex((word) => !PREFIX.test(word));
  const path = words[at];
  return path === undefined ? undefined : { path, program: posix.basename(path), args: words.slice(at + 1) };
}

/** The value of the first option that `name` matches, as `--name value` or `--name=value`. */
export function optionValue(args: readonly string[], name: RegExp): string | undefined {
  for (const [at, arg] of args.entries()) {
    const [option = "", ...value] = arg.split("=");
    if (name.test(option)) return value.length > 0 ? value.join("=") : args[at + 1];
  }
  return undefined;
}
