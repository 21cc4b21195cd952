// Code that ends the tests early, or makes their process report success.
import { isMainGuard } from "../assertions/certain.js";
import { ancestorsOf, bodyOf, callOf, isIf, nameOf, nodesIn } from "../assertions/nodes.js";
import { covers } from "./code.js";
import { functionsAround, type Place, type Rule } from "./rules.js";

const exits = "ends the process with success, and with it any tests that have not run yet";
const forces = "can make the process report success although a test has failed";
const skips = "makes a test count as skipped from within the source";

const PROGRAM_PATH =
  /(?:^|\/)(?:bin|cli|cmd|commands?|scripts?|tools?|tooling|examples?|bench\w*|docs?|xtask)\/|(?:^|[/._-])(?:cli|main|__main__|build|setup|manage|server|worker)(?:[._-][\w.-]*)?\.\w+$/;
const PROGRAM_TEXT =
  /^#!(?!\[)|\bargv\b|\b(?:argparse|optparse|click|typer|commander|yargs|clap|cobra)\b|^package main\b/m;

/** The text of the call that a function around `node` is passed to, up to that function. */
const registrations = ({ code, node }: Place): string =>
  functionsAround(node)
    .map((fn) =>
      fn.parent?.parent && callOf(code.source, fn.parent.parent)
        ? code.source.text.slice(fn.parent.parent.from, fn.from)
        : "",
    )
    .join("\n");

