// What a confined process may change of the git repository that its workspace belongs to.
import { readdirSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import type { Environment } from "@dogged/core";
import { ignoring } from "@dogged/errors";
import { runGit } from "@dogged/workspace";
import type { Guard } from "./job.js";
import { entryAt, holds, realPath, textAt, unique } from "./paths.js";

/** Real paths: the top folder of a checkout, its git directory, and the one that it shares with other worktrees. */
export type Checkout = Readonly<Record<"top" | "own" | "common", string>>;

export interface Repository {
  /** Absent outside git. */
  readonly checkout: Checkout | undefined;
  /** What a commit writes to, where that lies outside the workspace. */
  readonly write: readonly string[];
  /** Whatever makes git run a program. */
  readonly guards: readonly Guard[];
  readonly configFiles: readonly string[];
}

/** Nothing where git has no answer, as outside a repository. The guards that need no answer still stand. */
async function git(cwd: string, env: Environment, ...args: string[]): Promise<string> {
  const result = await runGit(cwd, args, env, { seesHooks: true }).catch(ignoring("git-failed", "git-unavailable"));
  return result?.output.toString() ?? "";
}

const file = (path: string): Guard => ({ path, isFolder: false });
const folder = (path: string): Guard => ({ path, isFolder: true });

/** The repositories of submodules, whose names may have slashes. */
function modulesIn(path: string): string[] {
  if (!entryAt(path)?.isDirectory()) return [];
  if (entryAt(join(path, "HEAD"))) return [path, ...modulesIn(join(path, "modules"))];
  return readdirSync(path).flatMap((name) => modulesIn(join(path, name)));
}

/** `commondir` would lead git to another config. */
function guardsOf(gitDirectory: string): Guard[] {
  const files = ["config", "config.worktree", "commondir", "gitdir"].map((name) => file(join(gitDirectory, name)));
  return [folder(join(gitDirectory, "hooks")), ...files];
}

/** A `.git` file is the workspace's to write at times, so only a repository that names the workspace in return is believed. */
function writableOf(workspace: string, own: string, common: string): string[] {
  const isLinked = dirname(own) === join(common, "worktrees");
  const top = isLinked ? dirname(resolve(own, textAt(join(own, "gitdir")).trim())) : dirname(own);
  if (!holds(realPath(top), workspace) || (!isLinked && own !== join(top, ".git"))) return [];
  return isLinked ? [own, ...["objects", "refs", "logs", "reftable", "lfs"].map((name) => join(common, name))] : [own];
}

export async function repositoryOf(workspace: string, env: Environment): Promise<Repository> {
  const [places, settings] = await Promise.all([
    git(workspace, env, "rev-parse", "--git-dir", "--git-common-dir", "--git-path", "hooks", "--show-cdup"),
    git(workspace, env, "config", "--list", "--show-origin", "--name-only", "--null"),
  ]);
  const [own, common, hooks, top = workspace] = places
    .split("\n")
    .slice(0, -1)
    .map((path) => resolve(workspace, path));
  const origins = settings.split("\0").flatMap((part) => (part.startsWith("file:") ? resolve(top, part.slice(5)) : []));
  const configFiles = unique(origins);
  const dotGit = join(workspace, ".git");
  const directories = unique(
    [own, common, dotGit].flatMap((path) => (path && entryAt(path)?.isDirectory() ? realPath(path) : [])),
  );
  const present = [
    ...(entryAt(dotGit)?.isDirectory() ? [join(dotGit, "worktrees")] : [dotGit]),
    // Husky's hooks lie one folder above those that git runs.
    join(workspace, ".husky"),
  ].filter(entryAt);
  // A worktree of Dogged's is on no branch, and has no business with the user's.
  const isDetached = own && own !== common && !textAt(join(own, "HEAD")).startsWith("ref:");
  const branches = common && isDetached ? [join(realPath(common), "refs", "heads")].filter(entryAt) : [];
  const checkout = own && common ? { top: realPath(top), own: realPath(own), common: realPath(common) } : undefined;
  return {
    checkout,
    write: checkout ? writableOf(workspace, checkout.own, checkout.common) : [],
    guards: [
      ...directories.flatMap((path) => [path, ...modulesIn(join(path, "modules"))]).flatMap(guardsOf),
      ...[...configFiles, ...present, ...branches].map(file),
      ...(hooks ? [folder(hooks)] : []),
    ],
    configFiles,
  };
}
