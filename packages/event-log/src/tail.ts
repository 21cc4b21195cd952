import { DoggedError } from "@dogged/errors";
import { countBack, cursorAt } from "./backwards.js";
import { Chain } from "./chain.js";
import type { Entry } from "./cursor.js";
import { batchesOf, placeOf, type ReadOptions } from "./read.js";
import { findSegment, lastSegment, type Place, readSegment, withSegment } from "./segment.js";

export type TailOptions<E> = Omit<ReadOptions<E>, "from">;

/** A chain with at least `count` entries ahead of it, found from the end. */
async function stepBack(place: Place, count: number): Promise<Chain> {
  const last = await lastSegment(place);
  let wanted = count;
  for (let number = last; number >= 1; number--) {
    const segment = await readSegment(place, number);
    if (segment.state === "claimed") continue;
    const position = await withSegment(place, number, async (file) => {
      // The size first and the successor second, as in reading forwards.
      const size = await file.size();
      const kept = (await findSegment(place, number + 1))?.previous?.length ?? size;
      const { found, offset } = await countBack(file, kept, wanted + 1);
      if (found <= wanted) {
        wanted -= found - 1;
        return undefined;
      }
      // Where that line is no record, reading the segment from its start names the damage.
      return (await cursorAt(file, number, offset)) ?? segment.start;
    });
    if (position) return Chain.at(place, last, segment, position);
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
