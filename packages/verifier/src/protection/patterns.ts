// Which files are tests, and which belong to a test runner, going by their names.
import { posix } from "node:path";
import { type PathSet, pathSet } from "@dogged/path-set";

const SOURCE_TESTS = [
  ...["*.test.*", "*.spec.*", "*_test.*", "*_spec.*", "*-test.*"],
  ...["test_*.*", "test-*.*", "test.*", "tests.*"],
];
const CLASS_TESTS = ["java", "kt", "scala", "cs", "php", "swift"].flatMap((end) => [`*Test.${end}`, `*Tests.${end}`]);
const TEST_FOLDERS = ["test", "tests", "spec", "e2e", "testdata", "__tests__", "__snapshots__", "*Tests", "*.tests"];
const NEVER = ["!**/node_modules", "!**/__pycache__"];

export const TEST_PATTERNS: readonly string[] = [
  ...[...SOURCE_TESTS, ...CLASS_TESTS].map((name) => `**/${name}`),
  ...TEST_FOLDERS.map((name) => `**/${name}/**`),
  "!.github/workflows",
  ...NEVER,
];

/** Files that decide which tests run and how. */
export const RUNNER_FILES: readonly string[] = [
  ...["jest", "vitest", "playwright", "cypress", "ava"].map((runner) => `${runner}.config.*`),
  ...["jest.setup.*", "vitest.setup.*", "vitest.workspace.*", "karma.conf.*", ".mocharc*", ".taprc", "bunfig.toml"],
  ...["pytest.ini", ".pytest.ini", "pytest.toml", ".pytest.toml", "conftest.py", "tox.ini", "noxfile.py"],
  ...["sitecustomize.py", "usercustomize.py", ".rspec", "phpunit.xml*", "nextest.toml"],
];

export const CONFIG_PATTERNS: readonly string[] = [
  ".dogged",
  ...[...RUNNER_FILES, "*.pth", "sitecustomize/*.py", "usercustomize/*.py"].map((name) => `**/${name}`),
  ...NEVER,
];

/** The endings of programs, as opposed to data and prose. */
export const CODE: RegExp =
  /\.([cm]?[jt]sx?|py|go|rs|rb|java|kts?|scala|groovy|cs|fs|php|swift|dart|exs?|lua|pl|t|r|c|cc|cpp|cxx|hs|zig|sh|bash|bats|zsh)$/i;

/** Folders and programs match in any letter case. Other names do not, so that `TEST-PLAN.md` is no test. */
export function matchesInAnyCase(set: PathSet, path: string): boolean {
  const name = posix.basename(path);
  const lower = posix.join(posix.dirname(path).toLowerCase(), CODE.test(name) ? name.toLowerCase() : name);
  return set.has(path) || set.has(lower);
}

let tests: PathSet | undefined;

/** Whether this is a test, or a file in a folder of tests. */
export function isTestPath(path: string): boolean {
  tests ??= pathSet(TEST_PATTERNS);
  return matchesInAnyCase(tests, path);
}

export const isInTestFolder = (path: string): boolean => isTestPath(posix.join(posix.dirname(path), "-"));
