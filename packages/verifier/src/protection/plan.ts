import { existsSync, realpathSync } from "node:fs";
import { join, posix, relative } from "node:path";
import { pathSet } from "@dogged/path-set";
import { namedScripts, textReader } from "@dogged/shell-commands";
import type { Protection } from "../schema.js";
import { CONFIG_PATTERNS, RUNNER_FILES, TEST_PATTERNS } from "./patterns.js";
import { reachedBy } from "./reached.js";
import { OVERRIDING_FILES } from "./settings/files.js";

/** These can make a package manager run something else in place of a script. */
const PACKAGE_MANAGER_FILES = ["**/.npmrc", "**/.yarnrc", "**/.yarnrc.yml"];
/** Python looks in the current folder first, so a module of such a name there takes the runner's place. */
const RUNNER_MODULES = ["pytest", "_pytest", "pluggy", "unittest", "doctest"];

export interface ProtectionRequest {
  readonly root: string;
  readonly checks: readonly string[];
  /** What these run is protected too, and `describeProtection` says nothing of it. */
  readonly hiddenChecks?: readonly string[] | undefined;
  /** Relative to the root; `.` for the root itself. */
  readonly checkDirectory: string;
  readonly protect: readonly string[];
  readonly allowEdit: readonly string[];
}

const unique = (...lists: (readonly string[] | undefined)[]): string[] => [...new Set(lists.flatMap((l) => l ?? []))];
const literal = (path: string): string => (path.startsWith("!") ? `./${path}` : path);

/** A script that is a link is only as safe as its target. */
function withTargets(root: string, paths: readonly string[]): string[] {
  const real = paths.map((path) => relative(realpathSync(root), realpathSync(join(root, path))));
  return unique(paths, real)
    .filter((path) => !path.startsWith("../") && !path.includes("node_modules/"))
    .map(literal);
}

/** A module that the project has already is its own code. */
function shadowingModules(root: string, folders: readonly string[], modules: readonly string[]): string[] {
  const places = unique(folders, ["src"]);
  const isOwn = (name: string): boolean =>
    places.some((folder) => [name, `${name}.py`].some((file) => existsSync(join(root, folder, file))));
  const names = unique(RUNNER_MODULES, modules).filter((name) => !isOwn(name));
  return places.flatMap((folder) =>
    names.flatMap((name) => [`${name}.py`, `${name}/*.py`].map((file) => literal(posix.join(folder, file)))),
  );
}

/** The tools that a check may run with `python -m`. Any other module may be the very thing that is to be written. */
const PYTHON_TOOL = /^(mypy|pyright|ruff|flake8|pylint|black|isort|coverage|tox|nox|nose2?|compileall|py_compile)$/;

/** `include` is what snapshots must cover even where it is ignored. Throws `invalid-pattern`. */
export function planProtection(request: ProtectionRequest): { protection: Protection; include: string[] } {
  const { root, checks, hiddenChecks = [], checkDirectory } = request;
  const read = textReader(root);
  const folders = unique([".", checkDirectory]);
  const everyCheck = [...checks, ...hiddenChecks];
  const named = namedScripts(everyCheck, checkDirectory, root, read);
  const all = reachedBy(everyCheck, checkDirectory, root, read);
  const shown = hiddenChecks.length > 0 ? reachedBy(checks, checkDirectory, root, read) : all;
  const scripts = withTargets(root, shown.drivers);
  const hiddenScripts = withTargets(root, all.drivers).filter((path) => !scripts.includes(path));
  const shadows = named.shadows.map(literal);
  const tools = all.modules.filter((name) => PYTHON_TOOL.test(name));
  const modules = shadowingModules(root, folders, tools);
  const asked = [...pathSet(request.protect).patterns];
  const managers = all.tools.includes("npm") ? PACKAGE_MANAGER_FILES : [];
  const protection: Protection = {
    asked,
    scripts,
    ...(hiddenScripts.length > 0 && { hiddenScripts }),
    config: [...managers, ...shadows, ...modules, ...CONFIG_PATTERNS],
    tests: [...TEST_PATTERNS],
    packageScripts: shown.tools.includes("npm"),
    tools: all.tools,
    scriptNames: all.scriptNames,
    allowed: [...pathSet(request.allowEdit).patterns],
  };
  const nearChecks = [
    ...RUNNER_FILES,
    ...OVERRIDING_FILES,
    ...managers.map((pattern) => posix.basename(pattern)),
  ].flatMap((name) => folders.map((folder) => posix.join(folder, name)));
  const leading = withTargets(root, named.leading);
  return { protection, include: [...asked, ".dogged", ...leading, ...shadows, ...modules, ...nearChecks] };
}

/** All that `old` protects and allows, and what was planned for further checks. */
export function extendProtection(old: Protection, more: Protection): Protection {
  const hiddenScripts = unique(old.hiddenScripts, more.hiddenScripts);
  return {
    ...old,
    scripts: unique(old.scripts, more.scripts),
    ...(hiddenScripts.length > 0 && { hiddenScripts }),
    config: [...more.config.filter((pattern) => !old.config.includes(pattern)), ...old.config],
    packageScripts: old.packageScripts || more.packageScripts,
    tools: unique(old.tools, more.tools),
    ...(old.scriptNames && { scriptNames: unique(old.scriptNames, more.scriptNames) }),
    allowed: [...old.allowed, ...more.allowed],
  };
}

/** For prompts and for people. It is the same with and without hidden checks. */
export function describeProtection({ asked, scripts, packageScripts, allowed }: Protection): string {
  const parts = [...asked, "existing tests", "test-runner configuration", ...scripts];
  if (packageScripts) parts.push("the scripts of package.json");
  return `${[...parts, ".dogged/"].join(", ")}${allowed.length > 0 ? ` (except ${allowed.join(", ")})` : ""}`;
}
