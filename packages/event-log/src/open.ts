import { join } from "node:path";
import { DoggedError, installed, isDoggedError } from "@dogged/errors";
import { type Clock, type Disk, makeDirectory, syncName } from "@dogged/system";
import type { ZodType } from "zod";
import type { Cursor, Entry } from "./cursor.js";
import { writeFailed } from "./errors.js";
import { encodeEvent } from "./events.js";
import type { Fence } from "./fence.js";
import { openForAppending } from "./quick-sync.js";
import { placeOf } from "./read.js";
import { type Place, segmentPath } from "./segment.js";
import { type Repair, takeOver } from "./take-over.js";
import { Writer } from "./writer.js";

export interface OpenOptions<E> {
  readonly schema: ZodType<E>;
  /** The right to write. Default: a lease of the log's own, held until `close`. All writers must use the same kind. */
  readonly fence?: Fence | undefined;
  /** An entry up to which the log is known to be good. Default: every checksum is verified. */
  readonly from?: Cursor | undefined;
  /** Without a fence: how long to wait for another writer to close before `lease-busy`. Default: 10 s. */
  readonly waitMs?: number | undefined;
  /** Aborts the opening. It has no effect on a log that is open. */
  readonly signal?: AbortSignal | undefined;
  readonly disk?: Disk | undefined;
  readonly clock?: Clock | undefined;
}

export interface Log<E> {
  /**
   * Takes the next number at once, and resolves when the event is synced and the fence still holds. An event that is
   * refused as invalid takes no number. Any other rejection leaves the outcome unknown, and the log must be reopened.
   */
  append(event: E): Promise<Entry<E>>;
  /** The last number given out, whether or not its append has resolved; 0 in an empty log. */
  readonly lastSeq: number;
  /** What this opening set aside. */
  readonly repairs: readonly Repair[];
  /** Waits for pending appends. A fence that was passed in stays held. May be repeated. */
  close(): Promise<void>;
}

/** A fence cannot tell two of its own writers apart, so each fence may have one at a time in a directory. */
const inUse = new WeakMap<Fence, Map<string, { writer?: Writer }>>();

function reserve(fence: Fence, directory: string): { slot: { writer?: Writer }; free(): void } {
  const slots = inUse.get(fence) ?? new Map<string, { writer?: Writer }>();
  inUse.set(fence, slots);
  if (slots.has(directory) && !slots.get(directory)?.writer?.failed) {
    throw new DoggedError("log-already-open", `The log at ${directory} is already open with this fence.`, {
      hint: "Share the open log, or close it first.",
    });
  }
  const slot = {};
  slots.set(directory, slot);
  return { slot, free: () => void (slots.get(directory) === slot && slots.delete(directory)) };
}

async function openFenced<E>(place: Place, fence: Fence, options: OpenOptions<E>): Promise<Log<E>> {
  const { slot, free } = reserve(fence, place.directory);
  try {
    const { start, repairs } = await takeOver(place, fence, options);
    if (start.seq === 0) await syncName(place.directory, place);
    const file = await openForAppending(place.disk, segmentPath(place, start.segment));
    const writer = new Writer(place, file, fence, start);
    slot.writer = writer;
    let closing: Promise<void> | undefined;
    return {
      repairs,
      get lastSeq(): number {
        return writer.lastSeq;
      },
      async append(event: E): Promise<Entry<E>> {
        if (closing) {
          throw new DoggedError("log-closed", `The log at ${place.directory} is closed.`, { hint: "Open it again." });
        }
        const { json, value } = encodeEvent(event, options.schema);
        const { cursor, stored } = writer.add(json);
        await stored;
        return { seq: cursor.seq, event: value, cursor };
      },
      close(): Promise<void> {
        closing ??= writer.close().finally(free);
        return closing;
      },
    };
  } catch (error) {
    free();
    throw error;
  }
}

async function openLeased<E>(place: Place, options: OpenOptions<E>): Promise<Log<E>> {
  const { clock, signal, waitMs } = options;
  // On demand: readers, and writers with a fence, need none of it.
  const { openLeases } = await installed(import("@dogged/locks-and-leases"));
  const leases = openLeases(join(place.directory, "lease"), { disk: place.disk, clock });
  const lease = await leases.acquire("writer", { waitMs, signal });
  try {
    const log = await openFenced(place, lease, options);
    const { close } = log;
    return Object.assign(log, { close: () => close().finally(() => lease.release()) });
  } catch (error) {
    // If the release fails too, the lease expires. The first failure is the one to report.
    await Promise.allSettled([lease.release()]);
    throw error;
  }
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
