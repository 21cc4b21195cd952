// Every line ends with the CRC-32 of all that stands before that field in its segment. So one pass over many lines
// checks them all, and a line that was removed, repeated or moved is caught like a changed one.
import { crc32 } from "node:zlib";
import type { Cursor } from "./cursor.js";

export const NEWLINE = 0x0a;
export const MAX_EVENT_BYTES: number = 16 * 1024 * 1024;
export const MAX_LINE_BYTES: number = MAX_EVENT_BYTES + 64;

export const trailerOf = (crc: string): string => `,"crc":"${crc}"}\n`;
export const TRAILER_BYTES: number = trailerOf("00000000").length;
export const prefixOf = (seq: number): string => `{"seq":${seq},"event":`;

const HEX_BYTES = Array.from({ length: 256 }, (_, byte) => byte.toString(16).padStart(2, "0"));

/** By table: `toString(16)` takes its slow path, for fractions, with a number of 32 bits. */
export const hex = (crc: number): string =>
  `${HEX_BYTES[crc >>> 24]}${HEX_BYTES[(crc >>> 16) & 255]}${HEX_BYTES[(crc >>> 8) & 255]}${HEX_BYTES[crc & 255]}`;

/** The checksum of a segment up to and including the line that ends with `crc`. */
const resume = (crc: string): number => crc32(trailerOf(crc), Number.parseInt(crc, 16));

/** The `crc` field of the line that ends at `end`. */
export const crcAt = (bytes: Buffer, end: number): string => bytes.toString("latin1", end - 11, end - 3);

export function encodeRecord(after: Cursor, json: string): { line: string; cursor: Cursor } {
  const seq = after.seq + 1;
  const body = prefixOf(seq) + json;
  const crc = hex(crc32(trailerOf(after.crc) + body, Number.parseInt(after.crc, 16)));
  const offset = after.offset + Buffer.byteLength(body) + TRAILER_BYTES;
  return { line: body + trailerOf(crc), cursor: { seq, segment: after.segment, offset, crc } };
}

/** What a whole line that ends at `offset` says about its place, unchecked; `undefined` if it is no record. */
export function cursorOfLine(line: Buffer, segment: number, offset: number): Cursor | undefined {
  const seq = /^\{"seq":([1-9]\d{0,14}),"event":/.exec(line.toString("latin1", 0, 40))?.[1];
  const crc = /^,"crc":"([0-9a-f]{8})"\}\n$/.exec(line.toString("latin1", line.length - TRAILER_BYTES))?.[1];
  return seq && crc ? { seq: Number(seq), segment, offset, crc } : undefined;
}

/** The end of `lines`, if they are whole and are what was written after `start`. */
function verify(lines: Buffer, start: Cursor): Cursor | undefined {
  const lastLine = lines.subarray(lines.subarray(0, -1).lastIndexOf(NEWLINE) + 1);
  const end = cursorOfLine(lastLine, start.segment, start.offset + lines.length);
  return end && end.crc === hex(crc32(lines.subarray(0, -TRAILER_BYTES), resume(start.crc))) ? end : undefined;
}

/** The end of the intact records with which `lines` begins: `start` itself if there is none. */
export function endOfIntact(lines: Buffer, start: Cursor): Cursor {
  const whole = verify(lines, start);
  if (whole) return whole;
  for (let end = start; ; ) {
    const from = end.offset - start.offset;
    const next = verify(lines.subarray(from, lines.indexOf(NEWLINE, from) + 1), end);
    if (!next) return end;
    end = next;
  }
}
