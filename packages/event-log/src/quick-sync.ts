import { closeSync, fdatasyncSync, openSync } from "node:fs";
import { type Disk, type DiskFile, systemDisk, undoOnFailure } from "@dogged/system";

const QUICK_MS = 2;
// A writer starts out assuming a slow disk, so that one which appends a few events never blocks.
const ASSUMED_MS = 5;
const WEIGHT_OF_LATEST = 1 / 8;

/**
 * On a fast disk, the trip through the thread pool adds half as much again to a sync. So syncs block while their moving
 * average is short. One real stall sends them back to the pool; a hiccup of the scheduler does not.
 */
export function adaptiveSync(pooled: () => Promise<void>, inline: () => void, now: () => number): () => Promise<void> {
  let averageMs = ASSUMED_MS;
  return async () => {
    const start = now();
    if (averageMs < QUICK_MS) inline();
    else await pooled();
    averageMs += (now() - start - averageMs) * WEIGHT_OF_LATEST;
  };
}

export async function openForAppending(disk: Disk, path: string): Promise<DiskFile> {
  const file = await disk.open(path, "append");
  if (disk !== systemDisk) return file;
  const fd = await undoOnFailure(() => openSync(path, "r"), file.close);
  return {
    ...file,
    sync: adaptiveSync(
      file.sync,
      () => fdatasyncSync(fd),
      () => performance.now(),
    ),
    close: () => file.close().finally(() => closeSync(fd)),
  };
}
