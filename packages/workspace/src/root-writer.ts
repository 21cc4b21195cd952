import { chmodSync, constants, mkdirSync, renameSync, rmdirSync, statSync, symlinkSync, unlinkSync } from "node:fs";
import { copyFile } from "node:fs/promises";
import { DoggedError, hasCode } from "@dogged/errors";
import { ifPresent } from "@dogged/system";
import { createSynced, listFolder, overlap, statOf, syncPath } from "./files.js";
import { EXECUTABLE, FILE, LINK, permissionsOf } from "./modes.js";
import { childOf, type Location, locate, nameOf, parentOf, parentsOf, type RawPath, toText } from "./names.js";
import { keyOf } from "./store.js";

/** The permissions a file has now, with the executable bits that `mode` asks for. */
function permissionsFor(permissions: number, mode: string | undefined): number {
  if (mode === EXECUTABLE && !(permissions & 0o100)) return permissions | 0o100 | ((permissions & 0o044) >> 2);
  return mode === FILE && permissions & 0o100 ? permissions & 0o666 : permissions;
}

export interface WriteOptions {
  /** Without it, a file keeps the mode that it has. */
  readonly mode?: string | undefined;
  /** The mode ends in the permissions that the file is to have. */
  readonly exact?: boolean | undefined;
  /** Asked at the last moment. After a no, the file is left as it is. */
  readonly confirm?: (() => boolean) | undefined;
}

/** Changes files below a root: each one atomically, and never through a link. */
export class RootWriter {
  readonly #root: string;
  readonly #touched = new Set<RawPath>();
  readonly #readOnly = new Map<RawPath, number>();

  private constructor(root: string) {
    this.#root = root;
  }

  /** When this resolves, what `work` changed is durable. */
  static async use(root: string, work: (writer: RootWriter) => Promise<void>): Promise<void> {
    const writer = new RootWriter(root);
    try {
      await work(writer);
      await overlap(writer.#touched, (folder) => syncPath(writer.#at(folder)));
    } finally {
      for (const [folder, mode] of writer.#readOnly) chmodSync(writer.#at(folder), mode);
    }
  }

  /** Removes a file or link, and the folders that this leaves empty, unless they are in `needed`. */
  remove(path: RawPath, needed: ReadonlySet<RawPath>): void {
    const parents = parentsOf(path);
    if (!parents.every((folder) => statOf(this.#at(folder))?.isDirectory())) return;
    this.#open(parentOf(path));
    for (const file of [path, stagedPath(path)]) ifPresent(() => unlinkSync(this.#at(file)));
    try {
      for (const folder of parents.reverse()) if (!needed.has(folder)) this.#removeFolder(folder);
    } catch (error) {
      if (!hasCode(error, "ENOTEMPTY", "EEXIST", "EBUSY")) throw error;
    }
  }

  /** `content` is the bytes, or a file to copy with its permissions. */
  async write(path: RawPath, content: Uint8Array | { copy: Location }, options: WriteOptions = {}): Promise<void> {
    const { mode, exact, confirm } = options;
    this.makeParents(path);
    const target = this.#at(path);
    const staged = this.#at(stagedPath(path));
    const existing = statOf(target);
    if (existing?.isDirectory()) this.#removeEmptyFolders(path);
    if (statOf(staged)) unlinkSync(staged);
    try {
      if (!(content instanceof Uint8Array)) {
        await copyFile(content.copy, staged, constants.COPYFILE_FICLONE);
        await syncPath(staged);
      } else if (mode === LINK) symlinkSync(Buffer.from(content), staged);
      else if (mode && exact) await createSynced(staged, content, permissionsOf(mode), true);
      else if (existing?.isFile())
        await createSynced(staged, content, permissionsFor(existing.mode & 0o777, mode), true);
      else await createSynced(staged, content, mode === EXECUTABLE ? 0o777 : 0o666);
      if (confirm?.() ?? true) renameSync(staged, target);
      else unlinkSync(staged);
    } catch (error) {
      ifPresent(() => unlinkSync(staged));
      throw error;
    }
  }

  makeParents(path: RawPath): void {
    for (const folder of parentsOf(path)) {
      const stats = statOf(this.#at(folder));
      if (stats?.isDirectory()) continue;
      if (stats) throw blocked(path, `${JSON.stringify(toText(folder))} is a link or a file, not a folder`);
      this.#open(parentOf(folder));
      mkdirSync(this.#at(folder));
    }
    this.#open(parentOf(path));
  }

  #at(path: RawPath): Location {
    return locate(this.#root, path);
  }

  /** Prepares a folder for a change to its names. */
  #open(folder: RawPath): void {
    if (this.#touched.has(folder)) return;
    const mode = statSync(this.#at(folder)).mode & 0o7777;
    if (!(mode & 0o200)) {
      chmodSync(this.#at(folder), mode | 0o200);
      this.#readOnly.set(folder, mode);
    }
    this.#touched.add(folder);
  }

  #removeFolder(folder: RawPath): void {
    this.#open(parentOf(folder));
    rmdirSync(this.#at(folder));
    this.#touched.delete(folder);
    this.#readOnly.delete(folder);
  }

  #removeEmptyFolders(folder: RawPath): void {
    const entries = listFolder(this.#at(folder));
    if (entries.some(({ isFolder }) => !isFolder)) throw blocked(folder, "it is a folder with files in it");
    for (const { name } of entries) this.#removeEmptyFolders(childOf(folder, name));
    this.#removeFolder(folder);
  }
}

/** Always the same for one path, so that a repeat clears what a crash left. Snapshots leave such names out. */
function stagedPath(path: RawPath): RawPath {
  return childOf(parentOf(path), `.dogged-${keyOf(nameOf(path)).slice(0, 16)}.tmp`);
}

export function blocked(path: RawPath, why: string): DoggedError {
  return new DoggedError("path-blocked", `Cannot change ${JSON.stringify(toText(path))}: ${why}.`, {
    hint: "Move what is in the way, then try again.",
  });
}
