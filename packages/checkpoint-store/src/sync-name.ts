import { dirname } from "node:path";
import { hasCode } from "@dogged/errors";
import type { Disk } from "@dogged/system";

/** Whoever made a directory may not have lived to sync its name. In a parent closed to us, it was not made by us. */
export async function syncName(disk: Disk, directory: string): Promise<void> {
  try {
    await disk.syncDirectory(dirname(directory));
  } catch (error) {
    if (!hasCode(error, "EACCES")) throw error;
  }
}
