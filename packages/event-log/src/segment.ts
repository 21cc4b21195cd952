import { join } from "node:path";
import { crc32 } from "node:zlib";
import { DoggedError } from "@dogged/errors";
import { type Disk, type DiskFile, tryParseJson, unlessMissing } from "@dogged/system";
import { z } from "zod";
import type { Cursor } from "./cursor.js";
import { logDamaged, logMissing } from "./errors.js";
import { crcAt, hex, NEWLINE, TRAILER_BYTES, trailerOf } from "./record.js";
import { highestSegment, segmentName } from "./segment-name.js";

const FORMAT = 1;
const MAX_HEADER_BYTES = 1024;

const headerSchema = z.object({
  segment: z.int().min(1),
  epoch: z.number(),
  // `claimed`: a new writer has announced itself, and `previous` is only the least that it will keep.
  state: z.enum(["claimed", "open"]),
  previous: z.object({ epoch: z.number(), length: z.int().min(1), seq: z.int().min(0), crc: z.string() }).nullable(),
});

export type Header = z.infer<typeof headerSchema>;

export interface Segment extends Header {
  /** The place after the header line. */
  readonly start: Cursor;
}

/** Where a log's files are. */
export interface Place {
  readonly directory: string;
  readonly disk: Disk;
}

export function segmentPath({ directory }: Place, segment: number): string {
  return join(directory, segmentName(segment));
}

/** The highest segment number, or 0 in an empty log. */
export async function lastSegment({ directory, disk }: Place): Promise<number> {
  const names = await unlessMissing(disk.list(directory));
  if (!names) throw logMissing(directory);
  return highestSegment(names);
}

/** Up to `length` bytes from `position`; fewer only at the end of the file. */
export async function readAt(file: DiskFile, position: number, length: number): Promise<Buffer> {
  const buffer = Buffer.allocUnsafe(length);
  let filled = 0;
  while (filled < length) {
    const count = await file.read(buffer.subarray(filled), position + filled);
    if (count === 0) break;
    filled += count;
  }
  return buffer.subarray(0, filled);
}

/** Runs `work` on a segment that must exist. */
export async function withSegment<T>(place: Place, segment: number, work: (file: DiskFile) => Promise<T>): Promise<T> {
  const file = await unlessMissing(place.disk.open(segmentPath(place, segment), "read"));
  if (!file) throw await segmentMissing(place, segment);
  return work(file).finally(() => file.close());
}

export async function segmentMissing(place: Place, segment: number): Promise<DoggedError> {
  if (!(await place.disk.stat(place.directory))) return logMissing(place.directory);
  return logDamaged(segmentPath(place, segment), 0, "the file is missing");
}

export function encodeHeader(header: Header): { line: string; start: Cursor } {
  const body = JSON.stringify({ format: FORMAT, ...header }).slice(0, -1);
  const crc = hex(crc32(body));
  const line = body + trailerOf(crc);
  return { line, start: { seq: header.previous?.seq ?? 0, segment: header.segment, offset: line.length, crc } };
}

function headerProblem(line: Buffer): string {
  if (line[0] === 0xff || line[0] === 0xfe) return "the file was saved as UTF-16, and must be UTF-8";
  if (line[0] === 0xef) return "the file was saved with a byte order mark";
  if (line.at(-2) === 0x0d) return "the file was saved with CRLF line ends, and must have LF";
  return "the first line is not an intact segment header";
}

function decodeHeader(bytes: Buffer, path: string, number: number): Segment {
  const line = bytes.subarray(0, bytes.indexOf(NEWLINE) + 1);
  const text = line.toString();
  const format = /^\{"format":(\d+),/.exec(text)?.[1];
  if (!format || !text.endsWith(trailerOf(hex(crc32(line.subarray(0, -TRAILER_BYTES)))))) {
    throw logDamaged(path, 0, headerProblem(line));
  }
  if (Number(format) > FORMAT) {
    throw new DoggedError("log-too-new", `${path} has format ${format}; this version reads up to ${FORMAT}.`, {
      hint: "Upgrade to the version that wrote it.",
    });
  }
  const header = headerSchema.safeParse(tryParseJson(text)).data;
  if (header?.segment !== number) throw logDamaged(path, 0, `the header is not that of segment ${number}`);
  const crc = crcAt(line, line.length);
  return { ...header, start: { seq: header.previous?.seq ?? 0, segment: number, offset: line.length, crc } };
}

export async function readSegment(place: Place, number: number): Promise<Segment> {
  const bytes = await withSegment(place, number, (file) => readAt(file, 0, MAX_HEADER_BYTES));
  return decodeHeader(bytes, segmentPath(place, number), number);
}

export async function findSegment(place: Place, number: number): Promise<Segment | undefined> {
  return (await place.disk.stat(segmentPath(place, number))) && readSegment(place, number);
}
