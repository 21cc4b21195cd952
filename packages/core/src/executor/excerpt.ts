import { setImmediate } from "node:timers/promises";
import { clip, clipTail } from "@dogged/text";
import { FailureScanner } from "./failure-scanner.js";
import { readRange, sizeOf } from "./spool.js";

const EXCERPT_LENGTH = 6000;
const HEAD_LENGTH = 800;
const TAIL_LENGTH = 2000;
const CHUNK_BYTES = 256 * 1024;
const GAP = "\n[…]\n";

/** Makes text plain and masks its secrets. It is given whole chunks, so that no cut of ours can split a secret. */
export type Clean = (text: string) => string;

function headOf(text: string): string {
  const end = text.lastIndexOf("\n", HEAD_LENGTH);
  return end > HEAD_LENGTH / 2 ? text.slice(0, end) : clip(text, HEAD_LENGTH);
}

function tailOf(text: string, length: number): string {
  if (text.length <= length) return text;
  const start = text.indexOf("\n", text.length - length) + 1;
  return start > 0 && text.length - start > length / 2 ? text.slice(start) : clipTail(text, length);
}

/** The text from `start` to `end`, in pieces that end with a line wherever lines are shorter than a piece. */
async function* chunksOf(path: string, start: number, end: number): AsyncGenerator<string> {
  for (let position = start; position < end; ) {
    const bytes = await readRange(path, position, Math.min(CHUNK_BYTES, end - position));
    if (bytes.length === 0) return;
    const length = bytes.lastIndexOf("\n") + 1 || bytes.length;
    yield bytes.toString("utf8", 0, length);
    position += length;
    await setImmediate();
  }
}

/** The useful part of a file of output, in 6,000 characters: its start, the lines around failures, and its end. */
export async function excerptOf(path: string, clean: Clean): Promise<string> {
  const size = sizeOf(path);
  if (size === 0) return "";
  const whole = size <= 2 * CHUNK_BYTES;
  const bytes = await readRange(path, whole ? 0 : size - CHUNK_BYTES, whole ? size : CHUNK_BYTES);
  const lineStart = whole ? 0 : bytes.subarray(0, CHUNK_BYTES / 2).indexOf("\n") + 1;
  const last = clean(bytes.toString("utf8", lineStart));
  if (whole && last.length <= EXCERPT_LENGTH) return last;

  const scanner = new FailureScanner(EXCERPT_LENGTH - HEAD_LENGTH - TAIL_LENGTH - 2 * GAP.length, GAP);
  let head = whole ? headOf(last) : undefined;
  for await (const chunk of chunksOf(path, 0, whole ? 0 : size - CHUNK_BYTES + lineStart)) {
    if (head === undefined) {
      const text = clean(chunk);
      head = headOf(text);
      scanner.scan(text.slice(head.length));
    } else if (scanner.wants(chunk)) scanner.scan(clean(chunk));
    if (scanner.isFull) break;
  }
  const rest = whole ? last.slice(head?.length) : last;
  const shortTail = tailOf(last, TAIL_LENGTH);
  scanner.scan(rest.slice(0, -shortTail.length));
  const failures = scanner.text();
  const tail = failures ? shortTail : tailOf(last, EXCERPT_LENGTH - HEAD_LENGTH - GAP.length);
  return [head, failures, tail].filter(Boolean).join(GAP);
}
