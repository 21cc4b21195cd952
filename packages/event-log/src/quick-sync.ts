import { closeSync, fdatasyncSync, openSync } from "node:fs";
import { type Disk, type DiskFile, systemDisk } from "@dogged/system";

const QUICK_MS = 1;
const QUICK_SYNCS_BEFORE_INLINE = 8;

/**
 * On a fast disk, the trip through the thread pool adds half as much again to a sync. So after a run of quick syncs the
 * next ones block instead, and the first slow one sends them back to the pool.
 */
export function adaptiveSync(pooled: () => Promise<void>, inline: () => void, now: () => number): () => Promise<void> {
  let quickInARow = 0;
  return async () => {
    const start = now();
    if (quickInARow >= QUICK_SYNCS_BEFORE_INLINE) inline();
    else await pooled();
    quickInARow = now() - start < QUICK_MS ? quickInARow + 1 : 0;
  };
}

export async function openForAppending(disk: Disk, path: string): Promise<DiskFile> {
  const file = await disk.open(path, "append");
  if (disk !== systemDisk) return file;
  let fd: number;
  try {
    fd = openSync(path, "r");
  } catch (error) {
    await file.close();
    throw error;
  }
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
