import { isAscii } from "node:buffer";
import { DoggedError, firstIssue } from "@dogged/errors";
import { stringifyOr, tryParseJson } from "@dogged/system";
import type { ZodType } from "zod";
import type { Chunk } from "./chain.js";
import type { Entry } from "./cursor.js";
import { logDamaged } from "./errors.js";
import { MAX_EVENT_BYTES, NEWLINE, prefixOf, TRAILER_BYTES } from "./record.js";

function refused(problem: string, cause?: unknown): DoggedError {
  return new DoggedError("event-invalid", `The event was not appended: ${problem}`, {
    hint: "Append plain JSON data that fits the log's schema.",
    cause,
  });
}

/** Checks the event as readers will get it, after its trip through JSON, so that no append can spoil a replay. */
export function encodeEvent<E>(event: E, schema: ZodType<E>): { json: string; value: E } {
  const json = stringifyOr(event, refused);
  if (json.length * 3 > MAX_EVENT_BYTES && Buffer.byteLength(json) > MAX_EVENT_BYTES) {
    throw new DoggedError("event-too-large", `The event takes ${Buffer.byteLength(json)} bytes; the limit is 16 MiB.`, {
      hint: "Store the payload elsewhere, and append a reference to it.",
    });
  }
  const result = schema.safeParse(JSON.parse(json));
  if (!result.success) throw refused(firstIssue(result.error), result.error);
  return { json, value: result.data };
}

/** The entries of a chunk. At one that cannot be read it stops, and gives the error with those before it. */
export function decodeEvents<E>(
  { lines, start, end }: Chunk,
  schema: ZodType<E>,
  path: string,
): { entries: Entry<E>[]; error?: DoggedError } {
  const ascii = isAscii(lines);
  const text = lines.toString(ascii ? "latin1" : "utf8");
  const entries: Entry<E>[] = [];
  const { segment } = start;
  let { seq } = start;
  let bytes = 0;
  let prefixLength = 0;
  let nextPowerOfTen = 0;
  for (let from = 0; from < text.length; ) {
    if (++seq >= nextPowerOfTen) {
      prefixLength = prefixOf(seq).length;
      nextPowerOfTen = 10 ** String(seq).length;
    }
    const to = text.indexOf("\n", from) + 1;
    const value = tryParseJson(text.slice(from + prefixLength, to - TRAILER_BYTES));
    if (value === undefined)
      return { entries, error: logDamaged(path, start.offset + bytes, `event ${seq} is not JSON`) };
    const result = schema.safeParse(value);
    if (!result.success) {
      const message = `Event ${seq}, at byte ${start.offset + bytes} of ${path}, does not fit the schema`;
      const hint = "Read the log with a schema that accepts every event that was ever appended to it.";
      const options = { hint, cause: result.error };
      return { entries, error: new DoggedError("event-invalid", `${message}: ${firstIssue(result.error)}`, options) };
    }
    bytes = ascii ? to : lines.indexOf(NEWLINE, bytes) + 1;
    const cursor = { seq, segment, offset: start.offset + bytes, crc: text.slice(to - 11, to - 3) };
    entries.push({ seq, event: result.data, cursor });
    from = to;
  }
  if (seq === end.seq) return { entries };
  return {
    entries: [],
    error: logDamaged(path, start.offset, `the numbers after event ${start.seq} are out of order`),
  };
}
