import { resolve } from "node:path";
import { DoggedError } from "@dogged/errors";
import { type Clock, type Disk, systemClock, systemDisk, unlessMissing } from "@dogged/system";
import { decodeEnvelope, type Envelope, encodeEnvelope, tooNew } from "./envelope.js";
import { guardWrite } from "./errors.js";
import { fallbackPath, trySwap } from "./swap.js";
import { decodeValue, encodeValue, type ValueShape } from "./value.js";

export interface CheckpointOptions<T> extends ValueShape<T> {
  readonly disk?: Disk | undefined;
  readonly clock?: Clock | undefined;
}

export interface Loaded<T> {
  readonly value: T;
  readonly revision: number;
  /** Present if the file is damaged, and this is the copy before it. */
  readonly fellBack?: { readonly path: string; readonly problem: string };
}

export interface SaveOptions {
  /** Save only if this is the stored revision; 0 stands for none. */
  readonly expectedRevision?: number | undefined;
  readonly signal?: AbortSignal | undefined;
}

/** `revision` is the new one if saved, and otherwise the one that was found. */
export type SaveResult =
  { readonly saved: true; readonly revision: number } | { readonly saved: false; readonly revision: number };

export interface Checkpoint<T> {
  /** `undefined` if there is no file. It never writes: a migrated value is stored by the next `save`. */
  load(): Promise<Loaded<T> | undefined>;
  /** Atomic, and synced when it resolves. After a rejection, either the old or the new value is stored. */
  save(value: T, options?: SaveOptions): Promise<SaveResult>;
}

/** The file's bytes, the newest intact envelope, and what is wrong with the file. */
interface Stored {
  readonly bytes?: Buffer;
  readonly envelope?: Envelope;
  readonly problem?: string;
}

const LONGEST_BACKOFF_MS = 250;

function requireWhole(name: string, value: number, least: number): void {
  if (Number.isSafeInteger(value) && value >= least) return;
  throw new DoggedError("invalid-argument", `${name} must be a whole number, ${least} or more, but is ${value}.`, {
    hint: `Pass a number such as ${name}: 1.`,
  });
}

/** One value in one file, which any number of processes may load and save. */
export function openCheckpoint<T>(file: string, options: CheckpointOptions<T>): Checkpoint<T> {
  const { schema, version, migrations, disk = systemDisk, clock = systemClock } = options;
  requireWhole("version", version, 1);
  const path = resolve(file);
  let lastSave: Promise<unknown> = Promise.resolve();

  function decode(bytes: Buffer, from: string): Envelope | { readonly problem: string } {
    const decoded = decodeEnvelope(bytes, from);
    if ("version" in decoded && decoded.version > version) throw tooNew(from, "version", decoded.version, version);
    return decoded;
  }

  async function read(): Promise<Stored> {
    const bytes = await unlessMissing(disk.readFile(path));
    if (!bytes) return {};
    const current = decode(bytes, path);
    if (!("problem" in current)) return { bytes, envelope: current };
    const olderBytes = await unlessMissing(disk.readFile(fallbackPath(path)));
    const older = olderBytes && decode(olderBytes, fallbackPath(path));
    return older && !("problem" in older) ? { bytes, ...current, envelope: older } : { bytes, ...current };
  }

  function damaged(problem: string): DoggedError {
    return new DoggedError("checkpoint-damaged", `${path} is damaged (${problem}), and has no good earlier copy.`, {
      hint: "Restore the file from a backup, or delete it to start afresh.",
    });
  }

  async function attempt(json: string, expected: number | undefined): Promise<SaveResult | undefined> {
    const { bytes, envelope, problem } = await read();
    if (problem && !envelope && expected !== undefined) throw damaged(problem);
    const found = envelope?.revision ?? 0;
    if (expected !== undefined && expected !== found) return { saved: false, revision: found };
    // Someone may still hold the damaged file's revision, so that number is not given out again.
    const revision = found + (problem && envelope ? 2 : 1);
    const fallback = envelope ? (problem ? "unchanged" : "replaced") : "new";
    const saved = await trySwap({
      disk,
      path,
      bytes: encodeEnvelope(version, revision, json),
      before: bytes,
      fallback,
    });
    return saved ? { saved, revision } : undefined;
  }

  async function store(json: string, { expectedRevision, signal }: SaveOptions): Promise<SaveResult> {
    for (let backoff = 2; ; backoff = Math.min(backoff * 2, LONGEST_BACKOFF_MS)) {
      signal?.throwIfAborted();
      const result = await guardWrite(path, () => attempt(json, expectedRevision));
      if (result) return result;
      // Two writers can evict each other; a random pause lets one through. The first retry usually finds the winner.
      if (backoff > 2) await clock.sleep(Math.random() * backoff, { signal });
    }
  }

  return {
    async load(): Promise<Loaded<T> | undefined> {
      const { envelope, problem } = await read();
      if (problem && !envelope) throw damaged(problem);
      if (!envelope) return undefined;
      const value = decodeValue(envelope, path, { schema, version, migrations });
      return { value, revision: envelope.revision, ...(problem && { fellBack: { path, problem } }) };
    },
    async save(value: T, saveOptions: SaveOptions = {}): Promise<SaveResult> {
      requireWhole("expectedRevision", saveOptions.expectedRevision ?? 0, 0);
      const json = encodeValue(value, schema);
      const run = (): Promise<SaveResult> => store(json, saveOptions);
      // In call order, so that the last of several saves is the one that stays.
      const result = lastSave.then(run, run);
      lastSave = result;
      return result;
    },
  };
}
