import { realpathSync } from "node:fs";
import { join, posix } from "node:path";
import { namedScripts, type Protection, pathWithin, textReader } from "@dogged/core";
import { pathSet } from "@dogged/path-set";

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

const TEST_PATTERNS: readonly string[] = [
  ...[...SOURCE_TESTS, ...CLASS_TESTS].map((name) => `**/${name}`),
  ...TEST_FOLDERS.map((name) => `**/${name}/**`),
  ...NEVER,
];

/** Files that decide which tests run and how. */
const RUNNER_FILES: readonly string[] = [
  ...["jest", "vitest", "playwright", "cypress", "ava"].map((runner) => `${runner}.config.*`),
  ...["jest.setup.*", "vitest.setup.*", "vitest.workspace.*", "karma.conf.*", ".mocharc*", ".taprc", "bunfig.toml"],
  ...["pytest.ini", ".pytest.ini", "pytest.toml", "conftest.py", "sitecustomize.py", "tox.ini", "noxfile.py"],
  ...[".rspec", "phpunit.xml*", "nextest.toml"],
];

const CONFIG_PATTERNS: readonly string[] = [".dogged", ...RUNNER_FILES.map((name) => `**/${name}`), ...NEVER];

export function describeProtection({ asked, scripts, packageScripts, allowed }: Protection): string {
  const parts = [...asked, "existing tests", "test-runner configuration", ...scripts];
  if (packageScripts) parts.push("the scripts of package.json");
  return `${[...parts, ".dogged/"].join(", ")}${allowed.length > 0 ? ` (except ${allowed.join(", ")})` : ""}`;
}

/** These can make a package manager run something else in place of a script. */
const PACKAGE_MANAGER_FILES = ["**/.npmrc", "**/.yarnrc", "**/.yarnrc.yml"];

export interface ProtectionRequest {
  readonly root: string;
  readonly checks: readonly string[];
  /** Relative to the root; `.` for the root itself. */
  readonly checkDirectory: string;
  readonly protect: readonly string[];
  readonly allowEdit: readonly string[];
}

/** `include` is what snapshots must cover even where it is ignored. Throws `invalid-pattern`. */
export function planProtection(request: ProtectionRequest): { protection: Protection; include: string[] } {
  const { root, checks, checkDirectory } = request;
  const named = namedScripts(checks, checkDirectory, root, textReader(root));
  const literal = (path: string): string => (path.startsWith("!") ? `./${path}` : path);
  // A script that is a link is only as safe as its target.
  const withTargets = (paths: readonly string[]): string[] => {
    const real = paths.flatMap((path) => pathWithin(realpathSync(root), realpathSync(join(root, path))) ?? []);
    return [...new Set([...paths, ...real])].filter((path) => !path.includes("node_modules/")).map(literal);
  };
  const shadows = named.shadows.map(literal);
  const asked = [...pathSet(request.protect).patterns];
  const managers = named.packageScripts ? PACKAGE_MANAGER_FILES : [];
  const protection: Protection = {
    asked,
    scripts: withTargets(named.files),
    config: [...managers, ...shadows, ...CONFIG_PATTERNS],
    tests: [...TEST_PATTERNS],
    packageScripts: named.packageScripts,
    allowed: [...pathSet(request.allowEdit).patterns],
  };
  const nearChecks = [...RUNNER_FILES, ...managers.map((pattern) => posix.basename(pattern))].flatMap((name) =>
    [...new Set([".", checkDirectory])].map((folder) => posix.join(folder, name)),
  );
  return { protection, include: [...asked, ".dogged", ...withTargets(named.leading), ...shadows, ...nearChecks] };
}
