import { crc32 } from "node:zlib";
import { Chain } from "./chain.js";
import type { Cursor } from "./cursor.js";
import type { Fence } from "./fence.js";
import { hex } from "./record.js";
import { encodeHeader, type Header, type Place, readAt, segmentPath, withSegment } from "./segment.js";

/** Bytes that were never acknowledged and were moved out of a segment: a torn record, or a deposed writer's last words. */
export interface Repair {
  /** The segment that ended with them. */
  readonly path: string;
  readonly offset: number;
  readonly bytes: number;
  readonly savedAs: string;
}

/** Reads to the end, and gives the header of the segment that would come next. */
async function nextHeader(chain: Chain, epoch: number, state: Header["state"], signal?: AbortSignal): Promise<Header> {
  for await (const _checked of chain.advance()) signal?.throwIfAborted();
  if (!chain.reached) return { segment: 1, epoch, state, previous: null };
  const { segment, position } = chain.reached;
  const previous = { epoch: segment.epoch, length: position.offset, seq: position.seq, crc: position.crc };
  return { segment: segment.segment + 1, epoch, state, previous };
}

/** Readers ignore what lies past a segment's recorded length. Moving it out keeps the file fit for `jq`. */
async function setAside(place: Place, fence: Fence, { segment, previous }: Header): Promise<Repair[]> {
  if (!previous) return [];
  const path = segmentPath(place, segment - 1);
  const offset = previous.length;
  const excess = ((await place.disk.stat(path))?.size ?? 0) - offset;
  if (excess <= 0) return [];
  const tail = await withSegment(place, segment - 1, (file) => readAt(file, offset, excess));
  const savedAs = `${path}.${hex(crc32(tail))}.torn`;
  await fence.commit(savedAs, tail);
  const file = await place.disk.open(path, "append");
  try {
    await file.truncate(offset);
    await file.sync();
  } finally {
    await file.close();
  }
  return [{ path, offset, bytes: tail.length, savedAs }];
}

/**
 * Closes the last segment and publishes the next, in two fenced commits.
 *
 * The reservation holds the length read after the fence was won, which covers every acknowledged record; readers stop there
 * for as long as it stands. But the deposed writer may have written more before the reservation appeared, and a reader may have
 * seen that. So the segment is read on after the reservation, and only that length is final.
 */
export async function takeOver(
  place: Place,
  fence: Fence,
  { from, signal }: { readonly from?: Cursor | undefined; readonly signal?: AbortSignal | undefined },
): Promise<{ start: Cursor; repairs: Repair[] }> {
  const chain = await Chain.open(place, "writer", from);
  const reservation = await nextHeader(chain, fence.epoch, "claimed", signal);
  if (reservation.previous) await fence.commit(segmentPath(place, reservation.segment), encodeHeader(reservation).line);

  const header = await nextHeader(chain, fence.epoch, "open");
  if (header.previous) await withSegment(place, header.segment - 1, (file) => file.sync());
  // The last writer may have died before it tidied up, or its own predecessor may have written since.
  const earlier = chain.reached ? await setAside(place, fence, chain.reached.segment) : [];
  const { line, start } = encodeHeader(header);
  await fence.commit(segmentPath(place, header.segment), line);
  return { start, repairs: [...earlier, ...(await setAside(place, fence, header))] };
}
