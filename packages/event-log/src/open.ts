import { join } from "node:path";
import { DoggedError, installed, isDoggedError } from "@dogged/errors";
import { type Clock, makeDirectory, undoOnFailure } from "@dogged/system";
import type { Cursor } from "./cursor.js";
import { writeFailed } from "./errors.js";
import type { Fence } from "./fence.js";
import { placeOf, type ReadOptions } from "./read.js";
import type { Place } from "./segment.js";
import { type Log, openWriter } from "./writer.js";

export interface OpenOptions<E> extends ReadOptions<E> {
  /** The right to write. Default: a lease of the log's own, held until `close`. All writers must use the same kind. */
  readonly fence?: Fence | undefined;
  /** An entry up to which the log is known to be good. Default: every checksum is verified. */
  readonly from?: Cursor | undefined;
  /** Without a fence: how long to wait for another writer to close before `lease-busy`. Default: 10 s. */
  readonly waitMs?: number | undefined;
  /** Aborts the opening. It has no effect on a log that is open. */
  readonly signal?: AbortSignal | undefined;
  readonly clock?: Clock | undefined;
}

/** A fence cannot tell two of its own writers apart, so each fence may have one at a time in a directory. */
const inUse = new WeakMap<Fence, Set<string>>();

function openFenced<E>(place: Place, fence: Fence, options: OpenOptions<E>): Promise<Log<E>> {
  const directories = inUse.get(fence) ?? new Set<string>();
  if (directories.has(place.directory)) {
    throw new DoggedError("log-already-open", `The log at ${place.directory} is already open with this fence.`, {
      hint: "Share the open log, or close it first.",
    });
  }
  inUse.set(fence, directories.add(place.directory));
  let freed = false;
  const free = (): void => {
    if (!freed) directories.delete(place.directory);
    freed = true;
  };
  return undoOnFailure(() => openWriter(place, fence, options, free), free);
}

async function openLeased<E>(place: Place, options: OpenOptions<E>): Promise<Log<E>> {
  const { clock, signal, waitMs } = options;
  // On demand: readers, and writers with a fence, need none of it.
  const { openLeases } = await installed(import("@dogged/locks-and-leases"));
  const leases = openLeases(join(place.directory, "lease"), { disk: place.disk, clock });
  const lease = await leases.acquire("writer", { waitMs, signal });
  // If the release fails, the lease expires.
  const log = await undoOnFailure(() => openFenced(place, lease, options), lease.release);
  const { close } = log;
  return Object.assign(log, { close: () => close().finally(lease.release) });
}

/** Opens a log for appending, and creates it if need be. Read it afterwards: only then is its past settled. */
export async function openLog<E>(directory: string, options: OpenOptions<E>): Promise<Log<E>> {
  options.signal?.throwIfAborted();
  const place = placeOf(directory, options.disk);
  try {
    await makeDirectory(place.directory, place);
    return await (options.fence ? openFenced(place, options.fence, options) : openLeased(place, options));
  } catch (error) {
    const fromDisk = !isDoggedError(error) && error instanceof Error && "errno" in error;
    throw fromDisk ? writeFailed(place.directory, error) : error;
  }
}
