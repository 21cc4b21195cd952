import { setImmediate } from "node:timers/promises";
import { type DiskFile, ignoring } from "@dogged/system";
import { cursorAt } from "./backwards.js";
import { type Cursor, cursorSchema } from "./cursor.js";
import { cursorInvalid, logDamaged } from "./errors.js";
import { endOfIntact, MAX_LINE_BYTES, NEWLINE } from "./record.js";
import {
  findSegment,
  lastSegment,
  type Place,
  readAt,
  readSegment,
  type Segment,
  segmentMissing,
  segmentPath,
  withSegment,
} from "./segment.js";

const CHUNK_BYTES = 64 * 1024;
// The disk answers reads inline, so a long replay would otherwise hold up timers and signals.
const CHUNKS_PER_TURN = 16;

/** Whole records whose checksums are right, and that no later writer can leave out. */
export interface Chunk {
  readonly lines: Buffer;
  readonly start: Cursor;
  readonly end: Cursor;
}

/** A `writer` decides where the last segment ends, so it reads past the bound that a reservation sets for a `reader`. */
type ReadAs = "reader" | "writer";

async function readLines(file: DiskFile, offset: number): Promise<{ lines: Buffer; more: boolean }> {
  for (let length = CHUNK_BYTES; ; length *= 4) {
    const bytes = await readAt(file, offset, length);
    const lines = bytes.subarray(0, bytes.lastIndexOf(NEWLINE) + 1);
    const more = bytes.length === length;
    if (lines.length > 0 || !more || length > MAX_LINE_BYTES) return { lines, more };
  }
}

/** A position in the chain of segments that only moves forward. It holds no file open between steps. */
export class Chain {
  /** How far it has read, and in which segment; `undefined` while the log has no segment. */
  reached: { readonly segment: Segment; readonly position: Cursor } | undefined;
  readonly #place: Place;
  readonly #readAs: ReadAs;
  /** How many segments were there at the start: one that is absent below this number has been lost. */
  readonly #known: number;
  #successor: Segment | undefined;
  #syncedBytes = 0;

  private constructor(place: Place, readAs: ReadAs, known: number) {
    this.#place = place;
    this.#readAs = readAs;
    this.#known = known;
  }

  static async open(place: Place, readAs: ReadAs, from: Cursor | undefined): Promise<Chain> {
    const chain = new Chain(place, readAs, await lastSegment(place));
    if (from === undefined) return chain;
    const cursor = cursorSchema.safeParse(from).data;
    if (!cursor || cursor.segment > chain.#known) throw cursorInvalid(place.directory);
    const segment = await readSegment(place, cursor.segment);
    const found = await withSegment(place, cursor.segment, (file) => cursorAt(file, cursor.segment, cursor.offset));
    if (found?.seq !== cursor.seq || found.crc !== cursor.crc) throw cursorInvalid(place.directory);
    chain.#enter(segment, cursor);
    return chain;
  }

  /** A reader at a place that was taken from the files themselves. */
  static at(place: Place, known: number, segment: Segment, position: Cursor): Chain {
    const chain = new Chain(place, "reader", known);
    chain.#enter(segment, position);
    return chain;
  }

  /** Gives what follows, up to the present end. Call it again for what has come since. */
  async *advance(): AsyncGenerator<Chunk, void> {
    const first = this.reached ? undefined : await this.#find(1);
    if (first) this.#enter(first, first.start);
    for (let step = 1; this.reached; step++) {
      if (step % CHUNKS_PER_TURN === 0) await setImmediate();
      const { segment, position: start } = this.reached;
      const { lines, more } = await this.#readKept(start);
      const end = endOfIntact(lines, start);
      this.reached = { segment, position: end };
      if (end !== start) yield { lines: lines.subarray(0, end.offset - start.offset), start, end };
      if (end.offset < start.offset + lines.length || (more && end === start)) {
        throw this.#damaged(end, `the line after event ${end.seq} is not what was written`);
      }
      if (!more && !this.#crossOver(end)) return;
    }
  }

  /**
   * The bytes are read first, and the successor is looked for second. A new writer does the reverse: it reserves the next
   * segment, then reads this one. So either the reservation is seen here, or the writer sees, and keeps, all of these lines.
   */
  #readKept({ segment, offset }: Cursor): Promise<{ lines: Buffer; more: boolean }> {
    return withSegment(this.#place, segment, async (file) => {
      const read = await readLines(file, offset);
      if (read.lines.length === 0 && (await file.size()) < offset) {
        throw logDamaged(segmentPath(this.#place, segment), offset, "the file was cut short while it was being read");
      }
      if (this.#successor?.state !== "open") this.#successor = await this.#find(segment + 1);
      const { state, previous } = this.#successor ?? {};
      const room = previous && (state === "open" || this.#readAs === "reader") ? previous.length - offset : Infinity;
      const kept = room > read.lines.length ? read : { lines: read.lines.subarray(0, Math.max(0, room)), more: false };
      if (state !== "open" && this.#readAs === "reader" && kept.lines.length > 0) {
        await this.#makeDurable(file, offset + kept.lines.length);
      }
      // The segment may have grown between the read and its close: a second read has all of it.
      if (state === "open" && !kept.more && kept.lines.length < room) {
        const { lines, more } = await readLines(file, offset);
        return { lines: lines.subarray(0, room), more: more && lines.length < room };
      }
      return kept;
    });
  }

  /** The writer may not have synced yet, and a power cut must not take back what a reader has seen. */
  async #makeDurable(file: DiskFile, end: number): Promise<void> {
    if (end <= this.#syncedBytes) return;
    this.#syncedBytes = await file.size();
    // Read-only media have nothing to sync.
    await file.sync().catch(ignoring("EROFS", "EINVAL"));
  }

  #crossOver(end: Cursor): boolean {
    const next = this.#successor;
    if (next?.state !== "open") return false;
    if (next.previous?.length !== end.offset || next.previous.crc !== end.crc) {
      const expected = `segment ${next.segment} continues from event ${next.previous?.seq}`;
      throw this.#damaged(end, `${expected} at byte ${next.previous?.length}, which is not in this file`);
    }
    this.#enter(next, next.start);
    return true;
  }

  async #find(number: number): Promise<Segment | undefined> {
    const segment = await findSegment(this.#place, number);
    if (!segment && number <= this.#known) throw await segmentMissing(this.#place, number);
    if (segment?.state === "claimed" && number < this.#known) {
      throw logDamaged(segmentPath(this.#place, number), 0, "later segments follow it, but it was never opened");
    }
    return segment;
  }

  #enter(segment: Segment, position: Cursor): void {
    this.reached = { segment, position };
    this.#successor = undefined;
    this.#syncedBytes = 0;
  }

  #damaged({ segment, offset }: Cursor, problem: string): Error {
    return logDamaged(segmentPath(this.#place, segment), offset, problem);
  }
}
