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

export const SHELL = /^(ba|da|z|k)?sh$/;
const INTERPRETER = /^(source|\.|node|tsx|ts-node|deno|bun|python[\d.]*|ruby|perl|php|bats|lua|Rscript)$/;
/** With one of these, what follows is code, or the thing being checked. */
const NOT_RUNNING = /^(-[celmp]|--check|--eval|--print|check|lint|fmt|build)$/;
const PRELOADS = /^(-r|--require|--import|--loader)$/;
const TAKES_VALUE = /^(-[a-z]*o|-[IWX]|--env-file|--test-reporter|--test-name-pattern)$/;

/** The arguments that an interpreter runs as code. Those after the script are only its input. */
export function scriptArguments({ program, args }: ProgramCall): string[] {
  const isShell = SHELL.test(program);
  if (!isShell && !INTERPRETER.test(program)) return [];
  const preloads: string[] = [];
  for (let at = 0; at < args.length; at++) {
    const arg = args[at] ?? "";
    if (isShell ? /^-[a-z]*[cn]/.test(arg) : NOT_RUNNING.test(arg)) break;
    if (!isShell && PRELOADS.test(arg.replace(/=.*/s, ""))) preloads.push(optionValue(args.slice(at), PRELOADS) ?? "");
    if (TAKES_VALUE.test(arg) || (!isShell && PRELOADS.test(arg))) at++;
    else if (!arg.startsWith("-") && !(/^(deno|bun)$/.test(program) && /^(run|test)$/.test(arg))) {
      const runsAll = program === "bats" || args.slice(0, at).some((word) => /^(--)?test$/.test(word));
      return [...preloads, ...(runsAll ? args.slice(at) : [arg])];
    }
  }
  return preloads;
}
