import { closeSync, openSync, readSync, statSync } from "node:fs";
import { StringDecoder } from "node:string_decoder";
import { setImmediate } from "node:timers/promises";
import { sleepUnlessAborted, systemClock } from "@dogged/system";

/** How often files and processes are looked at when nothing announces a change. */
export const POLL_MS = 25;
/** A longer line is cut to this many bytes. */
export const MAX_LINE_BYTES: number = 16 * 1024 * 1024;
// V8 frees a string of 128 kB or more only in a full collection, which lets a flood of output pile up.
const CHUNK_BYTES = 48 * 1024;
const NEWLINE = 0x0a;
/** Shared by all readers: a piece is read and copied out without waiting in between. */
const scratch = Buffer.allocUnsafe(CHUNK_BYTES);

const withoutReturn = (line: string): string => (line.endsWith("\r") ? line.slice(0, -1) : line);

/** Reads the lines of a growing file, a bounded piece at a time. */
export class LineReader {
  readonly #path: string;
  #position: number;
  #parts: Buffer[] = [];
  #partBytes = 0;

  constructor(path: string, from: number = 0) {
    this.#path = path;
    this.#position = from;
  }

  /** The lines that the next piece completes, or `undefined` if the file has nothing new or does not exist. */
  read(): string[] | undefined {
    const size = this.#size();
    if (size < this.#position) {
      // The writer truncated the file, as `> /dev/stdout` does on Linux.
      this.#position = 0;
      return this.#rest();
    }
    if (size === this.#position) return undefined;

    const chunk = this.#readChunk(Math.min(size - this.#position, CHUNK_BYTES));
    const [first, last] = [chunk.indexOf(NEWLINE), chunk.lastIndexOf(NEWLINE)];
    this.#keep(first < 0 ? chunk : chunk.subarray(0, first));
    if (first < 0) return [];
    const whole = last > first ? chunk.toString("utf8", first + 1, last).split("\n") : [];
    const lines = [this.#take(), ...whole].map(withoutReturn);
    this.#keep(chunk.subarray(last + 1));
    return lines;
  }

  /** All that the file holds now, in pieces, with its last line even if that has no line break. */
  async *drain(): AsyncGenerator<string[], void> {
    const end = this.#size();
    for (let lines = this.read(); lines; lines = this.#position < end ? this.read() : undefined) {
      yield lines;
      if (this.#position < end) await setImmediate();
    }
    yield this.#rest();
  }

  #size(): number {
    return statSync(this.#path, { throwIfNoEntry: false })?.size ?? this.#position;
  }

  #rest(): string[] {
    return this.#partBytes > 0 ? [withoutReturn(this.#take())] : [];
  }

  #readChunk(length: number): Buffer {
    const fd = openSync(this.#path, "r");
    try {
      const chunk = scratch.subarray(0, readSync(fd, scratch, 0, length, this.#position));
      this.#position += chunk.length;
      return chunk;
    } finally {
      closeSync(fd);
    }
  }

  #keep(bytes: Buffer): void {
    const part = bytes.subarray(0, MAX_LINE_BYTES - this.#partBytes);
    if (part.length === 0) return;
    this.#parts.push(Buffer.from(part));
    this.#partBytes += part.length;
  }

  #take(): string {
    const bytes = Buffer.concat(this.#parts);
    this.#parts = [];
    this.#partBytes = 0;
    // The decoder holds back a character that the cut has split.
    return bytes.length < MAX_LINE_BYTES ? bytes.toString() : new StringDecoder().write(bytes);
  }
}

export interface FollowOptions {
  /** After an abort, what the file holds is still delivered, an unterminated last line too; then the lines end. */
  readonly signal?: AbortSignal | undefined;
  /** The byte offset to begin at. Default: 0. */
  readonly from?: number | undefined;
}

/** The lines of a file as it grows, without their line breaks. The file need not exist yet. */
export async function* followLines(path: string, { signal, from }: FollowOptions = {}): AsyncGenerator<string, void> {
  const reader = new LineReader(path, from);
  while (!signal?.aborted) {
    const lines = reader.read();
    yield* lines ?? [];
    await (lines ? setImmediate() : sleepUnlessAborted(systemClock, POLL_MS, { signal }));
  }
  for await (const lines of reader.drain()) yield* lines;
}
