import { closeSync, fdatasync, openSync, statSync } from "node:fs";
import { promisify } from "node:util";

export const syncDescriptor: (fd: number) => Promise<void> = promisify(fdatasync);

/** Makes the content of a file durable, if it has any. */
export async function syncContent(path: string): Promise<void> {
  if (!statSync(path, { throwIfNoEntry: false })?.size) return;
  const fd = openSync(path, "r");
  await syncDescriptor(fd).finally(() => closeSync(fd));
}
