import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathSet } from "@dogged/path-set";
import { manifestIn, type ReadText, textReader } from "@dogged/shell-commands";
import type { Environment } from "../contracts/driver.js";

/** `locked` installs what the lockfile says, and leaves it as it is. `unlocked` writes none, where the tool allows that. */
type Manager = readonly [lockfiles: readonly string[], locked: string, unlocked?: string];

const NPM: Manager = [["package-lock.json", "npm-shrinkwrap.json"], "npm ci", "npm install --no-package-lock"];
const PNPM: Manager = [["pnpm-lock.yaml"], "pnpm install --frozen-lockfile", "pnpm install --no-lockfile"];
const YARN: Manager = [["yarn.lock"], "yarn install --frozen-lockfile", "yarn install --no-lockfile"];
const BERRY: Manager = [["yarn.lock"], "yarn install --immutable", "yarn install --no-immutable"];
const BUN: Manager = [["bun.lock", "bun.lockb"], "bun install --frozen-lockfile", "bun install --no-save"];
const UV: Manager = [["uv.lock"], "uv sync --frozen", "uv sync"];
const POETRY: Manager = [["poetry.lock"], "poetry install --no-interaction"];
const PDM: Manager = [["pdm.lock"], "pdm sync", "pdm install --frozen-lockfile"];
const PIPENV: Manager = [["Pipfile.lock"], "pipenv sync --dev", "pipenv install --dev"];

const DEPENDENCY_KEYS = ["dependencies", "devDependencies", "optionalDependencies", "peerDependencies", "workspaces"];
const REQUIREMENTS = ["requirements.txt", "requirements-dev.txt", "dev-requirements.txt", "requirements-test.txt"];
const OTHERS = [
  ["Gemfile", "bundle install"],
  ["composer.json", "composer install --no-interaction"],
  ["mix.exs", "mix deps.get"],
] as const;

interface Folder {
  readonly has: (name: string) => boolean;
  readonly read: ReadText;
}

/** A worktree has no ignored files, so it has no such lockfile. Only the root's plain patterns are looked at. */
function isIgnored(name: string, { read }: Folder): boolean {
  const lines = (read(".gitignore") ?? "").split("\n");
  const rules = lines.map((line) => /^(!?)(?:\/|\*\*\/)?([\w*][\w.*-]*)\s*$/.exec(line));
  return rules.findLast((rule) => rule?.[2] && pathSet([rule[2]]).has(name))?.[1] === "";
}

function commandOf([lockfiles, locked, unlocked = locked]: Manager, folder: Folder): string {
  return lockfiles.some((name) => folder.has(name) && !isIgnored(name, folder)) ? locked : unlocked;
}

/** The manifest's word counts before a lockfile, which may be a stray one, and an ignored lockfile counts last. */
function nodeManager(folder: Folder): readonly [name: string, manager: Manager] {
  const { has, read } = folder;
  const { packageManager, devEngines } = manifestIn(read("package.json"));
  const declared = String(packageManager ?? Object(Object(devEngines).packageManager).name);
  const [, name = "", major] = /^\^?(\w+)(?:@(\d+))?/.exec(declared) ?? [];
  const isBerry =
    name === "yarn" && major ? major !== "1" : has(".yarnrc.yml") || /^__metadata:/m.test(read("yarn.lock") ?? "");
  const managers = Object.entries({ pnpm: PNPM, yarn: isBerry ? BERRY : YARN, bun: BUN, npm: NPM });
  const locking = managers.filter(([, [lockfiles]]) => lockfiles.some(has));
  return (
    managers.find(([known]) => known === name) ??
    locking.find(([, [lockfiles]]) => !lockfiles.some((file) => isIgnored(file, folder))) ??
    locking[0] ??
    (has("pnpm-workspace.yaml") ? ["pnpm", PNPM] : isBerry ? ["yarn", BERRY] : ["npm", NPM])
  );
}

const folderAt = (root: string): Folder => ({ has: (name) => existsSync(join(root, name)), read: textReader(root) });

/** The program that runs the scripts of the project's package.json. */
export const nodeManagerOf = (root: string): string => nodeManager(folderAt(root))[0];

