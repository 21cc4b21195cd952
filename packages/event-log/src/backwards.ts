import type { DiskFile } from "@dogged/system";
import type { Cursor } from "./cursor.js";
import { cursorOfLine, MAX_LINE_BYTES, NEWLINE } from "./record.js";
import { readAt } from "./segment.js";

const BLOCK_BYTES = 16 * 1024;

/** Counts up to `wanted` line ends back from `end`, and gives the offset just after the last one counted. */
export async function countBack(
  file: DiskFile,
  end: number,
  wanted: number,
): Promise<{ found: number; offset: number }> {
  let found = 0;
  let offset = 0;
  for (let to = end; to > 0 && found < wanted; to -= BLOCK_BYTES) {
    const from = Math.max(0, to - BLOCK_BYTES);
    const block = await readAt(file, from, to - from);
    for (let at = block.length; at > 0 && found < wanted; found++) {
      at = block.lastIndexOf(NEWLINE, at - 1);
      if (at < 0) break;
      offset = from + at + 1;
    }
  }
  return { found, offset };
}

/** The cursor of the record that ends at `offset`, if one does. */
export async function cursorAt(file: DiskFile, segment: number, offset: number): Promise<Cursor | undefined> {
  if (offset > (await file.size())) return undefined;
  const { offset: start } = await countBack(file, offset - 1, 1);
  if (offset - start > MAX_LINE_BYTES) return undefined;
  return cursorOfLine(await readAt(file, start, offset - start), segment, offset);
}
