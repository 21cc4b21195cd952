import { posix } from "node:path";
import { callOf, isCallOf, isViewer, named, onlyAssigns } from "./failures/roles.js";
import { type ProgramCall, programIn, SHELL } from "./programs.js";
import { parseShell } from "./syntax/parse.js";
import { type Command, commandsIn, type Simple, stagesIn } from "./syntax/tree.js";

/** Programs that only judge, with the arguments that it takes to make them so. */
const JUDGE = named(
  [
    "vitest|jest|mocha|ava|tap|tape|uvu|jasmine|playwright test|cypress run|pytest|py\\.test|unittest|doctest|nose2|tox",
    "rspec|phpunit|pest|bats|ctest|prove|gotestsum|(?:deno|bun|dotnet|swift|mix|dart|flutter|zig build|bazel) test",
    "go (?:test|vet)|cargo (?:\\+\\S+ )?(?:test|nextest|check|clippy)|deno (?:check|lint)|node (?:-\\S+ )*--(?:test|check)",
    "tsc|vue-tsc|mypy|pyright|phpstan|eslint|oxlint|stylelint|markdownlint|biome (?:check|lint|ci)|ruff check|flake8",
    "pylint|rubocop|shellcheck|hadolint|yamllint|actionlint|golangci-lint run|staticcheck|gofmt -[ld]",
    "(?:prettier|black|isort|rustfmt|cargo fmt|ruff format|deno fmt) (?:\\S+ )*--check|test|\\[\\[?|[ef]?grep|diff|cmp",
  ].join("|"),
);
/** With one of these, a judge changes files or never ends. */
const NOT_JUDGING =
  /^(--(fix|write|apply|update|bless|watch|auto-?correct|snapshot-update|test-update|init)|-update$)/i;
const NOT_JUDGING_FOR: ReadonlyMap<string, RegExp> = new Map([
  ["vitest", /^(-u|-w|watch|dev)$/],
  ["jest", /^-u$/],
  ["npm", /^-u$/],
  ["pnpm", /^-u$/],
  ["yarn", /^-u$/],
  ["tsc", /^-w$/],
  ["gofmt", /^-w$/],
  ["rubocop", /^-[aA]$/],
]);

const TASK_RUNNER = /^(npm|pnpm|yarn|bun|composer|deno|turbo|g?make|just|task|rake|mvnw?|gradlew?)$/;
/** These pass the words after the task's name on to it. The others take them for more tasks. */
const RUNS_ONE_TASK = /^(npm|pnpm|yarn|bun|composer|deno)$/;
const TAKES_VALUE = /^(-[CFfw]|--(prefix|filter|workspace|dir|cwd|directory|file))$/;
const TASK_NAME = /^(t|(unit[-_:]?)?tests?|spec|check|lint|type[-_]?check|vet|verify)([-_:.][\w:.-]*)?$/;
const CHANGING_TASK = /fix|update|write|watch|deploy|publish|release|setup|seed|reset|clean|gen/;
const INTERPRETER = /^(node|tsx|ts-node|bun|python[\d.]*|ruby|perl|php)$/;
const TEST_FILE = /(^|[._-])(tests?|specs?|check)([._-]|$)/i;
const HARMLESS = named("cd|echo|printf|export|set|true|:|exit|sleep|pwd");

function runsCheckTasks({ program, args }: ProgramCall): boolean {
  const words = args.filter((arg, at) => !/^(-|\d+$|\w+=)/.test(arg) && !TAKES_VALUE.test(args[at - 1] ?? ""));
  const [first = "", ...rest] = words;
  const tasks = /^(run|run-script|task)$/.test(first) ? rest : words;
  const chosen = RUNS_ONE_TASK.test(program) ? tasks.slice(0, 1) : tasks;
  if (chosen.length > 0 && chosen.every((name) => TASK_NAME.test(name) && !CHANGING_TASK.test(name))) return true;
  // `pnpm vitest` and `npm exec tsc` start a program.
  const started = programIn(args);
  return RUNS_ONE_TASK.test(program) && started !== undefined && isJudge(started);
}

const isJudge = ({ program, args }: ProgramCall): boolean => JUDGE.test([program, ...args].join(" "));

function isTestFile(path: string): boolean {
  const name = posix.basename(path);
  const isNamedSo = TEST_FILE.test(name) || /(^|\/)(tests?|__tests__|spec)\/[^/]+$/.test(path);
  return isNamedSo && /^[\w./*@-]+$/.test(path) && !CHANGING_TASK.test(name);
}

function isCheckCall(call: ProgramCall): boolean {
  const { path, program, args } = call;
  if (args.some((arg) => NOT_JUDGING.test(arg) || NOT_JUDGING_FOR.get(program)?.test(arg))) return false;
  if (isJudge(call) || (TASK_RUNNER.test(program) && runsCheckTasks(call))) return true;
  const [first = "", second = ""] = args;
  if (SHELL.test(program) && /^-[a-z]*c$/.test(first)) return looksLikeCheck(second);
  if (!SHELL.test(program) && !INTERPRETER.test(program)) return path.includes("/") && isTestFile(path);
  if (first === "-m") return isCheckCall({ path: second, program: second, args: args.slice(2) });
  return !args.some((arg) => /^-[cep]$/.test(arg)) && isTestFile(args.find((arg) => !arg.startsWith("-")) ?? "");
}

export function isCheck(command: Simple): boolean {
  const call = callOf(command);
  return call !== undefined && isCheckCall(call);
}

function isHarmless(command: Command): boolean {
  const appends = command.redirections.some(({ operator }) => operator.endsWith(">>"));
  if (appends || command.words.some(({ runsCommands }) => runsCommands)) return false;
  if (command.kind !== "simple") return command.kind !== "function";
  if (isCheck(command)) return true;
  const writes = command.redirections.some(
    ({ operator, target }) => />\|?$/.test(operator) && target.text !== "/dev/null",
  );
  if (writes || isCallOf(command, /^(tee (.* )?(-a|--append)|sed (.* )?(-[a-zA-Z]*i|--in-place)|g?awk )/)) return false;
  return onlyAssigns(command) || isViewer(command) || isCallOf(command, HARMLESS);
}

/**
 * Whether a command plainly only judges, so that running it again is harmless: it runs a known test runner, linter or
 * type checker, a task such as `npm test`, or a file that is named like a test. `false` when unsure.
 */
export function looksLikeCheck(command: string): boolean {
  const commands = stagesIn(parseShell(command) ?? []).flatMap(commandsIn);
  return commands.every(isHarmless) && commands.some((each) => each.kind === "simple" && isCheck(each));
}
