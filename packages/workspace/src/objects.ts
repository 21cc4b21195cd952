import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { inflateSync } from "node:zlib";
import { DoggedError } from "@dogged/errors";
import { ifPresent } from "@dogged/system";
import { createSynced, overlap, statOf, syncPath } from "./files.js";
import { privateGit } from "./git.js";
import { buildPack, compress, type GitObject, isWholeIndex, offsetIn, packEntry, readPacked } from "./packs.js";
import { scratchPath } from "./store.js";

// From this many objects on, one pack is cheaper than a sync for each.
const PACK_FROM = 32;
const BATCH_BYTES = 16 * 1024 * 1024;
const BATCH_OBJECTS = 8192;

const headerOf = ({ type, body }: GitObject): string => `${type} ${body.length}\0`;

const looseBytes = (object: GitObject): Buffer => compress(Buffer.concat([Buffer.from(headerOf(object)), object.body]));

export function idOf(object: GitObject): string {
  return createHash("sha1").update(headerOf(object)).update(object.body).digest("hex");
}

/** Looks outside the store for the body of an object that it has lost. What it gives is checked against the id. */
export type Rescue = (type: GitObject["type"], id: string) => Promise<Buffer | undefined>;

/** Git objects, read and written in this process. Any number of processes may share a store. */
export class Objects {
  readonly store: string;
  readonly #folder: string;
  readonly #packFolder: string;
  #indexes = new Map<string, Buffer>();
  readonly #pending = new Map<string, GitObject>();
  #pendingBytes = 0;
  readonly #unsynced = new Set<string>();
  readonly #syncedBefore = new Set<string>();

  readonly #rescue: Rescue | undefined;

  constructor(store: string, rescue?: Rescue) {
    this.store = store;
    this.#rescue = rescue;
    this.#folder = join(store, "objects");
    this.#packFolder = join(this.#folder, "pack");
  }

  /** Whether so much is waiting in memory that it is time to `flush`. */
  get isFull(): boolean {
    return this.#pendingBytes >= BATCH_BYTES || this.#pending.size >= BATCH_OBJECTS;
  }

  /** Whether `put` found the object new to the store, since the last `flush`. */
  isNew(id: string): boolean {
    return this.#pending.has(id);
  }

