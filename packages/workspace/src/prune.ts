import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { ifPresent } from "@dogged/system";
import { statOf } from "./files.js";
import { privateGit } from "./git.js";
import { readLine } from "./git-directory.js";
import { explained } from "./snapshots.js";
import { writeNote } from "./store.js";
import { isTreeId } from "./trees.js";

export interface PruneOptions {
  /** The snapshots to keep. Whatever is not the id of a tree in the store is passed over. */
  readonly keep: Iterable<string>;
  /** What a restore or a merge overwrote is kept unless that was before this time, in milliseconds since the epoch. */
  readonly overwrittenBefore: number;
}

const GIT = ["--git-dir=.", "-c", "core.fsync=all"];

/**
 * Deletes every object that no kept snapshot and no worktree needs. A crash in the middle loses nothing that is kept.
 * Nothing else may use the store meanwhile, and `Snapshots` opened earlier must not be used afterwards.
 */
export function pruneStore(store: string, { keep, overwrittenBefore }: PruneOptions): Promise<void> {
  return explained(store, async () => {
    if (!statOf(join(store, "HEAD"))) return;
    const namesIn = (folder: string): string[] => ifPresent(() => readdirSync(join(store, folder))) ?? [];
    const remove = (...path: string[]): void => rmSync(join(store, ...path), { recursive: true, force: true });
    const checkouts = namesIn("checkouts").map((name) => readLine(join(store, "checkouts", name)) ?? "");
    const candidates = [...new Set([...keep, ...checkouts])].filter(isTreeId);
    const input = candidates.map((id) => `${id}\n`).join("");
    const { output } = await privateGit(store, [...GIT, "cat-file", "--batch-check"], { input });
    const trees = new Set([...output.toString().matchAll(/^(\w+) tree /gm)].map(([, id = ""]) => id));

    // A stat cache vouches for objects, so it goes before they do.
    remove("stat-cache");
    for (const name of namesIn("refs/overwritten")) {
      const at = statOf(join(store, "refs/overwritten", name))?.mtimeMs ?? Infinity;
      if (at < overwrittenBefore) remove("refs/overwritten", name);
    }
    for (const name of namesIn("conflicts")) if (!trees.has(name)) remove("conflicts", name);
    const listing = [...trees].map((id) => `040000 tree ${id}\t${id}\n`).join("");
    const kept = await privateGit(store, [...GIT, "mktree"], { input: listing });
    await writeNote(store, "refs/kept", kept.output.toString());
    // Without deltas, so that objects can still be read with no process.
    await privateGit(store, [...GIT, "repack", "-a", "-d", "-n", "-q", "--window=0", "--no-write-bitmap-index"]);
    await privateGit(store, [...GIT, "prune", "--expire=now"]);
  });
}
