import { DoggedError } from "@dogged/errors";
import type { DiskFile } from "@dogged/system";
import { countBack, cursorAt } from "./backwards.js";
import { Chain } from "./chain.js";
import type { Cursor, Entry } from "./cursor.js";
import { batchesOf, placeOf, type ReadOptions } from "./read.js";
import { findSegment, lastSegment, type Place, readSegment, type Segment, withSegment } from "./segment.js";

export type TailOptions<E> = Omit<ReadOptions<E>, "from">;

/** The place before a segment's last `wanted` records or, if it has fewer, how many it has. */
async function stepBackIn(
  place: Place,
  file: DiskFile,
  { segment, start }: Segment,
  wanted: number,
): Promise<{ records: number; position?: Cursor }> {
  const keptLength = async (): Promise<number | undefined> => (await findSegment(place, segment + 1))?.previous?.length;
  for (;;) {
    const kept = await keptLength();
    const { found, offset } = await countBack(file, kept ?? (await file.size()), wanted + 1);
    // Where that line is no record, reading the segment from its start names the damage.
    const position = found > wanted ? ((await cursorAt(file, segment, offset)) ?? start) : undefined;
    // A takeover in the meantime may have left out lines that were counted.
    if ((await keptLength()) === kept) return { records: found - 1, position };
  }
}

/** A chain with at least `count` entries ahead of it, found from the end. */
async function stepBack(place: Place, count: number): Promise<Chain> {
  const last = await lastSegment(place);
  let wanted = count;
  for (let number = last; number >= 1; number--) {
    const segment = await readSegment(place, number);
    if (segment.state === "claimed") continue;
    const { records, position } = await withSegment(place, number, (file) => stepBackIn(place, file, segment, wanted));
    if (position) return Chain.at(place, last, segment, position);
    wanted -= records;
  }
  return Chain.open(place, "reader", undefined);
}

/** The last `count` entries, oldest first. What lies before them is neither read nor checked. */
export async function tailLog<E>(directory: string, count: number, options: TailOptions<E>): Promise<Entry<E>[]> {
  if (!(Number.isInteger(count) || count === Infinity) || count < 0) {
    throw new DoggedError("invalid-argument", `The count must be a whole number, 0 or more, but is ${count}.`, {
      hint: "For the last ten entries: tailLog(directory, 10, { schema })",
    });
  }
  const { schema, signal, disk } = options;
  signal?.throwIfAborted();
  const place = placeOf(directory, disk);
  const entries: Entry<E>[] = [];
  for await (const batch of batchesOf(await stepBack(place, count), place, schema)) {
    signal?.throwIfAborted();
    for (const entry of batch) entries.push(entry);
  }
  return entries.slice(Math.max(0, entries.length - count));
}
