import * as fs from "node:fs";
import { promisify } from "node:util";
import { hasCode } from "@dogged/errors";
import { ifPresent } from "@dogged/system";
import { type Location, type RawPath, toRaw } from "./names.js";

const fsync = promisify(fs.fsync);
const QUIETLY = { throwIfNoEntry: false } as const;
const AT_ONCE = 32;

export function statOf(location: Location): fs.Stats | undefined {
  return ifPresent(() => fs.lstatSync(location, QUIETLY));
}

export const isDenied = (error: unknown): boolean => hasCode(error, "EACCES", "EPERM", "ENAMETOOLONG");

export interface Listed {
  readonly name: RawPath;
  /** False for a link to a folder. */
  readonly isFolder: boolean;
  readonly isLink: boolean;
}

export function listFolder(location: Location): Listed[] {
  const listed = (name: RawPath, entry: fs.Dirent | fs.Stats | undefined): Listed => ({
    name,
    isFolder: entry?.isDirectory() ?? false,
    isLink: entry?.isSymbolicLink() ?? false,
  });
  const entries = fs.readdirSync(location, { withFileTypes: true });
  if (!entries.some(({ name }) => name.includes("\ufffd"))) {
    return entries.map((entry) => listed(toRaw(entry.name), entry));
  }
  const statIn = (name: Buffer): fs.Stats | undefined =>
    statOf(Buffer.concat([Buffer.from(location), Buffer.from("/"), name]));
  return fs.readdirSync(location, "buffer").map((name) => listed(name.toString("latin1"), statIn(name)));
}

/** Creates a file that must not exist, and syncs its content. With `exact`, the umask does not narrow the mode. */
export async function createSynced(location: Location, bytes: Uint8Array, mode: number, exact = false): Promise<void> {
  const fd = fs.openSync(location, "wx", mode);
  try {
    if (exact) fs.fchmodSync(fd, mode);
    fs.writeFileSync(fd, bytes);
    await fsync(fd);
  } finally {
    fs.closeSync(fd);
  }
}

/** Syncs the names in a folder, or the content of a file. */
export async function syncPath(location: Location): Promise<void> {
  const fd = fs.openSync(location, "r");
  try {
    await fsync(fd);
  } finally {
    fs.closeSync(fd);
  }
}

/** Overlaps the work, so that syncs share a trip to the disk. Nothing is still running when it rejects. */
export async function overlap<T>(items: Iterable<T>, work: (item: T) => Promise<unknown>): Promise<void> {
  const all = [...items];
  for (let at = 0; at < all.length; at += AT_ONCE) {
    for (const outcome of await Promise.allSettled(all.slice(at, at + AT_ONCE).map(work))) {
      if (outcome.status === "rejected") throw outcome.reason;
    }
  }
}
