import { mkdirSync, readFileSync, renameSync, rmSync, type Stats, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { crc32 } from "node:zlib";
import { ifPresent } from "@dogged/system";
import { FOLDER } from "./modes.js";
import type { RawPath } from "./names.js";

/** What the last scan saw at one path. A stamp that still matches vouches for a file's content or a folder's names. */
export interface Seen {
  readonly name: RawPath;
  mode: string;
  /** Empty if the path is not in the snapshot. */
  id: string;
  ctime: number;
  mtime: number;
  size: number;
  inode: number;
  /** For a folder, in git's order. */
  children: Seen[] | undefined;
  /** For a folder, the key of the scope under which its children were chosen. */
  scope: string;
}

export const UNTRUSTED = -1.5;
const FORMAT = "stat-cache 2";

// File systems stamp with a coarse clock, and some keep whole seconds only.
const TICK_MS = 50;
const COARSE_TICK_MS = 2500;

export function unseen(name: RawPath, isFolder: boolean): Seen {
  const children = isFolder ? [] : undefined;
  return {
    name,
    mode: isFolder ? FOLDER : "",
    id: "",
    ctime: UNTRUSTED,
    mtime: UNTRUSTED,
    size: 0,
    inode: 0,
    children,
    scope: "",
  };
}

export function isUnchanged(seen: Seen, stats: Stats): boolean {
  return (
    seen.ctime === stats.ctimeMs && seen.mtime === stats.mtimeMs && seen.size === stats.size && seen.inode === stats.ino
  );
}

/** `now` is a time before the content was read. A second write within one tick would leave the same stamp. */
export function stamp(seen: Seen, stats: Stats, now: number): void {
  const tick = stats.ctimeMs % 1000 === 0 ? COARSE_TICK_MS : TICK_MS;
  seen.ctime = stats.ctimeMs + tick < now ? stats.ctimeMs : UNTRUSTED;
  seen.mtime = stats.mtimeMs;
  seen.size = stats.size;
  seen.inode = stats.ino;
}

/** Not synced: a cache that is lost or torn only costs time. */
export function saveCache(path: string, scratch: string, root: Seen): void {
  const words: string[] = [];
  const numbers: number[] = [];
  const add = (seen: Seen): void => {
    words.push(seen.name, seen.mode, seen.id);
    if (seen.children) words.push(seen.scope);
    numbers.push(seen.ctime, seen.mtime, seen.size, seen.inode, seen.children?.length ?? -1);
    seen.children?.forEach(add);
  };
  add(root);
  const header = Buffer.alloc(8);
  const bytes = Buffer.concat([
    header,
    Buffer.from(Float64Array.from(numbers).buffer),
    Buffer.from(words.join("/"), "latin1"),
  ]);
  bytes.writeUInt32LE(numbers.length, 4);
  bytes.writeUInt32LE(crc32(bytes.subarray(4), crc32(FORMAT)));
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    writeFileSync(scratch, bytes, { mode: 0o600 });
    renameSync(scratch, path);
  } catch (error) {
    rmSync(scratch, { force: true });
    throw error;
  }
}

export function loadCache(path: string): Seen | undefined {
  const bytes = ifPresent(() => readFileSync(path));
  if (!bytes || bytes.length <= 8 || bytes.readUInt32LE() !== crc32(bytes.subarray(4), crc32(FORMAT))) return undefined;
  const wordsAt = 8 + bytes.readUInt32LE(4) * 8;
  const numbers = new Float64Array(new Uint8Array(bytes.subarray(8, wordsAt)).buffer);
  const words = bytes.toString("latin1", wordsAt).split("/");
  let wordAt = 0;
  let numberAt = 0;
  const word = (): string => words[wordAt++] ?? "";
  const number = (): number => numbers[numberAt++] ?? UNTRUSTED;
  const next = (): Seen => {
    const seen: Seen = {
      name: word(),
      mode: word(),
      id: word(),
      ctime: number(),
      mtime: number(),
      size: number(),
      inode: number(),
      children: undefined,
      scope: "",
    };
    const count = number();
    if (count >= 0) {
      seen.scope = word();
      seen.children = Array.from({ length: count }, next);
    }
    return seen;
  };
  return next();
}
