import { realpathSync, statSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { DoggedError } from "@dogged/errors";
import { ifPresent } from "@dogged/system";
import { statOf } from "./files.js";
import { type GitDirectory, gitDirectoryOf, readLine } from "./git-directory.js";
import { extendChain, isIgnored, readPatterns } from "./ignore-patterns.js";
import { childOf, locate, parentOf, parentsOf, toRaw } from "./names.js";

export interface Workspace {
  /** A real path: the top level of the git checkout, or else the directory itself. */
  readonly root: string;
  readonly git: boolean;
  /** The main checkout if `root` is a linked worktree, otherwise `root`. */
  readonly mainRoot: string;
}

/** In the git directory of a worktree that has no repository to link to: names the workspace it was made from. */
export const MAIN_ROOT_FILE = "dogged-main-root";

export function realFolder(directory: string): string {
  const real = ifPresent(() => realpathSync.native(directory));
  if (real !== undefined && statSync(real).isDirectory()) return real;
  throw new DoggedError("workspace-missing", `${directory} is not a directory.`, {
    hint: "Check the path, or create the directory.",
  });
}

function mainRootOf(root: string, { own, common }: GitDirectory): string {
  if (own === common) return readLine(join(own, MAIN_ROOT_FILE)) ?? root;
  const shared = realpathSync.native(common);
  if (basename(shared) === ".git") return dirname(shared);
  // A submodule's repository names its checkout. A bare one has none, and stands for the project itself.
  const checkout = /^\s*worktree = (.+)$/m.exec(readLine(join(shared, "config")) ?? "")?.[1];
  return (checkout && ifPresent(() => realpathSync.native(resolve(shared, checkout)))) || shared;
}

function ignores(root: string, { common }: GitDirectory, directory: string): boolean {
  if (directory === root) return false;
  const path = toRaw(relative(root, directory));
  let chain = extendChain(undefined, "", readPatterns(join(common, "info", "exclude")), false);
  return [...parentsOf(path), path].some((folder) => {
    const file = locate(root, childOf(parentOf(folder), ".gitignore"));
    if (statOf(file)?.isFile()) chain = extendChain(chain, parentOf(folder), readPatterns(file), false);
    return isIgnored(chain, folder, true);
  });
}

/**
 * The workspace that holds `directory`. Starts no process.
 * A directory that the repository around it ignores is no part of that repository, and is a workspace of its own.
 */
export async function findWorkspace(directory: string): Promise<Workspace> {
  const start = realFolder(directory);
  for (let root = start; ; root = dirname(root)) {
    const git = gitDirectoryOf(root);
    if (git && !ignores(root, git, start)) return { root, git: true, mainRoot: mainRootOf(root, git) };
    if (git || root === dirname(root)) return { root: start, git: false, mainRoot: start };
  }
}
