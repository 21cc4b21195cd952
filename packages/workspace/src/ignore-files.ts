import { join } from "node:path";
import { ifReadable } from "@dogged/system";
import { statOf } from "./files.js";
import { gitDirectoryOf } from "./git-directory.js";
import { parsePatterns, readPatterns } from "./ignore-patterns.js";
import { LINK } from "./modes.js";
import { childOf, locate, parentsOf, type RawPath } from "./names.js";
import type { Objects } from "./objects.js";
import { finderIn } from "./trees.js";

export const IGNORE_FILE = ".gitignore";

/** What the files of a root say about ignoring, at one time. */
export interface IgnoreFiles {
  patternsIn(folder: RawPath): readonly string[];
  /** The `info/exclude` of the repository whose top level this is. */
  excludesOf(folder: RawPath): readonly string[];
  /** Whether the folder is a linked worktree of a repository around it. */
  isCheckout(folder: RawPath): boolean;
}

export function ignoreFilesOnDisk(root: string): IgnoreFiles {
  const gitOf = (folder: RawPath): ReturnType<typeof gitDirectoryOf> => ifReadable(() => gitDirectoryOf(root, folder));
  return {
    patternsIn(folder): string[] {
      const file = locate(root, childOf(folder, IGNORE_FILE));
      return ifReadable(() => (statOf(file)?.isFile() ? readPatterns(file) : [])) ?? [];
    },
    excludesOf(folder): string[] {
      const git = gitOf(folder);
      return (git && ifReadable(() => readPatterns(join(git.common, "info", "exclude")))) ?? [];
    },
    isCheckout(folder): boolean {
      const git = gitOf(folder);
      if (!git || git.own === git.common) return false;
      return ["", ...parentsOf(folder)].some((outer) => gitOf(outer)?.common === git.common);
    },
  };
}

/** The ignore files that a snapshot holds, as far as they bear on `paths`. */
export async function ignoreFilesIn(objects: Objects, tree: string, paths: readonly RawPath[]): Promise<IgnoreFiles> {
  const find = finderIn(objects, tree);
  const patterns = new Map<RawPath, string[]>();
  for (const folder of new Set(["", ...paths.flatMap(parentsOf)])) {
    const entry = await find(childOf(folder, IGNORE_FILE));
    if (entry && entry.mode !== LINK && objects.has(entry.id))
      patterns.set(folder, parsePatterns(await objects.read("blob", entry.id)));
  }
  return { patternsIn: (folder) => patterns.get(folder) ?? [], excludesOf: () => [], isCheckout: () => false };
}
