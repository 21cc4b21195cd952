import { randomBytes } from "node:crypto";
import { dirname, join } from "node:path";
import { hasCode } from "@dogged/errors";
import { type Disk, makeDirectory, renamePatiently, syncName, unlessMissing, writeAndClose } from "@dogged/system";

export interface Swap {
  readonly disk: Disk;
  readonly path: string;
  readonly bytes: Uint8Array;
  /** What becomes the fallback: the file being replaced, the fallback there is, or (with no history) the new content. */
  readonly fallback: "replaced" | "unchanged" | "new";
  /** What the new content was based on; `undefined` if there was no file. */
  readonly before: Buffer | undefined;
}

export const fallbackPath = (path: string): string => `${path}.previous`;

/**
 * Replaces a file if it is unchanged. `false` means that another writer came between, and this one stored nothing.
 *
 * There is no lock for a paused or dead process to hold. A writer stages its file, removes everyone else's, checks the
 * target, and renames. Of two writers, the one that lists later either removes the other's file, so that its rename
 * fails, or finds it already renamed, so that its own check fails.
 */
export async function trySwap({ disk, path, bytes, fallback, before }: Swap): Promise<boolean> {
  const staging = `${path}.staging`;
  await makeDirectory(staging, { disk });
  if (fallback === "new") await syncName(dirname(path), { disk });
  const id = randomBytes(8).toString("hex");
  const next = join(staging, `${id}.next`);
  const old = join(staging, `${id}.old`);
  try {
    await writeAndClose(await disk.open(next, "create"), bytes);
    try {
      if (fallback !== "unchanged") await disk.link(fallback === "new" ? next : path, old);
      for (const name of await disk.list(staging)) if (!name.startsWith(id)) await disk.remove(join(staging, name));
      const now = await unlessMissing(disk.readFile(path));
      if (now && before ? !now.equals(before) : now !== before) return false;
      if (fallback !== "unchanged") await renamePatiently(old, fallbackPath(path), { disk });
      await renamePatiently(next, path, { disk });
    } catch (error) {
      if (hasCode(error, "ENOENT")) return false;
      throw error;
    }
    await disk.syncDirectory(dirname(path));
    return true;
  } finally {
    // The outcome is settled, and the next writer removes whatever stays.
    await Promise.allSettled([disk.remove(next), disk.remove(old)]);
  }
}
