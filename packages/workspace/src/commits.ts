// From a worktree's snapshots to commits of its repository.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { DoggedError } from "@dogged/errors";
import { pathSet } from "@dogged/path-set";
import { statOf } from "./files.js";
import { MAY_SAY_NO, recordsOf } from "./git.js";
import { gitDirectoryOf } from "./git-directory.js";
import { isInsideGit, locate, parentsOf, type RawPath, toRaw, toText } from "./names.js";
import type { Checkout } from "./repository.js";
import { nestedRepositories } from "./rules.js";
import type { Snapshots } from "./snapshots.js";

/** A commit, and the snapshot that stands for it in a worktree: its files, with whatever set-up has added. */
export interface StartingPoint {
  readonly commit: string;
  readonly tree: string;
  /** From `unseenChanges`. */
  readonly unseen?: string | undefined;
}

const asInput = (paths: readonly RawPath[]): Buffer => Buffer.from(paths.map((path) => `${path}\0`).join(""), "latin1");

/** Files that snapshots hold only because they were asked to, such as a protected `.env`, stay out of commits. */
async function onlyIncluded(worktree: Checkout, { rules }: Snapshots, paths: readonly RawPath[]): Promise<RawPath[]> {
  const included = pathSet(rules.include);
  const candidates = paths.filter((path) => included.has(toText(path)));
  if (candidates.length === 0) return [];
  const options = { input: asInput(candidates), ...MAY_SAY_NO };
  return recordsOf(await worktree.run(["check-ignore", "-z", "--stdin"], options));
}

/** The files in the index that no snapshot holds, as they were ignored where the rules were made. */
async function unwatchedFiles(worktree: Checkout, snapshots: Snapshots, tree: string): Promise<RawPath[]> {
  // Asking the rules reads the ignore files anew, which is too slow for each file of a project.
  const held = new Set((await snapshots.list(tree)).map(toRaw));
  const isFile = (path: RawPath): boolean => statOf(locate(worktree.root, path))?.isFile() === true;
  return recordsOf(await worktree.run(["ls-files", "-z"])).filter(
    (path) => !held.has(path) && !snapshots.covers(toText(path)) && isFile(path),
  );
}

/**
 * After a merge into the index: a git tree of the starting commit with those merged changes that the snapshot `tree`
 * does not show, such as a submodule's new commit. `undefined` if there are none.
 */
export async function unseenChanges(
  worktree: Checkout,
  snapshots: Snapshots,
  start: StartingPoint,
  tree: string,
): Promise<string | undefined> {
  const seen = new Set((await snapshots.diff(start.tree, tree)).map(({ path }) => toRaw(path)));
  const merged = await worktree.text(["write-tree"]);
  const compare = ["diff-tree", "-r", "-z", "--no-renames", "--ignore-submodules=none", start.commit, merged];
  const entries = recordsOf(await worktree.run(compare)).flatMap((path, at, records) => {
    const [, mode, , object] = records[at - 1]?.split(" ") ?? [];
    return at % 2 === 0 || seen.has(path) ? [] : [`${mode} ${object}\t${path}`];
  });
  if (entries.length === 0) return undefined;
  await worktree.run(["read-tree", "--no-recurse-submodules", start.commit]);
  await worktree.run(["update-index", "-z", "--index-info"], { input: asInput(entries) });
  const unseen = await worktree.text(["write-tree"]);
  await worktree.run(["read-tree", "--no-recurse-submodules", merged]);
  return unseen;
}

/**
 * Removes the locks that a killed git has left in a linked worktree, where nothing else may be at work. Throws
 * `not-a-worktree` if its link is gone, as git would then work on whatever repository lies around it.
 */
export function takeOverWorktree({ root }: Checkout): void {
  const git = gitDirectoryOf(root);
  if (!git || git.own === git.common) {
    throw new DoggedError("not-a-worktree", `${root} is no longer linked to the project's repository.`, {
      hint: "Remove any .git folder in it, and run `git worktree repair` in the project.",
    });
  }
  for (const lock of ["index.lock", "HEAD.lock"]) rmSync(join(git.own, lock), { force: true });
}

/**
 * Makes the index hold the starting commit with the changes from its snapshot to `tree`, and gives that as a git tree.
 * The files must be those of `tree`. Whatever the index held before plays no part. Throws `nested-repository`.
 */
export async function stageChanges(
  worktree: Checkout,
  snapshots: Snapshots,
  start: StartingPoint,
  tree: string,
): Promise<string> {
  takeOverWorktree(worktree);
  const changes = await snapshots.diff(start.tree, tree);
  const nested = new Set(nestedRepositories(snapshots.rules).map(toRaw));
  const changed = changes.map(({ path }) => toRaw(path)).filter((path) => !isInsideGit(path));
  const inner = changed.flatMap(parentsOf).find((folder) => nested.has(folder));
  if (inner !== undefined) {
    const message = `The work changes files in ${toText(inner)}, a repository of its own, which no commit here can hold.`;
    throw new DoggedError("nested-repository", message, { hint: `Commit those yourself, in ${worktree.root}.` });
  }
  await worktree.run(["read-tree", "--no-recurse-submodules", start.unseen ?? start.commit]);
  const leftOut = new Set(await onlyIncluded(worktree, snapshots, changed));
  const deleted = new Set(changes.flatMap(({ path, kind }) => (kind === "deleted" ? [toRaw(path)] : [])));
  const update = async (flags: string[], paths: readonly RawPath[]): Promise<unknown> =>
    paths.length > 0 && worktree.run(["update-index", ...flags, "-z", "--stdin"], { input: asInput(paths) });
  await update(
    ["--force-remove"],
    changed.filter((path) => deleted.has(path)),
  );
  await update(
    ["--add", "--replace"],
    [
      ...changed.filter((path) => !deleted.has(path) && !leftOut.has(path)),
      ...(await unwatchedFiles(worktree, snapshots, tree)),
    ],
  );
  return worktree.text(["write-tree"]);
}

export interface NewCommit {
  /** A git tree, or an expression for one. */
  readonly tree: string;
  readonly parents: readonly string[];
  readonly message: string;
}

function commitArgs({ tree, parents }: NewCommit, sign: boolean): string[] {
  return ["commit-tree", sign ? "-S" : "--no-gpg-sign", ...parents.flatMap((parent) => ["-p", parent]), tree];
}

/** Makes a commit under the user's name, signed if their settings say so. It moves no branch. */
export async function makeCommit(checkout: Checkout, commit: NewCommit): Promise<string> {
  const sign = (await checkout.ask(["config", "--type=bool", "commit.gpgSign"])) === "true";
  return checkout.text(commitArgs(commit, sign), { input: commit.message });
}

export const INTERIM_SUBJECT = "Work that has not landed yet";

/** A commit that only carries work from one place to another, and that no branch gets. */
export function makeInterimCommit(checkout: Checkout, tree: string, parents: readonly string[]): Promise<string> {
  const commit = { tree, parents, message: `${INTERIM_SUBJECT}\n` };
  return checkout.text(commitArgs(commit, false), { input: commit.message });
}

/** Points HEAD at a commit, and leaves the files, the index and any branch that it was on as they are. */
export async function detachAt(worktree: Checkout, commit: string): Promise<void> {
  await worktree.run(["update-ref", "--no-deref", "-m", "dogged", "HEAD", commit]);
}
