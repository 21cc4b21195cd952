import { createHash, randomBytes } from "node:crypto";
import { join, resolve } from "node:path";
import { setImmediate } from "node:timers/promises";
import { DoggedError } from "@dogged/errors";
import {
  currentProcess,
  type Disk,
  identifyProcess,
  makeDirectory,
  renamePatiently,
  syncName,
  systemDisk,
  unlessMissing,
} from "@dogged/system";
import { guardWrite } from "./errors.js";
import { type BlobSource, piecesOf } from "./pieces.js";

export interface BlobRef {
  /** The SHA-256 of the content, in hex. */
  readonly hash: string;
  readonly size: number;
}

export interface BlobOptions {
  readonly signal?: AbortSignal | undefined;
}

export interface Blobs {
  /** Resolves when the content and its name are synced. Storing it again replaces a damaged copy. */
  put(source: BlobSource, options?: BlobOptions): Promise<BlobRef>;
  /** The content, checked against its hash. */
  read(hash: string, options?: BlobOptions): Promise<Buffer>;
  /** The content in pieces. Damage is known only at the end, so trust none of them until the loop has finished. */
  stream(hash: string, options?: BlobOptions): AsyncIterable<Buffer>;
  /** Whether it is stored. The content is not checked. */
  has(hash: string): Promise<boolean>;
}

const PIECE_BYTES = 256 * 1024;

const hostTag = (): string => createHash("sha256").update(currentProcess().host).digest("hex").slice(0, 12);

/** Removes the unfinished blobs of processes on this host that have ended. */
async function sweep(disk: Disk, staging: string): Promise<void> {
  for (const name of await disk.list(staging)) {
    const [host, pid] = name.split(".");
    if (host === hostTag() && !identifyProcess(Number(pid))) await disk.remove(join(staging, name));
  }
}

async function fill(disk: Disk, path: string, source: BlobSource, signal?: AbortSignal): Promise<BlobRef> {
  const digest = createHash("sha256");
  let size = 0;
  const file = await guardWrite(path, () => disk.open(path, "create"));
  try {
    for await (const bytes of piecesOf(source, signal)) {
      digest.update(bytes);
      size += bytes.length;
      await guardWrite(path, () => file.write(bytes));
    }
    await guardWrite(path, () => file.sync());
  } finally {
    await file.close();
  }
  return { hash: digest.digest("hex"), size };
}

/** A store of content by its hash. The directory is made on the first `put`; any number of processes may share it. */
export function openBlobs(directory: string, { disk = systemDisk }: { readonly disk?: Disk | undefined } = {}): Blobs {
  const root = resolve(directory);
  const staging = join(root, "staging");
  let prepared = false;

  function pathOf(hash: string): string {
    if (/^[0-9a-f]{64}$/.test(hash)) return join(root, hash);
    throw new DoggedError("hash-invalid", `${JSON.stringify(String(hash).slice(0, 80))} is not a blob's hash.`, {
      hint: "Pass the hash that put returned: 64 lower-case hex digits.",
    });
  }

  async function prepare(): Promise<void> {
    await makeDirectory(staging, { disk });
    if (prepared) return;
    await syncName(root, { disk });
    await sweep(disk, staging);
    prepared = true;
  }

  async function put(source: BlobSource, { signal }: BlobOptions = {}): Promise<BlobRef> {
    signal?.throwIfAborted();
    await guardWrite(root, prepare);
    const staged = join(staging, `${hostTag()}.${process.pid}.${randomBytes(8).toString("hex")}`);
    try {
      const ref = await fill(disk, staged, source, signal);
      await guardWrite(root, async () => {
        await renamePatiently(staged, pathOf(ref.hash), { disk });
        await disk.syncDirectory(root);
      });
      return ref;
    } catch (error) {
      // The first failure is the one to report; a later sweep removes what stays.
      await Promise.allSettled([disk.remove(staged)]);
      throw error;
    }
  }

  async function* stream(hash: string, { signal }: BlobOptions = {}): AsyncIterable<Buffer> {
    const path = pathOf(hash);
    const file = await unlessMissing(disk.open(path, "read"));
    if (!file) {
      throw new DoggedError("blob-missing", `There is no blob ${hash} in ${root}.`, {
        hint: "Check the directory, or store the content again.",
      });
    }
    const digest = createHash("sha256");
    try {
      for (let position = 0, size = await file.size(); position < size; ) {
        // The disk answers reads inline, so a large blob would otherwise hold up timers and signals.
        if (position > 0) await setImmediate();
        signal?.throwIfAborted();
        const buffer = Buffer.allocUnsafe(Math.min(PIECE_BYTES, size - position));
        const piece = buffer.subarray(0, await file.read(buffer, position));
        if (piece.length === 0) break;
        position += piece.length;
        digest.update(piece);
        yield piece;
      }
    } finally {
      await file.close();
    }
    if (digest.digest("hex") !== hash) {
      throw new DoggedError("blob-damaged", `The content of ${path} does not match its hash.`, {
        hint: "Restore the file from a backup, or store the content again.",
      });
    }
  }

  return {
    put,
    stream,
    async read(hash: string, options?: BlobOptions): Promise<Buffer> {
      const pieces: Buffer[] = [];
      for await (const piece of stream(hash, options)) pieces.push(piece);
      return Buffer.concat(pieces);
    },
    has: async (hash) => (await unlessMissing(disk.stat(pathOf(hash))))?.kind === "file",
  };
}
