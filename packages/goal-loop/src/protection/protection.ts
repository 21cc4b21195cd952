import type { Protection } from "@dogged/core";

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

export function describeProtection({ asked, scripts, packageScripts, allowed }: Protection): string {
  const parts = [...asked, "existing tests", "test-runner configuration", ...scripts];
  if (packageScripts) parts.push("the scripts of package.json");
  return `${[...parts, ".dogged/"].join(", ")}${allowed.length > 0 ? ` (except ${allowed.join(", ")})` : ""}`;
}