function forNode(folder: Folder): string | undefined {
  const { has, read } = folder;
  if (!has("package.json")) return undefined;
  const manifest = manifestIn(read("package.json"));
  const signs = ["pnpm-workspace.yaml", ...[NPM, PNPM, YARN, BUN].flatMap(([lockfiles]) => lockfiles)];
  const needsAny = signs.some(has) || DEPENDENCY_KEYS.some((key) => Object.keys(manifest[key] ?? {}).length > 0);
  return needsAny ? commandOf(nodeManager(folder)[1], folder) : undefined;
}

function forPython(folder: Folder): string | undefined {
  const { has, read } = folder;
  const locking = [UV, POETRY, PDM, PIPENV].find(([lockfiles]) => lockfiles.some(has));
  const tool = /^\[tool\.(uv|poetry|pdm)[.\]]/m.exec(read("pyproject.toml") ?? "")?.[1] ?? "";
  const chosen = locking ?? (has("Pipfile") ? PIPENV : { uv: UV, poetry: POETRY, pdm: PDM }[tool]);
  if (chosen) return commandOf(chosen, folder);
  // Without an environment of its own, a project's packages lie outside it, where a worktree finds them too.
  const environment = [".venv", "venv"].find(has);
  const files = REQUIREMENTS.filter(has).map((name) => `-r ${name}`);
  if (!environment || files.length === 0) return undefined;
  return `python3 -m venv ${environment} && ${environment}/bin/python -m pip install ${files.join(" ")}`;
}

/**
 * The shell command that installs a project's dependencies in a new worktree, by the files at its root. `undefined` if
 * it needs none, as with cargo and go, which fetch them as they build.
 */
export function setupCommandFor(root: string): string | undefined {
  const folder = folderAt(root);
  const others = OTHERS.filter(([name]) => folder.has(name)).map(([, command]) => command);
  return [forNode(folder), forPython(folder), ...others].filter(Boolean).join(" && ") || undefined;
}

const INSTALLED = ["node_modules", ".venv", "venv", "vendor", "deps", ".pnp.cjs"];

/** The installed dependencies that a checkout has, at its top or in one of `folders`. */
export function installedDependencies(root: string, folders: readonly string[] = []): string[] {
  const paths = [...new Set(["", ...folders])].flatMap((folder) => INSTALLED.map((name) => join(folder, name)));
  return [...new Set(paths)].filter((path) => existsSync(join(root, path)));
}

/** `root` and the folders above it in its repository. A package manager installs a member of a workspace at the top. */
function foldersUpToCheckout(root: string): string[] {
  const folders = [root];
  for (let folder = root; !existsSync(join(folder, ".git")); folders.push(folder)) {
    if (folder === dirname(folder)) return [root];
    folder = dirname(folder);
  }
  return folders;
}

/** With one of these, a Python package manager changes an environment of the user's, outside the checkout. */
const hasOwnPython = (env: Environment): boolean =>
  Boolean(env.VIRTUAL_ENV || env.UV_PROJECT_ENVIRONMENT || (env.CONDA_PREFIX && env.CONDA_DEFAULT_ENV !== "base"));

/**
 * The config's set-up command, if the checkout has no dependencies installed and that command does nothing but install
 * them. A command that the user wrote for worktrees may not be safe in their own checkout.
 */
export function pendingInstall(root: string, setup: string | undefined, env: Environment): string | undefined {
  if (!setup || setup !== setupCommandFor(root) || (hasOwnPython(env) && forPython(folderAt(root)))) return undefined;
  return foldersUpToCheckout(root).some((folder) => installedDependencies(folder).length > 0) ? undefined : setup;
}

/** Those of the workspace that its worktree lacks. */
export function missingDependencies(workspace: string, worktree: string, folders: readonly string[] = []): string[] {
  return installedDependencies(workspace, folders).filter((path) => !existsSync(join(worktree, path)));
}

export function describeLack(
  workspace: string,
  worktree: string,
  missing: readonly string[],
): { message: string; advice: string } {
  const command = setupCommandFor(workspace);
  const setting = command ? `\`worktree: { setup: ${JSON.stringify(command)} }\`` : "`worktree.setup`";
  return {
    message: `The worktree lacks ${missing.join(" and ")}, which the project has.`,
    advice: `Install the dependencies in ${worktree}, and for later runs put ${setting} in .dogged/config.yaml.`,
  };
}