  /** Adds an object, which is durable after the next `flush`. `known` is an id that is already stored. */
  put(object: GitObject, known?: string): string {
    const id = idOf(object);
    if (id === known || this.#pending.has(id)) return id;
    if (this.#pending.size === 0 && this.#unsynced.size === 0) this.#findPacks();
    // Whoever stored it may not have synced its name yet.
    if (this.#packed(id)) this.#unsynced.add(this.#packFolder);
    else if (statOf(this.#loosePath(id))?.size) this.#unsynced.add(dirname(this.#loosePath(id)));
    else {
      this.#pending.set(id, object);
      this.#pendingBytes += object.body.length;
    }
    return id;
  }

  async flush(): Promise<void> {
    try {
      if (this.#pending.size > 0) await this.#publish(this.#pendingFiles());
      const folders = [...this.#unsynced];
      if (folders.some((folder) => !this.#syncedBefore.has(folder))) this.#unsynced.add(this.#folder);
      await overlap(this.#unsynced, syncPath);
      for (const folder of folders) this.#syncedBefore.add(folder);
    } finally {
      this.#pending.clear();
      this.#pendingBytes = 0;
      this.#unsynced.clear();
    }
  }

  /** Whether the object is on disk now. */
  has(id: string): boolean {
    if (existsSync(this.#packed(id)?.pack ?? this.#loosePath(id))) return true;
    this.#findPacks();
    return this.#packed(id) !== undefined || existsSync(this.#loosePath(id));
  }

  /** The body of an object, checked against its id. A damaged one is mended, if an intact copy is found. */
  async read(type: GitObject["type"], id: string): Promise<Buffer> {
    const pending = this.#pending.get(id);
    if (pending) return pending.body;
    const { body, cause } = await this.#readStored(type, id);
    if (body) return body;
    const rescued = await this.#rescue?.(type, id);
    if (rescued && idOf({ type, body: rescued }) === id) {
      await this.replace({ type, body: rescued });
      return rescued;
    }
    const hint = `Check that the id comes from this store, then run: git --git-dir "${this.store}" fsck`;
    if (!this.has(id)) throw new DoggedError("snapshot-missing", `${this.store} holds no ${type} ${id}.`, { hint });
    throw new DoggedError("snapshot-damaged", `The ${type} ${id} in ${this.store} cannot be read.`, { hint, cause });
  }

  async isIntact(type: GitObject["type"], id: string): Promise<boolean> {
    return (await this.#readStored(type, id)).body !== undefined;
  }

  /** Stores an object durably, whatever the store seems to hold of it already. */
  async replace(object: GitObject): Promise<void> {
    const path = this.#loosePath(idOf(object));
    await this.#publish([[path, looseBytes(object)]]);
    await overlap([dirname(path), this.#folder], syncPath);
  }

  /** Tries each place where the object may be, as one copy can be damaged and another whole. */
  async #readStored(type: GitObject["type"], id: string): Promise<{ body?: Buffer; cause?: unknown }> {
    const packed = async (): Promise<Buffer | undefined> => {
      const place = this.#packed(id);
      if (!place) return undefined;
      const body = readPacked(place.pack, place.offset);
      return body ?? (await privateGit(this.store, ["--git-dir=.", "cat-file", type, id])).output;
    };
    const loose = (): Buffer | undefined => {
      const bytes = ifPresent(() => inflateSync(readFileSync(this.#loosePath(id))));
      return bytes?.subarray(bytes.indexOf(0) + 1);
    };
    const repacked = (): Promise<Buffer | undefined> => {
      this.#findPacks();
      return packed();
    };
    let cause: unknown;
    for (const attempt of [packed, loose, repacked]) {
      try {
        const body = await attempt();
        if (body && idOf({ type, body }) === id) return { body };
      } catch (error) {
        cause ??= error;
      }
    }
    return { cause };
  }

  #loosePath(id: string): string {
    return `${this.#folder}/${id.slice(0, 2)}/${id.slice(2)}`;
  }

  #packed(id: string): { pack: string; offset: number } | undefined {
    for (const [name, index] of this.#indexes) {
      const offset = offsetIn(index, id);
      if (offset !== undefined) return { pack: `${this.#packFolder}/${name.slice(0, -3)}pack`, offset };
    }
    return undefined;
  }

  #findPacks(): void {
    const names = ifPresent(() => readdirSync(this.#packFolder)) ?? [];
    const indexes = new Map<string, Buffer>();
    for (const name of names) {
      if (!name.endsWith(".idx") || !names.includes(`${name.slice(0, -3)}pack`)) continue;
      const index = this.#indexes.get(name) ?? ifPresent(() => readFileSync(join(this.#packFolder, name)));
      if (index && isWholeIndex(index)) indexes.set(name, index);
    }
    this.#indexes = indexes;
  }

  /** In the order in which they must appear: a tree after what it names, an index after its pack. */
  #pendingFiles(): [path: string, bytes: Buffer][] {
    const objects = [...this.#pending];
    if (objects.length < PACK_FROM) {
      return objects.map(([id, object]) => [this.#loosePath(id), looseBytes(object)]);
    }
    const { name, pack, index } = buildPack(new Map(objects.map(([id, object]) => [id, packEntry(object)])));
    return [
      [join(this.#packFolder, `${name}.pack`), pack],
      [join(this.#packFolder, `${name}.idx`), index],
    ];
  }

  async #publish(files: [path: string, bytes: Buffer][]): Promise<void> {
    const staged = files.map(([path, bytes]) => ({ path, bytes, scratch: scratchPath(this.store) }));
    try {
      await overlap(staged, ({ scratch, bytes }) => createSynced(scratch, bytes, 0o400));
      for (const { path, scratch } of staged) {
        if (mkdirSync(dirname(path), { recursive: true, mode: 0o700 })) this.#unsynced.add(this.#folder);
        renameSync(scratch, path);
        this.#unsynced.add(dirname(path));
      }
    } catch (error) {
      for (const { scratch } of staged) rmSync(scratch, { force: true });
      throw error;
    }
  }
}
