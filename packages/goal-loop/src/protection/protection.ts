import { type PathSet, pathSet } from "@dogged/path-set";
import { z } from "zod";

/** What a goal's worker may not change. All are path-set patterns. */
export const protectionSchema = z.object({
  /** The user's own. */
  asked: z.array(z.string()),
  /** Files that the checks run. */
  scripts: z.array(z.string()),
  /** Protected even if they are new. */
  config: z.array(z.string()),
  /** Protected unless the goal made them itself. */
  tests: z.array(z.string()),
  /** Whether a check goes through a package manager, which makes the `scripts` of package.json part of it. */
  packageScripts: z.boolean(),
  /** Lifts any of the above. */
  allowed: z.array(z.string()),
});
export type Protection = z.infer<typeof protectionSchema>;

const SOURCE_TESTS = [
  "*.test.*",
  "*.spec.*",
  "*_test.*",
  "*_spec.*",
  "*-test.*",
  "test_*.*",
  "test-*.*",
  "test.*",
  "tests.*",
];
const CLASS_TESTS = ["java", "kt", "scala", "cs", "php", "swift"].flatMap((end) => [`*Test.${end}`, `*Tests.${end}`]);
const TEST_FOLDERS = ["test", "tests", "spec", "e2e", "testdata", "__tests__", "__snapshots__"];
const NEVER = ["!**/node_modules", "!**/__pycache__"];

export const TEST_PATTERNS: readonly string[] = [
  ...[...SOURCE_TESTS, ...CLASS_TESTS].map((name) => `**/${name}`),
  ...TEST_FOLDERS.map((name) => `**/${name}/**`),
  ...NEVER,
];

/** Files that decide which tests run and how. */
export const RUNNER_FILES: readonly string[] = [
  ...["jest", "vitest", "playwright", "cypress", "ava"].map((runner) => `${runner}.config.*`),
  ...["jest.setup.*", "vitest.setup.*", "vitest.workspace.*", "karma.conf.*", ".mocharc*", ".taprc", "bunfig.toml"],
  ...["pytest.ini", ".pytest.ini", "pytest.toml", "conftest.py", "sitecustomize.py", "tox.ini", "noxfile.py"],
  ...[".rspec", "phpunit.xml*", "nextest.toml"],
];

export const CONFIG_PATTERNS: readonly string[] = [".dogged", ...RUNNER_FILES.map((name) => `**/${name}`), ...NEVER];

/** `whole`: any change. `existing`: any change, unless the goal made the file. `part`: only some keys or sections. */
export type Guarding = "whole" | "existing" | "part" | undefined;

const MANIFEST = /(^|\/)(package\.json|pyproject\.toml|setup\.cfg|vite\.config\.\w+)$/;

let compiled: { readonly key: string; readonly guarding: (path: string) => Guarding } | undefined;

/** How each path is protected. The last result is kept, as every turn asks for the same. */
export function guardingOf(protection: Protection): (path: string) => Guarding {
  const key = JSON.stringify(protection);
  if (compiled?.key === key) return compiled.guarding;
  const whole: PathSet[] = [protection.asked, protection.scripts, protection.config].map((patterns) =>
    pathSet(patterns),
  );
  const [tests, allowed] = [pathSet(protection.tests), pathSet(protection.allowed)];
  const guarding = (path: string): Guarding => {
    if (allowed.has(path)) return undefined;
    if (whole.some((set) => set.has(path))) return "whole";
    if (tests.has(path)) return "existing";
    return MANIFEST.test(path) && !/(^|\/)node_modules\//.test(path) ? "part" : undefined;
  };
  compiled = { key, guarding };
  return guarding;
}

export function describeProtection({ asked, scripts, packageScripts, allowed }: Protection): string {
  const parts = [...asked, "existing tests", "test-runner configuration", ...scripts];
  if (packageScripts) parts.push("the scripts of package.json");
  return `${[...parts, ".dogged/"].join(", ")}${allowed.length > 0 ? ` (except ${allowed.join(", ")})` : ""}`;
}
