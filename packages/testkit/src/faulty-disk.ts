import { constants } from "node:os";
import { basename, dirname, resolve } from "node:path";
import type { Disk, DiskFile, OpenMode } from "@dogged/system";

export interface Fault {
  /** `fail`: the call has no effect. `cut`: a write stores half of its bytes, and any other call takes effect. Both reject. */
  readonly kind?: "fail" | "cut" | undefined;
  /** The process dies here: every later call rejects too, until `crash`. */
  readonly halt?: boolean | undefined;
  /** Default: `EIO`. */
  readonly code?: keyof typeof constants.errno | undefined;
}

/**
 * What a crash does to all that was not synced. `drop`: loses it, as in a power cut. `keep`: keeps it, still unsynced,
 * as when only the process dies. `tear`: keeps the names, and half of the bytes.
 */
export type Unsynced = "drop" | "keep" | "tear";

export interface FaultyDisk extends Disk {
  /** How many calls so far could change the disk: create, write, sync, truncate, mkdir, rename, link and remove. */
  readonly writePoints: number;
  /** Whether the fault last set with `failAt` has struck. A sweep is over when it has not. */
  readonly faulted: boolean;
  /** Sets one fault, at the `nth` write point from now, counting from 1. */
  failAt(nth: number, fault?: Fault): void;
  /** Ends all open files and any fault. Default: `drop`. */
  crash(unsynced?: Unsynced): void;
}

/** Contents are never changed in place, so `synced` can share them. */
interface FileNode {
  readonly kind: "file";
  content: Buffer;
  synced: Buffer;
}

interface DirectoryNode {
  readonly kind: "directory";
  entries: Map<string, DiskNode>;
  synced: Map<string, DiskNode>;
  /** Renames into this directory. Syncing it also settles the loss of their old names. */
  arrivals: { from: DirectoryNode; name: string; node: DiskNode }[];
}

type DiskNode = FileNode | DirectoryNode;

const newDirectory = (): DirectoryNode => ({ kind: "directory", entries: new Map(), synced: new Map(), arrivals: [] });

function failure(code: keyof typeof constants.errno, path: string): Error {
  return Object.assign(new Error(`${code}: ${path}`), { code, errno: -constants.errno[code], path });
}

function loseUnsynced(node: DiskNode, unsynced: "drop" | "tear", seen: Set<DiskNode>): void {
  if (seen.has(node)) return;
  seen.add(node);
  if (node.kind === "file") {
    const extra = node.content.length - node.synced.length;
    const torn = unsynced === "tear" && extra > 0;
    node.content = torn ? node.content.subarray(0, node.synced.length + Math.floor(extra / 2)) : node.synced;
    node.synced = node.content;
    return;
  }
  if (unsynced === "drop") node.entries = node.synced;
  node.synced = new Map(node.entries);
  node.arrivals = [];
  for (const child of node.entries.values()) loseUnsynced(child, unsynced, seen);
}

