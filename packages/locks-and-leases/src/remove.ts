import { rmdirSync } from "node:fs";
import { join } from "node:path";
import { ifPresent, systemClock, systemDisk, tryParseJson, unlessMissing } from "@dogged/system";
import { pathOf } from "./baton.js";
import { type Baton, isDirectoryName, parseBaton, REMOVED } from "./names.js";
import { readBaton, recordSchema } from "./read.js";
import type { Holder, KeyFolder, LeasesOptions } from "./types.js";

/** Says whether a lease that is free, or whose `holder` is dead, will not be needed again. */
export type IsSpent = (key: string, holder: Holder | undefined) => boolean | Promise<boolean>;

/** A baton keeps its last holder's record. One that was never held has none. */
async function keyIn(folder: KeyFolder, baton: Baton): Promise<string | undefined> {
  const path = pathOf(folder, baton);
  for (const name of (await unlessMissing(folder.disk.list(path))) ?? []) {
    const bytes = await unlessMissing(folder.disk.readFile(join(path, name)));
    const { data } = recordSchema.safeParse(tryParseJson(new TextDecoder().decode(bytes)));
    if (data) return data.key;
  }
  return undefined;
}

/** The key's directory goes only if it is still empty, as the key may have been taken anew. */
async function finishRemoval({ path, disk }: KeyFolder): Promise<void> {
  ifPresent(() => rmdirSync(path), "ENOTEMPTY", "EEXIST");
  await disk.remove(path + REMOVED);
}

async function removeIfSpent(folder: KeyFolder, isSpent: IsSpent): Promise<void> {
  const { baton, holder } = (await readBaton(folder)) ?? {};
  if (!baton || (holder && holder.state !== "dead")) return;
  const key = await keyIn(folder, baton);
  if (key !== undefined && !(await isSpent(key, holder))) return;
  // A file manager's own files would keep the directory there, with no baton.
  for (const name of (await unlessMissing(folder.disk.list(folder.path))) ?? [])
    if (!parseBaton(name)) await folder.disk.remove(join(folder.path, name));
  // Like a takeover, this fails if the baton has moved on since it was judged.
  await unlessMissing(folder.disk.rename(pathOf(folder, baton), folder.path + REMOVED));
  await finishRemoval(folder);
}

/**
 * Deletes the spent leases in `directory`, whose epochs then start again. Others may acquire meanwhile: a lease that
 * they win stays. Throws `lease-corrupt`.
 */
export async function removeLeases(directory: string, isSpent: IsSpent, options: LeasesOptions = {}): Promise<void> {
  const { clock = systemClock, disk = systemDisk } = options;
  const folderOf = (name: string): KeyFolder => ({ key: name, path: join(directory, name), clock, disk });
  const names = (await unlessMissing(disk.list(directory))) ?? [];
  for (const name of names) if (name.endsWith(REMOVED)) await finishRemoval(folderOf(name.slice(0, -REMOVED.length)));
  for (const name of names.filter(isDirectoryName)) await removeIfSpent(folderOf(name), isSpent);
}
