// What a program's exit status means. Each pattern is matched against the program's name and arguments.
import { type ProgramCall, programIn } from "../programs.js";
import { type Command, onlyCommandOf, type Pipeline, type Simple, simpleCommandsIn, stagesIn } from "../syntax/tree.js";

/** Matches a command line that begins with one of these alternatives. */
export const named = (names: string): RegExp => new RegExp(`^(?:${names})(?: |$)`);

const NEVER_FAILS = named("echo|printf|true|:|export|unset|set|local|readonly|trap|umask|sleep|pwd|date|yes|seq|shift");
const LEAVES = named("exit|return|break|continue");
/** It asks something, and "no" is no failure where the answer chooses what runs next. */
const ASKS = named("test|\\[|\\[\\[|which|type|hash|[ef]?grep|rg|pgrep|cmp|git diff|git rev-parse|git grep");
const SEARCHES = named("[ef]?grep|rg|git grep");
/** It ends what may have ended already, or reads up to the end of its input. */
const FAILS_ROUTINELY = named("kill|pkill|killall|read|let");
/** With its errors sent to /dev/null, it is expected to fail at times. */
const TIDIES = named("rm|rmdir|unlink|mkdir|cp|mv|docker (?:rm|stop|kill)");
/** It prepares or shows something, and judges nothing. */
const CHORE = named(
  "cd|pushd|popd|mkdir|mktemp|rm|rmdir|cp|mv|ln|touch|chmod|ls|find|du|df|source|\\.|uname|whoami|basename|dirname|" +
    "printenv|git (?:--no-pager )?(?:add|branch|config|diff|log|ls-files|merge-base|rev-parse|show|status)|\\S+ --version",
);
const VIEWER = named(
  "cat|tee|head|tail|sed|g?awk|sort|uniq|cut|tr|wc|nl|tac|rev|paste|fold|fmt|pr|column|expand|less|more|bat|ts|jq|" +
    "strings|iconv|ansi2txt|ansifilter|ccze|xcpretty|xcbeautify|faucet|tap-[\\w-]+|tparse|gotestfmt|go-junit-report|" +
    "pino-pretty|bunyan|cargo2junit|python[\\d.]* -m json\\.tool",
);
/** With such an argument, the program's own status is a verdict. */
const JUDGING_ARGUMENT: ReadonlyMap<string, RegExp> = new Map([
  ["awk", /\bexit\b/],
  ["gawk", /\bexit\b/],
  ["sed", /[qQ] ?[1-9]/],
  ["sort", /^(-[a-z]*[cC][a-z]{0,9}|--check.*)$/],
  ["jq", /^-[a-df-z]*e[a-z]*$|--exit-status|halt_error/],
  ["git", /^--(exit-code|quiet|check)$/],
]);

const isAssignment = (text: string): boolean => /^\w+=/.test(text);

export function callOf(command: Command | undefined): ProgramCall | undefined {
  return command?.kind === "simple" ? programIn(command.words.map(({ text }) => text)) : undefined;
}

export function isCallOf(command: Command | undefined, pattern: RegExp): boolean {
  const call = callOf(command);
  return call !== undefined && pattern.test([call.program, ...call.args].join(" "));
}

function hasOption(command: Command, letters: string, long: RegExp): boolean {
  const isShort = (arg: string): boolean => /^-[a-zA-Z]+$/.test(arg) && [...letters].some((one) => arg.includes(one));
  return callOf(command)?.args.some((arg) => isShort(arg) || long.test(arg)) ?? false;
}

function isToldToJudge(command: Command): boolean {
  const { program = "", args = [] } = callOf(command) ?? {};
  return args.some((arg) => JUDGING_ARGUMENT.get(program)?.test(arg));
}

export const onlyAssigns = (command: Command | undefined): boolean =>
  command?.kind === "simple" && command.words.every(({ text }) => isAssignment(text));
export const leaves = (command: Command | undefined): boolean => isCallOf(command, LEAVES);
/** Status 1 says only that it found nothing. */
export const searches = (command: Command): boolean => isCallOf(command, SEARCHES);
/** `exec` with a program. */
export const replacesShell = ({ words }: Simple): boolean => words[0]?.text === "exec" && words.length > 1;

/** Whether a status other than 0 would be a failure that nobody expects. */
export function canFail(command: Simple): boolean {
  if (onlyAssigns(command)) return command.words.some(({ runsCommands }) => runsCommands);
  const isSilenced = command.redirections.some(({ target }) => target.text === "/dev/null");
  if (isSilenced && isCallOf(command, TIDIES)) return false;
  if (searches(command) && hasOption(command, "c", /^--count$/)) return false;
  return !isCallOf(command, NEVER_FAILS) && !isCallOf(command, FAILS_ROUTINELY);
}

export function asks(pipeline: Pipeline): boolean {
  const last = pipeline.stages.at(-1);
  const [first, second] = last?.words ?? [];
  return (
    pipeline.isNegated || isCallOf(last, ASKS) || (first?.text === "command" && /^-[vV]$/.test(second?.text ?? ""))
  );
}

/** The command that a pipeline ends with, also inside brackets. */
export function lastCommandOf(pipeline: Pipeline | undefined): Command | undefined {
  const command = pipeline && onlyCommandOf(pipeline);
  if (command?.kind !== "group" && command?.kind !== "subshell") return command;
  return lastCommandOf(command.bodies[0]?.at(-1)?.pipelines.at(-1));
}

/** Whether it only shows or reshapes its input, so that its status says nothing of the command that feeds it. */
export function isViewer(command: Command): boolean {
  if (command.kind !== "simple") {
    const inside = simpleCommandsIn(stagesIn(command.bodies.flat()));
    const isPlain = command.kind !== "if" && command.kind !== "case";
    return isPlain && inside.every((each) => isViewer(each) || isCallOf(each, /^(echo|printf)\b/));
  }
  if (searches(command)) return hasOption(command, "v", /^--invert-match$/) && !hasOption(command, "qc", /^--quiet$/);
  return isCallOf(command, VIEWER) && !isToldToJudge(command);
}

/** Whether its failure would be a verdict, which is worth a warning. */
export function judges(command: Simple): boolean {
  if (onlyAssigns(command) || !callOf(command) || !canFail(command)) return false;
  if (searches(command)) return hasOption(command, "q", /^--quiet$/);
  return isToldToJudge(command) || !(isCallOf(command, CHORE) || isCallOf(command, VIEWER));
}
