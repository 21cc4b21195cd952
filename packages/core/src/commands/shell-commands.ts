import { posix } from "node:path";

/** One program with its arguments. */
export interface ShellCommand {
  /** As written, and its last segment. */
  readonly path: string;
  readonly program: string;
  readonly args: readonly string[];
}

const SEPARATOR = /[;&|()\n]/;
const REDIRECTION = /\d?[<>]+&?\s*[^\s;&|()]*/;
const WORD = /(?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|[^\s;&|()<>'"\\])+/;
const TOKEN = new RegExp(`(${SEPARATOR.source})|${REDIRECTION.source}|(${WORD.source})`, "gs");
const QUOTING = /'([^']*)'|"((?:\\.|[^"\\])*)"|\\(.)/gs;

/** Words that stand in front of the real program: wrappers with their options, keywords and assignments. */
const PREFIX =
  /^(env|time|exec|command|nice|timeout|npx|uv|poetry|bundle|run|!|if|then|else|do|\{|\w+=.*|-.*|\d+[smh]?)$/s;

/** `undefined` if the words name no program. */
export function commandOf(words: readonly string[]): ShellCommand | undefined {
  const at = words.findIndex((word) => !PREFIX.test(word));
  const path = words[at];
  return path === undefined ? undefined : { path, program: posix.basename(path), args: words.slice(at + 1) };
}

/** The simple commands of a shell line, in order. It knows quotes and separators, and expands nothing. */
export function commandsIn(line: string): ShellCommand[] {
  const commands: string[][] = [[]];
  for (const [, separator, word] of line.matchAll(TOKEN)) {
    if (separator) commands.push([]);
    if (word) commands.at(-1)?.push(word.replace(QUOTING, (_all, single, double, one) => single ?? double ?? one));
  }
  return commands.flatMap((words) => commandOf(words) ?? []);
}

/** The value of the first option that `name` matches, as `--name value` or `--name=value`. */
export function optionValue(args: readonly string[], name: RegExp): string | undefined {
  for (const [at, arg] of args.entries()) {
    const [option = "", ...value] = arg.split("=");
    if (name.test(option)) return value.length > 0 ? value.join("=") : args[at + 1];
  }
  return undefined;
}
