// What tells whether two folders hold the same repository. Nothing here starts a process.
import { readdirSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { ifPresent } from "./files.js";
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

/** Where the repository at `root` takes its linked worktrees to be. */
export function linkedWorktrees(root: string): string[] {
  const common = gitDirectoryOf(root)?.common;
  if (common === undefined) return [];
  const records = join(common, "worktrees");
  return (ifPresent(() => readdirSync(records)) ?? []).flatMap((name) => {
    const dotGit = readLine(join(records, name, "gitdir"));
    return dotGit ? [dirname(resolve(records, name, dotGit))] : [];
  });
}
