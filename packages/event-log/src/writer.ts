import { DoggedError } from "@dogged/errors";
import type { DiskFile } from "@dogged/system";
import type { Cursor } from "./cursor.js";
import { writeFailed } from "./errors.js";
import type { Fence } from "./fence.js";
import { encodeRecord } from "./record.js";
import { type Place, segmentPath } from "./segment.js";

// Bounds the buffer of one write, however many appends share a sync.
const WRITE_CHARACTERS = 1024 * 1024;

interface Batch {
  readonly lines: string[];
  readonly stored: Promise<void>;
}

/** Appends to one segment. Records that arrive together, or during a sync, are written and synced together. */
export class Writer {
  readonly #place: Place;
  readonly #file: DiskFile;
  readonly #fence: Fence;
  readonly #successorPath: string;
  #end: Cursor;
  #gathering: Batch | undefined;
  /** Each batch waits for the one before, so a failure rejects all later ones. */
  #last: Promise<void> = Promise.resolve();
  #failure: { readonly error: unknown } | undefined;

  constructor(place: Place, file: DiskFile, fence: Fence, start: Cursor) {
    this.#place = place;
    this.#file = file;
    this.#fence = fence;
    this.#successorPath = segmentPath(place, start.segment + 1);
    this.#end = start;
  }

  get lastSeq(): number {
    return this.#end.seq;
  }

  /** Whether it has failed, after which it writes nothing more. */
  get failed(): boolean {
    return this.#failure !== undefined;
  }

  add(json: string): { cursor: Cursor; stored: Promise<void> } {
    if (this.#failure) throw this.#failure.error;
    const { line, cursor } = encodeRecord(this.#end, json);
    this.#end = { ...cursor };
    this.#gathering ??= this.#startBatch();
    this.#gathering.lines.push(line);
    return { cursor, stored: this.#gathering.stored };
  }

  /** Lets pending records settle. Their failure is reported to those who appended them. */
  async close(): Promise<void> {
    await Promise.allSettled([this.#last]);
    await this.#file.close();
  }

  #startBatch(): Batch {
    const lines: string[] = [];
    this.#last = this.#last.then(async () => {
      await new Promise(setImmediate);
      this.#gathering = undefined;
      try {
        await this.#store(lines);
        await this.#assertSoleWriter();
      } catch (error) {
        this.#failure = { error };
        throw error;
      }
    });
    return { lines, stored: this.#last };
  }

  async #store(lines: readonly string[]): Promise<void> {
    try {
      let text = "";
      for (const line of lines) {
        if (text.length >= WRITE_CHARACTERS) {
          await this.#file.write(Buffer.from(text));
          text = "";
        }
        text += line;
      }
      await this.#file.write(Buffer.from(text));
      await this.#file.sync();
    } catch (error) {
      throw writeFailed(segmentPath(this.#place, this.#end.segment), error);
    }
  }

  /** Checked after the write: whoever takes over later reads the segment later still, and so keeps these records. */
  async #assertSoleWriter(): Promise<void> {
    await this.#fence.assertHeld();
    if (await this.#place.disk.stat(this.#successorPath)) {
      throw new DoggedError("log-taken-over", `Another writer has opened the log at ${this.#place.directory}.`, {
        hint: "Let all writers of one log take their fence from the same lease.",
      });
    }
  }
}