/** A disk in memory that keeps only what POSIX promises to keep. It starts with nothing but `/`. */
export function faultyDisk(): FaultyDisk {
  const root = newDirectory();
  let writePoints = 0;
  let planned: (Fault & { readonly at: number }) | undefined;
  let faulted = false;
  let halted = false;
  let crashes = 0;

  function find(path: string): DiskNode | undefined {
    if (halted) throw failure("EIO", path);
    let node: DiskNode | undefined = root;
    for (const name of resolve(path).split("/").filter(Boolean)) {
      if (node?.kind === "file") throw failure("ENOTDIR", path);
      node = node?.entries.get(name);
    }
    return node;
  }

  function directoryAt(path: string): DirectoryNode {
    const node = find(path);
    if (node?.kind !== "directory") throw failure(node ? "ENOTDIR" : "ENOENT", path);
    return node;
  }

  function fileAt(path: string): FileNode {
    const node = find(path);
    if (node?.kind !== "file") throw failure(node ? "EISDIR" : "ENOENT", path);
    return node;
  }

  function add(path: string, node: DiskNode): void {
    if (find(path)) throw failure("EEXIST", path);
    directoryAt(dirname(path)).entries.set(basename(path), node);
  }

  async function writePoint(path: string, effect: (cut: boolean) => void): Promise<void> {
    if (halted) throw failure("EIO", path);
    if (++writePoints !== planned?.at) return effect(false);
    const { kind = "fail", halt = false, code = "EIO" } = planned;
    faulted = true;
    try {
      if (kind === "cut") effect(true);
    } finally {
      halted = halt;
    }
    throw failure(code, path);
  }

  function handle(path: string, node: FileNode, mode: OpenMode): DiskFile {
    const openedAfter = crashes;
    let closed = false;
    const check = (writing: boolean): void => {
      if (closed || crashes !== openedAfter || (writing && mode === "read")) throw failure("EBADF", path);
      if (halted) throw failure("EIO", path);
    };
    return {
      async read(buffer, position): Promise<number> {
        check(false);
        return position < node.content.length ? node.content.copy(buffer, 0, position) : 0;
      },
      async write(bytes): Promise<void> {
        check(true);
        return writePoint(path, (cut) => {
          node.content = Buffer.concat([node.content, cut ? bytes.subarray(0, bytes.length >> 1) : bytes]);
        });
      },
      async sync(): Promise<void> {
        check(false);
        return writePoint(path, () => {
          node.synced = node.content;
        });
      },
      async truncate(length): Promise<void> {
        check(true);
        return writePoint(path, () => {
          node.content = Buffer.concat([node.content], length);
        });
      },
      async size(): Promise<number> {
        check(false);
        return node.content.length;
      },
      async close(): Promise<void> {
        if (closed) throw failure("EBADF", path);
        closed = true;
      },
    };
  }

  function rename(from: string, to: string): void {
    const node = find(from);
    if (!node) throw failure("ENOENT", from);
    const source = directoryAt(dirname(from));
    const target = directoryAt(dirname(to));
    const replaced = find(to);
    if (replaced === node) return;
    if (resolve(to).startsWith(`${resolve(from)}/`)) throw failure("EINVAL", to);
    if (replaced && replaced.kind !== node.kind) throw failure(node.kind === "file" ? "EISDIR" : "ENOTDIR", to);
    if (replaced?.kind === "directory" && replaced.entries.size > 0) throw failure("ENOTEMPTY", to);
    source.entries.delete(basename(from));
    target.entries.set(basename(to), node);
    if (source !== target) target.arrivals.push({ from: source, name: basename(from), node });
  }

  function syncDirectory(path: string): void {
    const directory = directoryAt(path);
    directory.synced = new Map(directory.entries);
    for (const { from, name, node } of directory.arrivals.splice(0)) {
      if (from.synced.get(name) === node && from.entries.get(name) !== node) from.synced.delete(name);
    }
  }

  return {
    get writePoints(): number {
      return writePoints;
    },
    get faulted(): boolean {
      return faulted;
    },
    failAt(nth, fault = {}): void {
      planned = { ...fault, at: writePoints + nth };
      faulted = false;
    },
    crash(unsynced = "drop"): void {
      crashes++;
      planned = undefined;
      halted = false;
      if (unsynced !== "keep") loseUnsynced(root, unsynced, new Set());
    },
    async open(path, mode): Promise<DiskFile> {
      if (mode !== "create") return handle(path, fileAt(path), mode);
      const node: FileNode = { kind: "file", content: Buffer.alloc(0), synced: Buffer.alloc(0) };
      await writePoint(path, () => add(path, node));
      return handle(path, node, mode);
    },
    readFile: async (path) => Buffer.from(fileAt(path).content),
    list: async (path) => [...directoryAt(path).entries.keys()].sort(),
    async stat(path): ReturnType<Disk["stat"]> {
      const node = find(path);
      return node && { kind: node.kind, size: node.kind === "file" ? node.content.length : 0 };
    },
    mkdir: (path) => writePoint(path, () => add(path, newDirectory())),
    rename: (from, to) => writePoint(to, () => rename(from, to)),
    link: (from, to) => writePoint(to, () => add(to, fileAt(from))),
    remove: (path) =>
      writePoint(path, () => {
        if (find(path)) directoryAt(dirname(path)).entries.delete(basename(path));
      }),
    syncDirectory: (path) => writePoint(path, () => syncDirectory(path)),
  };
}
