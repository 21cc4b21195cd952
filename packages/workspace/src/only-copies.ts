import { existsSync } from "node:fs";
import { join } from "node:path";
import { writeDurably } from "@dogged/system";
import { z } from "zod";
import { gitDirectoryOf, readLine } from "./git-directory.js";
import { contentIdAt, ignoredWork } from "./ignored-files.js";
import { isInsideGit, toRaw, toText } from "./names.js";
import type { Snapshot } from "./scanner.js";
import type { Snapshots } from "./snapshots.js";

/** In a worktree's own git directory, so that it moves and goes with the worktree. */
const GIVEN_FILE = "dogged-given";
const givenSchema = z.array(z.tuple([z.string(), z.string()]));

function givenFileOf(root: string): string | undefined {
  const git = gitDirectoryOf(root);
  return git && join(git.own, GIVEN_FILE);
}

/** Says that the ignored files that a worktree has now were copied or set up, so that they may go with it. */
export async function noteGivenFiles({ root, rules }: Snapshots): Promise<void> {
  const [file, work] = [givenFileOf(root), await ignoredWork(root, rules)];
  if (file && work.size > 0) await writeDurably(file, JSON.stringify([...work]));
}

/** What a worktree holds that is in no snapshot, and that `source` does not have too. */
export async function onlyCopies(
  source: string,
  worktree: Snapshots,
  { tree, skipped, changed }: Snapshot & { readonly changed: readonly string[] },
): Promise<string[]> {
  const { root, rules } = worktree;
  const file = givenFileOf(root);
  const given = new Map(givenSchema.parse(JSON.parse((file && readLine(file)) ?? "[]")));
  const held = new Set(await worktree.list(tree));
  const isElsewhere = async (path: string, id?: string): Promise<boolean> =>
    (id ?? (await contentIdAt(root, toRaw(path)))) === (await contentIdAt(source, toRaw(path)));
  const only = new Set<string>();
  for (const { path, reason } of skipped) {
    if (reason === "nested-repository") {
      if (existsSync(join(root, path, isInsideGit(path) ? "" : ".git"))) only.add(path);
    } else if (reason === "oversized") {
      const isAsGiven = held.has(path) && !changed.includes(path);
      if (!isAsGiven && !(await isElsewhere(path))) only.add(path);
    } else if (reason === "unreadable") only.add(path);
  }
  const repositories = [...only];
  for (const [raw, id] of await ignoredWork(root, rules)) {
    const path = toText(raw);
    const isNamed = held.has(path) || repositories.some((folder) => path.startsWith(`${folder}/`));
    if (!isNamed && given.get(raw) !== id && !(await isElsewhere(path, id))) only.add(path);
  }
  return [...only].sort();
}
