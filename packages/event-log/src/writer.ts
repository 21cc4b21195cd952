import { DoggedError } from "@dogged/errors";
import { syncName } from "@dogged/system";
import type { Entry } from "./cursor.js";
import { writeFailed } from "./errors.js";
import { encodeEvent } from "./events.js";
import type { Fence } from "./fence.js";
import { openForAppending } from "./quick-sync.js";
import type { ReadOptions } from "./read.js";
import { encodeRecord } from "./record.js";
import { type Place, segmentPath } from "./segment.js";
import { type Repair, takeOver } from "./take-over.js";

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

// Bounds the buffer of one write, however many appends share a sync.
const WRITE_CHARACTERS = 1024 * 1024;

/**
 * Appends to a new segment. Records that arrive together, or during a sync, are written and synced together.
 * `onEnd` is called when it has failed and when it is closed: after either it writes nothing more.
 */
export async function openWriter<E>(
  place: Place,
  fence: Fence,
  options: ReadOptions<E>,
  onEnd: () => void,
): Promise<Log<E>> {
  const { start, repairs } = await takeOver(place, fence, options);
  if (start.seq === 0) await syncName(place.directory, place);
  const path = segmentPath(place, start.segment);
  const successorPath = segmentPath(place, start.segment + 1);
  const file = await openForAppending(place.disk, path);
  let end = start;
  /** The lines of the next batch. */
  const gathered: string[] = [];
  /** Each batch waits for the one before, so a failure rejects all later ones. */
  let lastBatch: Promise<void> = Promise.resolve();
  let failure: { readonly error: unknown } | undefined;
  let closing: Promise<void> | undefined;

  async function store(lines: readonly string[]): Promise<void> {
    try {
      let text = "";
      for (const line of lines) {
        if (text.length >= WRITE_CHARACTERS) {
          await file.write(Buffer.from(text));
          text = "";
        }
        text += line;
      }
      await file.write(Buffer.from(text));
      await file.sync();
    } catch (error) {
      throw writeFailed(path, error);
    }
  }

  async function storeBatch(): Promise<void> {
    await new Promise(setImmediate);
    try {
      await store(gathered.splice(0));
      // Checked after the write: whoever takes over later reads the segment later still, and so keeps these records.
      await fence.assertHeld();
      if (await place.disk.stat(successorPath)) {
        throw new DoggedError("log-taken-over", `Another writer has opened the log at ${place.directory}.`, {
          hint: "Let all writers of one log take their fence from the same lease.",
        });
      }
    } catch (error) {
      failure = { error };
      onEnd();
      throw error;
    }
  }

  return {
    repairs,
    get lastSeq(): number {
      return end.seq;
    },
    async append(event: E): Promise<Entry<E>> {
      if (closing) {
        throw new DoggedError("log-closed", `The log at ${place.directory} is closed.`, { hint: "Open it again." });
      }
      const { json, value } = encodeEvent(event, options.schema);
      if (failure) throw failure.error;
      const { line, cursor } = encodeRecord(end, json);
      end = { ...cursor };
      if (gathered.length === 0) lastBatch = lastBatch.then(storeBatch);
      gathered.push(line);
      await lastBatch;
      return { seq: cursor.seq, event: value, cursor };
    },
    close(): Promise<void> {
      // The failure of a pending record is reported to whoever appended it.
      const closeFile = (): Promise<void> => file.close();
      closing ??= lastBatch.then(closeFile, closeFile).finally(onEnd);
      return closing;
    },
  };
}
