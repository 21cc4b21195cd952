import { readdirSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { ifPresent } from "@dogged/system";
import { statOf, syncPath } from "./files.js";
import { privateGit } from "./git.js";
import { explained } from "./snapshots.js";

/** How the names of packs with deltas begin. */
const PREFIX = "deltas";
export const STORE_GIT: readonly string[] = ["--git-dir=.", "-c", "core.fsync=all"];
// The limits keep git's memory near a gigabyte, and a read within 20 steps.
const PACK_OBJECTS = "pack-objects -q --non-empty --delta-base-offset --depth=20 --window-memory=256m --threads=2";

export const namesIn = (folder: string): string[] => ifPresent(() => readdirSync(folder)) ?? [];

/** The loose objects and the whole packs. An index comes before its pack, which is the order to delete them in. */
function objectFiles(store: string): string[] {
  const objects = join(store, "objects");
  const loose = namesIn(objects)
    .filter((folder) => /^[0-9a-f]{2}$/.test(folder))
    .flatMap((folder) => namesIn(join(objects, folder)).map((name) => join(objects, folder, name)))
    .filter((path) => /^[0-9a-f]{38}$/.test(basename(path)));
  const packs = namesIn(join(objects, "pack")).flatMap((name) => /^(\w+-\w+)\.idx$/.exec(name)?.[1] ?? []);
  return [...loose, ...packs.flatMap((name) => ["idx", "pack", "rev"].map((end) => `${objects}/pack/${name}.${end}`))];
}

/**
 * Replaces the store's objects by one pack with deltas, which holds `all` of them or those that a ref leads to. Git only
 * adds the pack, so one that outlives this process deletes nothing. What arrives meanwhile stays as it is.
 */
export async function repack(store: string, which: "all" | "referenced"): Promise<void> {
  const replaced = objectFiles(store);
  const listAll = [...STORE_GIT, "cat-file", "--batch-all-objects", "--batch-check=%(objectname)"];
  const input = which === "all" ? (await privateGit(store, listAll)).output : "";
  const args = [...PACK_OBJECTS.split(" "), ...(which === "all" ? [] : ["--all"]), `objects/pack/${PREFIX}`];
  const { output } = await privateGit(store, [...STORE_GIT, ...args], { input });
  const made = output.toString().split("\n").filter(Boolean);
  await syncPath(join(store, "objects", "pack"));
  const isNew = (path: string): boolean => made.some((hash) => basename(path).startsWith(`${PREFIX}-${hash}.`));
  for (const path of replaced) if (!isNew(path)) rmSync(path, { force: true });
}

/** Stores similar objects as deltas, and loses none. Others may use the store meanwhile, but not pack or prune it. */
export function packStore(store: string): Promise<void> {
  return explained(store, async () => {
    if (statOf(join(store, "HEAD"))) await repack(store, "all");
  });
}

/** The bytes that a store's objects take, and how many of them were added since it was last packed or pruned. */
export function storeSize(store: string): { bytes: number; unpackedBytes: number } {
  const size = { bytes: 0, unpackedBytes: 0 };
  for (const path of objectFiles(store)) {
    const bytes = statOf(path)?.size ?? 0;
    size.bytes += bytes;
    if (!basename(path).startsWith(PREFIX)) size.unpackedBytes += bytes;
  }
  return size;
}