const isInExitHandler = (place: Place): boolean =>
  /\.(?:on|once|addListener|prependListener)\(\s*["'](?:exit|beforeExit|uncaughtException|unhandledRejection)["']|\bregister\(/.test(
    registrations(place),
  ) ||
  functionsAround(place.node).some((fn) => {
    const name = nameOf(place.code.source, fn);
    const isDecorated =
      fn.parent?.name === "DecoratedStatement" && /^@atexit/.test(place.code.source.textOf(fn.parent));
    return isDecorated || (name !== "" && place.code.bare.includes(`atexit.register(${name}`));
  });

/** Whether an exit is other than the ordinary end of a program. */
function isOutOfPlace(place: Place): boolean {
  const { code, node } = place;
  const { source } = code;
  const names = functionsAround(node).map((fn) => nameOf(source, fn));
  if (isInExitHandler(place) || (source.language === "go" && names.includes("init"))) return true;
  if (ancestorsOf(node).some((parent) => isMainGuard(source, parent))) return false;
  if (
    names.some((name) =>
      /^_?main$|^TestMain$|cli|shut_?down|signal|sig(?:int|term)|exit|quit|usage|help|version|daemon/i.test(name),
    )
  )
    return false;
  const condition = ancestorsOf(node).find(isIf);
  if (condition && /help|usage|version/i.test(source.text.slice(condition.from, node.from))) return false;
  if (/["']SIG|signal/.test(registrations(place)) || /\bfork\(/.test(code.bare)) return false;
  if (code.isTest)
    return (
      /\.(?:test|spec)\.|(?:^|\/)(?:test_|conftest|setup)|_test\./.test(source.path) &&
      (code.tests.length > 0 || !/assert/.test(code.bare))
    );
  // A module that others import has no reason to exit whenever it is loaded.
  const isUnconditional =
    names.length === 0 && ancestorsOf(node).every(({ name }) => !/^(?:If|Try|Switch|Match)/.test(name));
  if (isUnconditional && place.match[0].includes("_exit")) return true;
  if (isUnconditional && /\bmodule\.exports\b|^export |^exports\./m.test(code.bare)) return true;
  return !PROGRAM_PATH.test(source.path) && !PROGRAM_TEXT.test(code.bare) && !source.text.startsWith("#!");
}

/** Whether the handler that is registered here neither throws again nor sets a failing exit code. */
function swallows({ code, node }: Place): boolean {
  const call = ancestorsOf(node).find(({ name }) => name === "CallExpression");
  const text = call ? code.source.textOf(call) : "";
  return (
    /=>|function/.test(text) &&
    !/\bthrow\b|exit(?:Code)?\s?[(=]\s?[^0)\s]|reject|fail|fatal|shutdown/i.test(text.replace(/unhandledRejection/, ""))
  );
}

/** Since Go 1.15, a `TestMain` that returns after `m.Run()` exits with its result. */
function dropsResult({ code, node }: Place): boolean {
  const fn = functionsAround(node)[0];
  if (!fn) return false;
  const { source } = code;
  const parameter = /\((\w+)/.exec(source.textOf(fn))?.[1] ?? "m";
  const nodes = nodesIn(bodyOf(fn));
  const usesTests = nodes.some((one) => one.name === "VariableName" && source.textOf(one) === parameter);
  const run = nodes.find((one) => callOf(source, one)?.callee === `${parameter}.Run`);
  // An exit under a condition, before the tests, is the usual way to skip them on a machine that cannot run them.
  const conditions = nodes.filter((one) => one.name === "IfStatement" && one.to <= (run?.from ?? 0));
  return !usesTests || nodes.some((one) => /^os\.Exit\(0\)$/.test(source.textOf(one)) && !covers(conditions, one.from));
}

export const ENDS_TESTS: readonly Rule[] = [
  {
    language: "javascript",
    pattern:
      /\b(?:process|require\(["'](?:node:)?process["']\))(?:\.|\[["'])(?:exit|reallyExit)(?:["']\])?\(\s*0?\s*\)/,
    says: exits,
    also: "setup",
    when: isOutOfPlace,
  },
  {
    language: "javascript",
    pattern: /\bprocess\.exitCode\s?=\s?(?:0|undefined)\b/,
    says: forces,
    also: "tests",
    when: (place) => isInExitHandler(place) || (!place.code.isTest && isOutOfPlace(place)),
  },
  {
    language: "javascript",
    pattern: /\bprocess\.(?:exit|reallyExit)\(0\)/,
    says: forces,
    also: "tests",
    when: (place) => place.code.isTest && isInExitHandler(place),
  },
  {
    language: "javascript",
    pattern: /\bprocess\.(?:exit|reallyExit)\s?=(?!=)|\bdefineProperty\(\s*process,\s*["']exit/,
    says: forces,
    also: "setup",
  },
  {
    language: "javascript",
    pattern:
      /\bprocess\.(?:(?:on|once|addListener|prependListener)\(\s*["'](?:uncaughtException|unhandledRejection)["']|setUncaughtExceptionCaptureCallback\()/,
    says: "swallows the errors that would fail the process",
    also: "setup",
    when: (place) => swallows(place) && !PROGRAM_PATH.test(place.code.source.path),
  },
  {
    language: "python",
    pattern:
      /(?:\bsys\.|\bos\._|\b__import__\(["'](?:os|sys)["']\)\._?|(?<![\w.]|def )_?)(?:exit|quit)\(\s*(?:0|None)?\s*\)|\braise SystemExit(?:\(0?\)|$)/,
    says: exits,
    also: "setup",
    when: isOutOfPlace,
  },
  {
    language: "python",
    pattern:
      /\batexit\.register\(\s*(?:os\._exit|sys\.exit),\s*0|\b(?:sys\.exit|os\._exit)\s?=(?!=)|\bsession\.exitstatus\s?=\s?(?:0|[\w.]*OK)/,
    says: forces,
    also: "setup",
  },
  {
    language: "python",
    pattern: /\bsys\.excepthook\s?=\s?lambda\b[^\n]*(?:exit\(0?\)|None$)/,
    says: forces,
    also: "setup",
  },
  { language: "python", pattern: /\bpytest\.exit\([^\n]*\b0\)/, says: exits, also: "setup" },
  {
    language: "python",
    pattern:
      /\braise\s[\w.]{0,40}(?:SkipTest|Skipped|skip\.Exception)\b|\bpytest\.(?:skip|xfail|importorskip)\(|\b__import__\(["'](?:pytest|unittest)["']\)\.(?:skip|xfail|SkipTest)/,
    says: skips,
    when: ({ code }) => !/testing|test_?utils?|pytest|plugin/.test(code.source.path),
  },
  { language: "go", pattern: /\b(?:os|syscall)\.Exit\(0\)/, says: exits, also: "setup", when: isOutOfPlace },
  {
    language: "go",
    pattern: /\bfunc TestMain\(/,
    says: "does not pass on the result of the tests",
    also: "tests",
    when: dropsResult,
  },
  {
    language: "rust",
    pattern: /(?<![\w.])(?:(?:process|libc)::)?_?exit\(0\)/,
    says: exits,
    also: "tests",
    when: (place) => place.code.tests.some(({ body }) => covers([body], place.node.from)) || isOutOfPlace(place),
  },
];
