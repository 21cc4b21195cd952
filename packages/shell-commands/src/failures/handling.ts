// The ways in which shell text deals with a failure itself.
import { isCheck } from "../looks-like-check.js";
import { type Chain, type Command, type List, type Simple, simpleCommandsIn, stagesIn } from "../syntax/tree.js";
import { asks, callOf, isCallOf, judges, lastCommandOf, leaves, onlyAssigns, searches } from "./roles.js";

const STATUS = /\$\{?(\?|PIPESTATUS)/;
const COMPARES = /^([ef]?grep|rg|diff|cmp|test|\[\[?) /;

export const mentionsStatus = ({ words }: Command): boolean => words.some(({ text }) => STATUS.test(text));

/** The files that a command writes its output to. */
function outputsOf(command: Command): string[] {
  const redirected = command.redirections.filter(({ operator }) => />\|?$/.test(operator));
  const { program, args = [] } = callOf(command) ?? {};
  const paths = [...redirected.map(({ target }) => target.text), ...(program === "tee" ? args : [])];
  return paths.filter((path) => !/^(-|\/dev\/|$)/.test(path));
}

/** Whether the first thing that `list` does is to act on `$?`. To print it is not to act on it. */
export function readsStatus(list: List, readingFunctions: ReadonlySet<string>): boolean {
  const first = list[0]?.pipelines[0]?.stages[0];
  if (!first) return false;
  if (first.kind !== "simple")
    return mentionsStatus(first) || readsStatus(first.conditions[0] ?? first.bodies[0] ?? [], readingFunctions);
  const { program = "", args = [] } = callOf(first) ?? {};
  if (/^(echo|printf)$/.test(program) && outputsOf(first).length === 0)
    return mentionsStatus(first) && readsStatus(list.slice(1), new Set());
  return mentionsStatus(first) || readingFunctions.has(program) || (program === "exit" && args.length === 0);
}

const variablesSetBy = (commands: readonly Command[], value: RegExp): string[] =>
  commands.flatMap(({ words }) => words.flatMap(({ text }) => (value.test(text) && /^(\w+)=/.exec(text)?.[1]) || []));

function mentionsVariable(commands: readonly Command[], name: string): boolean {
  const reference = new RegExp(`\\$(\\{|\\(\\(.{0,80}\\b)?${name}\\b`);
  return commands.some(({ words }) => words.some(({ text }) => reference.test(text)));
}

/** Whether a later command compares what the chain printed, as in `a > log; grep -q x log`. That is then the verdict. */
export function isOutputJudged(chain: Chain, later: List): boolean {
  const last = chain.pipelines.at(-1)?.stages ?? [];
  const [files, variables] = [last.flatMap(outputsOf), variablesSetBy(last.filter(onlyAssigns), /\$\(|`/)];
  if (files.length + variables.length === 0) return false;
  // After a test runner, a search that prints is a way to show a summary.
  const mayOnlyShow = simpleCommandsIn(last).some(isCheck);
  const compares = (command: Simple): boolean =>
    isCallOf(command, COMPARES) && !(mayOnlyShow && searches(command) && !judges(command));
  return later.some((each) => {
    const commands = simpleCommandsIn(stagesIn([each]));
    if (!commands.some(compares)) return false;
    return commands.some((one) => readsFile(one, files)) || variables.some((name) => mentionsVariable(commands, name));
  });
}

/** `test -s file` does not read it. */
function readsFile(command: Simple, files: readonly string[]): boolean {
  const words = [...command.words, ...command.redirections.map(({ target }) => target)];
  const isTest = isCallOf(command, /^(test|\[\[?) /);
  const paths = words.flatMap(({ text, runsCommands }) =>
    runsCommands ? text.split(/[\s()`<"]/) : isTest ? [] : text,
  );
  return paths.some((path) => files.includes(path));
}

/** The chains that tidy up between `code=$?` and the last use of `$code`. */
export function cleanUpsIn(list: List): Set<Chain> {
  const commands = list.map((chain) => simpleCommandsIn(stagesIn([chain])));
  const between = commands.flatMap((own, at) =>
    variablesSetBy(own, STATUS).flatMap((name) => {
      const lastUse = commands.findLastIndex((each) => mentionsVariable(each, name));
      const isCleanUp = (index: number): boolean =>
        index > at &&
        index < lastUse &&
        !commands[index]?.some((each) => isCheck(each) || mentionsVariable([each], name));
      return list.filter((_, index) => isCleanUp(index));
    }),
  );
  return new Set(between);
}

/**
 * What a chain does if its pipeline at `index` fails. `handled`: it goes on by design. `acted-on`: what follows depends
 * on the status. `passed-on`: the status becomes that of the chain.
 */
export function fateOf({ pipelines }: Chain, index: number): "handled" | "acted-on" | "passed-on" {
  const [own, ...rest] = pipelines.slice(index);
  if (!own || rest.length === 0) return "passed-on";
  const ending = lastCommandOf(rest.at(-1));
  if (rest.some(({ operator }) => operator === "||")) {
    const failsAgain = isCallOf(ending, /^(false|exit(?! 0$))/) || onlyAssigns(ending);
    return failsAgain ? "acted-on" : "handled";
  }
  if (asks(own) && !rest.every(asks)) return "handled";
  if (isCallOf(ending, /^(false|exit [1-9])/)) return "handled";
  return leaves(ending) || (onlyAssigns(ending) && !ending?.words.some(({ runsCommands }) => runsCommands))
    ? "acted-on"
    : "passed-on";
}

/** How the shell was told to treat failures. */
export interface ShellOptions {
  /** `stop`: `set -e`. `manual`: `set +e`, or a trap for `ERR`. */
  readonly onError?: "stop" | "manual";
  readonly pipefail?: boolean;
}

/** `options` after these arguments of `set` or of a shell. */
export function withOptions(options: ShellOptions, args: readonly string[]): ShellOptions {
  let result = options;
  for (const [at, arg] of args.entries()) {
    if (arg === "--") break;
    if (!/^[-+][a-zA-Z]+$/.test(arg)) continue;
    const [isOn, name] = [arg.startsWith("-"), arg.endsWith("o") ? args[at + 1] : undefined];
    if (arg.includes("e") || name === "errexit") result = { ...result, onError: isOn ? "stop" : "manual" };
    // Whoever turns it off has chosen what a pipe's status is, too.
    if (name === "pipefail") result = { ...result, pipefail: true };
  }
  return result;
}
