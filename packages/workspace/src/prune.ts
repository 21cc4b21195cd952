import { rmSync } from "node:fs";
import { join } from "node:path";
import { statOf } from "./files.js";
import { privateGit } from "./git.js";
import { readLine } from "./git-directory.js";
import { namesIn, repack, STORE_GIT } from "./repack.js";
import { explained } from "./snapshots.js";
import { writeNote } from "./store.js";
import { isTreeId } from "./trees.js";

export interface PruneOptions {
  /** The snapshots to keep. Whatever is not the id of a tree in the store is passed over. */
  readonly keep: Iterable<string>;
  /** What a restore or a merge overwrote is kept unless that was before this time, in milliseconds since the epoch. */
  readonly overwrittenBefore: number;
}

/**
 * Deletes every object that no kept snapshot and no worktree needs, and packs the rest. A crash loses nothing that is kept.
 * Nothing else may use the store meanwhile, and `Snapshots` opened earlier must not be used afterwards.
 */
export function pruneStore(store: string, { keep, overwrittenBefore }: PruneOptions): Promise<void> {
  return explained(store, async () => {
    if (!statOf(join(store, "HEAD"))) return;
    const namesAt = (folder: string): string[] => namesIn(join(store, folder));
    const remove = (...path: string[]): void => rmSync(join(store, ...path), { recursive: true, force: true });
    const checkouts = namesAt("checkouts").map((name) => readLine(join(store, "checkouts", name)) ?? "");
    const candidates = [...new Set([...keep, ...checkouts])].filter(isTreeId);
    const input = candidates.map((id) => `${id}\n`).join("");
    const { output } = await privateGit(store, [...STORE_GIT, "cat-file", "--batch-check"], { input });
    const trees = new Set([...output.toString().matchAll(/^(\w+) tree /gm)].map(([, id = ""]) => id));

    // A stat cache vouches for objects, so it goes before they do.
    remove("stat-cache");
    for (const name of namesAt("refs/overwritten")) {
      const at = statOf(join(store, "refs/overwritten", name))?.mtimeMs ?? Infinity;
      if (at < overwrittenBefore) remove("refs/overwritten", name);
    }
    for (const folder of ["conflicts", "merged"])
      for (const name of namesAt(folder)) if (!trees.has(name)) remove(folder, name);
    // These notes do not say which merge they are about.
    if (trees.size === 0) remove("merged-files");
    const listing = [...trees].map((id) => `040000 tree ${id}\t${id}\n`).join("");
    const kept = await privateGit(store, [...STORE_GIT, "mktree"], { input: listing });
    await writeNote(store, "refs/kept", kept.output.toString());
    await repack(store, "referenced");
    // What a writer that was killed left half made: git's temporary files, and packs with no index.
    const packs = namesAt("objects/pack");
    for (const name of packs) if (!packs.includes(name.replace(/(\.\w+)?$/, ".idx"))) remove("objects/pack", name);
    for (const name of namesAt("objects"))
      if (name.length === 2 && namesAt(`objects/${name}`).length === 0) remove("objects", name);
  });
}
