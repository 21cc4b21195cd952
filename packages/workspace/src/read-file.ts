import { closeSync, constants, openSync, readlinkSync, readSync, type Stats } from "node:fs";
import { hasCode } from "@dogged/errors";
import { isDenied } from "./files.js";
import type { Location } from "./names.js";
import { EXECUTABLE, FILE, LINK } from "./trees.js";

const MAX_FILE_BYTES: number = 100 * 1024 * 1024;

/** `special`: a socket, pipe or device. */
export type SkipReason = "nested-repository" | "unreadable" | "oversized" | "special";

export type Reading =
  | { readonly mode: string; readonly body: Buffer }
  | { readonly skip: SkipReason }
  /** It was removed or replaced after `stats` were taken. */
  | undefined;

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

/** The raw content of a file, or the target of a link. */
export function readFile(location: Location, stats: Stats): Reading {
  try {
    if (stats.isSymbolicLink()) return { mode: LINK, body: readlinkSync(location, "buffer") };
    if (!stats.isFile()) return { skip: "special" };
    if (stats.size > MAX_FILE_BYTES) return { skip: "oversized" };
    const fd = openSync(location, FLAGS);
    try {
      const body = readAll(fd, stats.size);
      return body ? { mode: stats.mode & 0o100 ? EXECUTABLE : FILE, body } : { skip: "oversized" };
    } finally {
      closeSync(fd);
    }
  } catch (error) {
    if (isDenied(error)) return { skip: "unreadable" };
    if (hasCode(error, "ENOENT", "ENOTDIR", "ELOOP", "EISDIR", "EINVAL", "EAGAIN", "ENXIO")) return undefined;
    throw error;
  }
}
