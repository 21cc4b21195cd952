// What the checks go through on their way to the tests.
import { posix } from "node:path";
import { manifestIn, namedScripts, type ReadText } from "@dogged/shell-commands";
import { isInTestFolder, isTestPath } from "./patterns.js";
import { usedScripts, wordsOf } from "./script-names.js";
import { anyOf } from "./text.js";

export interface Reached {
  /** Task files, and scripts that only drive tests. The program under test is not among them. */
  readonly drivers: string[];
  readonly tools: string[];
  /** The words that the tools are given, among which are the names of the scripts that they run. */
  readonly scriptNames: string[];
  /** What `python -m` runs. */
  readonly modules: string[];
}

const TASK_FILE = /(^|\/)((GNU)?makefile|\.?justfile|taskfile(\.dist)?\.ya?ml)$|\.(mk|just)$/i;
const MANIFEST = /(^|\/)(package\.json|pnpm-workspace\.yaml)$/;
const SOURCE_FOLDER = /(^|\/)(src|lib|app|cmd|pkg|dist|build)\//;
const DRIVER_NAME = /(^|[-_.]|run|type)(tests?|checks?|verify|lint|ci|smoke|coverage|specs?)([-_.]|$)/i;
const RUNS_TESTS = anyOf(
  /\b(pytest|unittest|jest|vitest|mocha|rspec|phpunit|bats|ctest|tox|eslint|mypy|ruff|flake8|golangci-lint)\b/,
  /\b(go|cargo|npm|pnpm|yarn|bun|deno|make|mvn|gradlew?|dotnet|composer) +(run +)?(test|check|lint|vet|clippy)\b/,
  /\bnode\b.{0,80}--test\b|--noEmit\b|\bnode:test\b/,
);
const COMPARES = /\b(diff|cmp|grep +-q|assert\w*)\b|(^|\s)(test|\[\[?) .{0,200} (=|==|!=|-eq|-ne) /m;

/** Each tool that runs scripts from a table: how it is called, and the files that may hold the table. */
const TOOLS: Readonly<Record<string, readonly [call: RegExp, ...files: string[]]>> = {
  npm: [/\b(npm|pnpm|yarn|bun|turbo|nx|lerna|run-[sp]|node +--run)\b/],
  cargo: [/\bcargo\b/],
  composer: [/\bcomposer\b/, "composer.json"],
  deno: [/\bdeno +task\b/, "deno.json", "deno.jsonc"],
  poe: [/\b(poe|poethepoet)\b/, "pyproject.toml"],
  pdm: [/\bpdm\b/, "pyproject.toml"],
  hatch: [/\bhatch\b/, "pyproject.toml", "hatch.toml"],
  rye: [/\brye\b/, "pyproject.toml"],
  pixi: [/\bpixi\b/, "pyproject.toml", "pixi.toml"],
  pipenv: [/\bpipenv\b/, "Pipfile"],
  task: [/\btask\b/, "pyproject.toml", "Taskfile.yml", "Taskfile.yaml"],
};
const PYTEST_SETTINGS = ["pytest.ini", ".pytest.ini", "pytest.toml", "pyproject.toml", "setup.cfg", "tox.ini"];

const withoutComments = (text: string): string => text.replace(/^[ \t]*(#|\/\/).*/gm, "");

/** All that may be a command in a table of scripts. Its parser is not loaded yet, and too many do no harm. */
function commandsIn(table: string): string[] {
  return [...table.matchAll(/"([^"\n]*)"|'([^'\n]*)'|^[ \t]*(?:- +)?(?:cmd:|-) +(.*)/gm)].map(
    ([, double, single, item]) => double ?? single ?? item ?? "",
  );
}

/** Opens a script only once it is known to drive tests, so that nothing is reached through the program under test. */
function findDrivers(commands: readonly string[], directory: string, root: string, read: ReadText): string[] {
  const opened = new Set(namedScripts(commands, directory, root, read).files);
  const isOpen = (path: string): boolean =>
    TASK_FILE.test(path) ||
    MANIFEST.test(path) ||
    (opened.has(path) && (!isInTestFolder(path) || /run|all/i.test(posix.basename(path))));
  const readOpen: ReadText = (path) => (isOpen(path) ? read(path) : read(path) === undefined ? undefined : "");
  const drives = (path: string): boolean => {
    const text = read(path);
    if (text === undefined) return false;
    if (TASK_FILE.test(path) || MANIFEST.test(path) || isTestPath(path)) return true;
    if (SOURCE_FOLDER.test(path)) return false;
    if (DRIVER_NAME.test(posix.basename(path)) || RUNS_TESTS.test(withoutComments(text))) return true;
    const runs = namedScripts([text], directory, root, read).files.filter((other) => other !== path);
    return runs.some(isTestPath) || (runs.length > 0 && COMPARES.test(text));
  };
  for (let known = -1; known < opened.size; ) {
    known = opened.size;
    for (const path of namedScripts(commands, directory, root, readOpen).reached) if (drives(path)) opened.add(path);
  }
  return [...opened];
}

export function reachedBy(checks: readonly string[], directory: string, root: string, read: ReadText): Reached {
  const nearChecks = (names: readonly string[]): string[] =>
    [...new Set([directory, "."])].flatMap((folder) => names.flatMap((name) => read(posix.join(folder, name)) ?? []));
  const tables = Object.values(TOOLS).flatMap(([call, ...files]) =>
    checks.some((check) => call.test(check)) ? nearChecks(files) : [],
  );
  const inTables = tables.flatMap(commandsIn).map((command) => command.replace(/^@/, ""));
  // What a table names is not protected for that alone, as the checks may not use that entry.
  const [ownNames, tableNames] = [checks, inTables].map((each) => namedScripts(each, directory, root, read).files);
  const isDriver = (path: string): boolean =>
    ownNames?.includes(path) || !tableNames?.includes(path) || DRIVER_NAME.test(posix.basename(path));
  const files = findDrivers([...checks, ...inTables], directory, root, read).filter(isDriver);
  const drivers = files.filter((path) => !MANIFEST.test(path));
  const textsOf = (paths: readonly string[]): string[] => paths.map((path) => withoutComments(read(path) ?? ""));
  const direct = [
    ...checks,
    ...textsOf(drivers.filter((path) => !/\.([cm]?[jt]sx?|py)$/.test(path) || !isTestPath(path))),
  ];
  const callsOf = (texts: readonly string[]): string[] =>
    texts.flatMap((text) => text.split("\n")).filter((line) => Object.values(TOOLS).some(([call]) => call.test(line)));
  const given = callsOf(direct).flatMap(wordsOf);
  const inPackages = textsOf(files.filter((path) => MANIFEST.test(path))).flatMap((text) => {
    const scripts: Record<string, unknown> = { ...(manifestIn(text).scripts as object | undefined) };
    return [...usedScripts(scripts, given)].flatMap((name) => (name in scripts ? [String(scripts[name])] : []));
  });
  const all = [...direct, ...inPackages].join("\n");
  const tools = Object.entries(TOOLS).flatMap(([tool, [call]]) => (call.test(all) ? [tool] : []));
  const mayRunDoctests =
    /doctest/.test([all, ...tables].join("\n")) ||
    nearChecks(PYTEST_SETTINGS).some((text) => /--x?doctest/.test(text)) ||
    (/\bunittest\b/.test(all) && nearChecks(["tests.py", "test.py"]).some((text) => text.includes("doctest")));
  return {
    drivers,
    tools: mayRunDoctests ? [...tools, "doctest"] : tools,
    scriptNames: [...new Set([...given, ...callsOf(inPackages).flatMap(wordsOf)])],
    modules: [...all.matchAll(/\s-m +([A-Za-z_]\w*)/g)].flatMap(([, name]) => (/python/i.test(all) && name) || []),
  };
}
