import { resolve } from "node:path";
import { type Disk, systemDisk } from "@dogged/system";
import type { ZodType } from "zod";
import { Chain } from "./chain.js";
import type { Cursor, Entry } from "./cursor.js";
import { decodeEvents } from "./events.js";
import { flatten } from "./flatten.js";
import { type Place, segmentPath } from "./segment.js";

export interface ReadOptions<E> {
  readonly schema: ZodType<E>;
  /** Start after this entry. Default: at the beginning. */
  readonly from?: Cursor | undefined;
  readonly signal?: AbortSignal | undefined;
  readonly disk?: Disk | undefined;
}

export const placeOf = (directory: string, disk: Disk = systemDisk): Place => ({ directory: resolve(directory), disk });

/** The entries from a chain's position to the present end, in batches that are never empty. */
export async function* batchesOf<E>(chain: Chain, place: Place, schema: ZodType<E>): AsyncGenerator<Entry<E>[], void> {
  for await (const chunk of chain.advance()) {
    const { entries, error } = decodeEvents(chunk, schema, segmentPath(place, chunk.start.segment));
    if (entries.length > 0) yield entries;
    if (error) throw error;
  }
}

/** Like `readLog`, with one `await` for many entries. */
export async function* readLogBatches<E>(directory: string, options: ReadOptions<E>): AsyncIterable<Entry<E>[]> {
  const { schema, from, signal, disk } = options;
  signal?.throwIfAborted();
  const place = placeOf(directory, disk);
  for await (const batch of batchesOf(await Chain.open(place, "reader", from), place, schema)) {
    signal?.throwIfAborted();
    yield batch;
  }
}

/** The entries up to the present end, with every acknowledged one among them. An abort throws the signal's reason. */
export function readLog<E>(directory: string, options: ReadOptions<E>): AsyncIterable<Entry<E>> {
  return flatten(readLogBatches(directory, options), options.signal);
}
