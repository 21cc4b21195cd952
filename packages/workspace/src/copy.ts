import { mkdirSync } from "node:fs";
import { checkOut } from "./checkout.js";
import { contextOf, explained, type Snapshots } from "./snapshots.js";
import { parseTree } from "./trees.js";
import { cloneRepository } from "./worktree-git.js";

/**
 * Writes `tree` into a new folder that may simply be deleted. Where the source is a repository, the copy is a clone of
 * it, so git works there and the source does not hear of it.
 */
export function copyTree(source: Snapshots, tree: string, directory: string): Promise<void> {
  return explained(directory, async () => {
    mkdirSync(directory, { recursive: true, mode: 0o700 });
    await cloneRepository(source.root, directory, ["--shared"]);
    await checkOut(contextOf(source), parseTree(tree), directory);
  });
}
