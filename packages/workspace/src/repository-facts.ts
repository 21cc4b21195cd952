// What tells whether two folders hold the same repository. Nothing here starts a process.

import { readdirSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { ifPresent } from "@dogged/system";
import { gitDirectoryOf, readLine } from "./git-directory.js";
import { keyOf } from "./store.js";

/** Digests that a copy of the repository at `root`, or another clone of its remote, has too. Empty outside git. */
export function repositoryMarks(root: string): string[] {
  const common = gitDirectoryOf(root)?.common;
  if (common === undefined) return [];
  const urls = [...(readLine(join(common, "config")) ?? "").matchAll(/^\[remote .*\n\s*url = (.+)$/gm)];
  const firstEntry = readLine(join(common, "logs", "HEAD"))?.split("\n", 1) ?? [];
  return [...urls.map(([, url]) => url), ...firstEntry].filter(Boolean).map((fact) => keyOf(fact));
}

/** The repository's record of each linked worktree, and where that takes the worktree to be. */
export function worktreeRecords(root: string): { record: string; directory: string }[] {
  const common = gitDirectoryOf(root)?.common;
  if (common === undefined) return [];
  return (ifPresent(() => readdirSync(join(common, "worktrees"))) ?? []).flatMap((name) => {
    const record = join(common, "worktrees", name);
    const dotGit = readLine(join(record, "gitdir"));
    return dotGit ? [{ record, directory: dirname(resolve(record, dotGit)) }] : [];
  });
}

/** Where the repository at `root` takes its linked worktrees to be. */
export const linkedWorktrees = (root: string): string[] => worktreeRecords(root).map(({ directory }) => directory);
