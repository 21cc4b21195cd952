import { type FSWatcher, watch } from "node:fs";
import { type Clock, sleepUnlessAborted, systemClock } from "@dogged/system";
import { Chain } from "./chain.js";
import type { Entry } from "./cursor.js";
import { logMissing } from "./errors.js";
import { batchesOf, placeOf, type ReadOptions } from "./read.js";

export interface FollowOptions<E> extends ReadOptions<E> {
  readonly clock?: Clock | undefined;
}

const POLL_MS = 500;

/** Notices only shorten the wait. Where the system gives none (network drives, no watches left), the poll remains. */
function tryWatch(directory: string, onChange: () => void): FSWatcher | undefined {
  try {
    return watch(directory, { persistent: false }, onChange).on("error", onChange);
  } catch {
    return undefined;
  }
}

/** Like `readLog`, and then each new entry, from whichever process owns the log. An abort ends it without an error. */
export async function* followLog<E>(directory: string, options: FollowOptions<E>): AsyncIterable<Entry<E>> {
  const { schema, from, signal, disk, clock = systemClock } = options;
  if (signal?.aborted) return;
  const place = placeOf(directory, disk);
  const chain = await Chain.open(place, "reader", from);
  let changed = new AbortController();
  const wake = (): void => changed.abort();
  const watcher = tryWatch(place.directory, wake);
  signal?.addEventListener("abort", wake);
  try {
    while (!signal?.aborted) {
      // Renewed before the read, so that a change during the read cuts the next wait short.
      changed = new AbortController();
      for await (const batch of batchesOf(chain, place, schema)) {
        for (const entry of batch) {
          if (signal?.aborted) return;
          yield entry;
        }
      }
      if (!chain.reached && !(await place.disk.stat(place.directory))) throw logMissing(place.directory);
      await sleepUnlessAborted(clock, POLL_MS, { signal: changed.signal });
    }
  } finally {
    signal?.removeEventListener("abort", wake);
    watcher?.close();
  }
}
