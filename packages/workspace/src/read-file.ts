import { createHash } from "node:crypto";
import { closeSync, constants, openSync, readlinkSync, readSync, type Stats } from "node:fs";
import { open } from "node:fs/promises";
import { hasCode } from "@dogged/errors";
import { isDenied } from "./files.js";
import { LINK, modeOf } from "./modes.js";
import type { Location } from "./names.js";

const MAX_FILE_BYTES: number = 100 * 1024 * 1024;
const CHUNK_BYTES = 4 * 1024 * 1024;

/** `special`: a socket, pipe or device. */
export type SkipReason = "nested-repository" | "unreadable" | "oversized" | "special";

/** `undefined`: it was removed or replaced after its stats were taken. */
type Unread = { readonly skip: SkipReason } | undefined;
export type Reading = { readonly mode: string; readonly body: Buffer } | Unread;

// Whatever takes the file's place meanwhile must neither be followed nor waited for.
const FLAGS = constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK;

/** Reads to the end, whatever size was announced, or gives up past the limit. */
function readAll(fd: number, announced: number): Buffer | undefined {
  let buffer = Buffer.allocUnsafe(announced + 1);
  for (let length = 0; length <= MAX_FILE_BYTES; ) {
    if (length === buffer.length) buffer = Buffer.concat([buffer], length * 2);
    const read = readSync(fd, buffer, length, buffer.length - length, null);
    if (read === 0) return buffer.subarray(0, length);
    length += read;
  }
  return undefined;
}

function unread(error: unknown): Unread {
  if (isDenied(error)) return { skip: "unreadable" };
  if (hasCode(error, "ENOENT", "ENOTDIR", "ELOOP", "EISDIR", "EINVAL", "EAGAIN", "ENXIO")) return undefined;
  throw error;
}

/** The raw content of a file, or the target of a link. With `exact`, the mode has the file's permissions. */
export function readFile(location: Location, stats: Stats, exact: boolean): Reading {
  try {
    if (stats.isSymbolicLink()) return { mode: LINK, body: readlinkSync(location, "buffer") };
    if (!stats.isFile()) return { skip: "special" };
    if (stats.size > MAX_FILE_BYTES) return { skip: "oversized" };
    const fd = openSync(location, FLAGS);
    try {
      const body = readAll(fd, stats.size);
      return body ? { mode: modeOf(stats, exact), body } : { skip: "oversized" };
    } finally {
      closeSync(fd);
    }
  } catch (error) {
    return unread(error);
  }
}

/** The id that a file or link of any size would have as a blob. It is read piece by piece. */
export async function identifyFile(location: Location, stats: Stats): Promise<{ readonly id: string } | Unread> {
  const hash = createHash("sha1").update(`blob ${stats.size}\0`);
  try {
    if (stats.isSymbolicLink()) return { id: hash.update(readlinkSync(location, "buffer")).digest("hex") };
    if (!stats.isFile()) return { skip: "special" };
    const file = await open(location, FLAGS);
    const highWaterMark = Math.min(CHUNK_BYTES, stats.size + 1);
    // No further than its size was, as it may never stop growing.
    for await (const chunk of file.createReadStream({ highWaterMark, end: stats.size })) hash.update(chunk);
    return { id: hash.digest("hex") };
  } catch (error) {
    return unread(error);
  }
}
