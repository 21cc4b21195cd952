import { randomBytes } from "node:crypto";
import { basename, dirname, join } from "node:path";
import { hasCode } from "@dogged/errors";
import { type Clock, systemClock } from "./clock.js";
import type { Disk, DiskFile } from "./disk.js";
import { ignoring, undoOnFailure } from "./failures.js";
import { systemDisk } from "./system-disk.js";

export interface DurableOptions {
  readonly disk?: Disk | undefined;
  readonly clock?: Clock | undefined;
}

export interface WriteOptions extends DurableOptions {
  /** Fail with `EEXIST` instead of replacing a file that is there. */
  readonly exclusive?: boolean | undefined;
  /** Where the content is written before it gets its name; on the same file system. Default: beside the file. */
  readonly stagingDirectory?: string | undefined;
}

// A virus scanner or an indexer can hold a file for a moment, on Windows drives above all.
const RENAME_DELAYS_MS = [5, 10, 20, 40, 80, 160];

/** Renames, and tries again a few times while the system says that the file is in use. */
export async function renamePatiently(from: string, to: string, options: DurableOptions = {}): Promise<void> {
  const { disk = systemDisk, clock = systemClock } = options;
  for (const delay of RENAME_DELAYS_MS) {
    try {
      return await disk.rename(from, to);
    } catch (error) {
      if (!hasCode(error, "EPERM", "EACCES", "EBUSY")) throw error;
      await clock.sleep(delay);
    }
  }
  return disk.rename(from, to);
}

/** Makes a directory and its missing parents, with each new name synced. */
export async function makeDirectory(path: string, options: DurableOptions = {}): Promise<void> {
  const { disk = systemDisk } = options;
  if ((await disk.stat(path))?.kind === "directory") return;
  await makeDirectory(dirname(path), options);
  try {
    await disk.mkdir(path);
  } catch (error) {
    if (!hasCode(error, "EEXIST") || (await disk.stat(path))?.kind !== "directory") throw error;
  }
  await disk.syncDirectory(dirname(path));
}

/** Whoever made a directory may not have lived to sync its name. In a parent closed to us, it was not made by us. */
export async function syncName(directory: string, { disk = systemDisk }: DurableOptions = {}): Promise<void> {
  await disk.syncDirectory(dirname(directory)).catch(ignoring("EACCES"));
}

/** Writes to a file, syncs it unless told not to, and closes it whatever happens. */
export async function writeAndClose(file: DiskFile, data: string | Uint8Array, sync: boolean = true): Promise<void> {
  try {
    await file.write(typeof data === "string" ? Buffer.from(data) : data);
    if (sync) await file.sync();
  } finally {
    await file.close();
  }
}

/** Writes a file so that readers, and the disk after a power cut, hold either all of it or what was there before. */
export async function writeDurably(path: string, data: string | Uint8Array, options: WriteOptions = {}): Promise<void> {
  const { disk = systemDisk, stagingDirectory = dirname(path) } = options;
  const staged = join(stagingDirectory, `.${basename(path).slice(0, 48)}.${randomBytes(8).toString("hex")}.tmp`);
  const file = await disk.open(staged, "create");
  const publish = async (): Promise<void> => {
    await writeAndClose(file, data);
    if (options.exclusive) await disk.link(staged, path);
    else await renamePatiently(staged, path, options);
  };
  await undoOnFailure(publish, () => disk.remove(staged));
  if (options.exclusive) await disk.remove(staged);
  await disk.syncDirectory(dirname(path));
}
