import { statSync } from "node:fs";
import { systemDisk, unlessMissing } from "@dogged/system";

export function sizeOf(path: string): number {
  return statSync(path, { throwIfNoEntry: false })?.size ?? 0;
}

/** Up to `length` bytes from `position`. A file that is not there is empty. */
export async function readRange(path: string, position: number, length: number): Promise<Buffer> {
  const file = length > 0 ? await unlessMissing(systemDisk.open(path, "read")) : undefined;
  if (!file) return Buffer.alloc(0);
  try {
    const buffer = Buffer.allocUnsafe(length);
    return buffer.subarray(0, await file.read(buffer, position));
  } finally {
    await file.close();
  }
}

export async function readTail(path: string, length: number): Promise<string> {
  const size = sizeOf(path);
  return (await readRange(path, Math.max(0, size - length), Math.min(size, length))).toString();
}
