import { existsSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import { hasCode } from "@dogged/errors";
import { makeDirectory, renamePatiently, systemDisk, unlessMissing, writeAndClose } from "@dogged/system";
import { type Baton, findRecord, freeBaton, isLeftover, newToken, recordName } from "./names.js";
import type { LeaseRecord } from "./read.js";
import type { KeyFolder } from "./types.js";

// Not `join`, which would normalise the whole path for every fenced write.
export const pathOf = (folder: KeyFolder, baton: Baton): string => folder.path + sep + baton.name;

export async function exists(folder: KeyFolder, baton: Baton): Promise<boolean> {
  const path = pathOf(folder, baton);
  // Each fenced write asks, and `existsSync` answers in half the time. It says no to any error, so a no is asked again.
  return (folder.disk === systemDisk && existsSync(path)) || (await folder.disk.stat(path)) !== undefined;
}

/** Makes a key's directory with its first baton already inside, so that there can never be a second one. */
export async function createKeyFolder(folder: KeyFolder): Promise<void> {
  const { disk } = folder;
  await makeDirectory(dirname(folder.path), folder);
  const staged = join(dirname(folder.path), `.${newToken()}.tmp`);
  try {
    await disk.mkdir(staged);
    await disk.mkdir(join(staged, freeBaton(0).name));
    await disk.syncDirectory(staged);
    await renamePatiently(staged, folder.path, folder);
  } catch (error) {
    // A staged directory that stays behind is harmless, and must not hide why it is there.
    await Promise.allSettled([disk.remove(staged)]);
    if (!hasCode(error, "ENOTEMPTY", "EEXIST")) throw error;
  }
}

/** The compare-and-swap: `false` if the baton no longer has the name `from`. */
export async function swap(folder: KeyFolder, from: Baton, to: Baton): Promise<boolean> {
  const moved = renamePatiently(pathOf(folder, from), pathOf(folder, to), folder).then(() => true);
  return (await unlessMissing(moved)) ?? false;
}

/** Swaps with the new record already in the baton, so that no reader ever finds a holder without one. */
export async function pass(
  folder: KeyFolder,
  from: Baton,
  to: Baton,
  record: LeaseRecord,
  sync: boolean,
): Promise<boolean> {
  const { disk, clock } = folder;
  const file = await unlessMissing(disk.open(join(pathOf(folder, from), recordName(to, clock.now())), "create"));
  if (!file) return false;
  await writeAndClose(file, `${JSON.stringify(record)}\n`, sync);
  if (sync) await unlessMissing(disk.syncDirectory(pathOf(folder, from)));
  return swap(folder, from, to);
}

/**
 * Clears what earlier holders and beaten contenders left in the baton. This completes the fence: a deposed holder's
 * rename may have looked up its staged file just before the swap, and it cannot land once that file is gone.
 */
export async function sweep(folder: KeyFolder, baton: Baton): Promise<void> {
  const path = pathOf(folder, baton);
  for (const entry of (await unlessMissing(folder.disk.list(path))) ?? []) {
    if (isLeftover(baton, entry)) await folder.disk.remove(join(path, entry));
  }
}

/** Stamps the record with the time. Fails with `ENOENT` if the baton has moved on. */
export async function stamp(folder: KeyFolder, baton: Baton): Promise<void> {
  const path = pathOf(folder, baton);
  const record = findRecord(baton, await folder.disk.list(path));
  const name = recordName(baton, folder.clock.now());
  if (record && record.name !== name) await folder.disk.rename(join(path, record.name), join(path, name));
}
