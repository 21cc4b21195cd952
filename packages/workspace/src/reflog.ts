import { closeSync, fstatSync, openSync, readFileSync, readSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { ifPresent } from "./files.js";
import { gitDirectoryOf, readLine } from "./git-directory.js";
import { keyOf } from "./store.js";

export const headMarkSchema = z.object({
  /** The length of HEAD's reflog in bytes. */
  length: z.number().int().nonnegative(),
  /** A digest of its last line, and that line's time in seconds, to find the place again after git expires entries. */
  last: z.string(),
  time: z.number(),
  /** What was being merged, if a merge was under way. */
  merging: z.string().optional(),
});

/** A point in the history of a checkout's HEAD, as a JSON value. */
export type HeadMark = z.infer<typeof headMarkSchema>;

export interface ReflogEntry {
  /** `undefined` before the first commit. */
  readonly from: string | undefined;
  readonly to: string;
  readonly time: number;
  readonly message: string;
}

const TAIL_BYTES = 8192;
const LINE = /^([0-9a-f]{40,64}) ([0-9a-f]{40,64}) [^\t]* (\d+) [+-]\d+(?:\t(.*))?$/s;

const linesOf = (log: string): string[] => log.split("\n").slice(0, -1);
const digestOf = (line = ""): string => keyOf(line.slice(-TAIL_BYTES / 2));

function parseEntry(line: string): ReflogEntry[] {
  const [, from, to, time, message = ""] = LINE.exec(line) ?? [];
  return from && to ? [{ from: /^0+$/.test(from) ? undefined : from, to, time: Number(time), message }] : [];
}

function readTail(path: string): { length: number; tail: string } {
  const fd = openSync(path, "r");
  try {
    const length = fstatSync(fd).size;
    const tail = Buffer.allocUnsafe(Math.min(length, TAIL_BYTES));
    return { length, tail: tail.toString("latin1", 0, readSync(fd, tail, 0, tail.length, length - tail.length)) };
  } finally {
    closeSync(fd);
  }
}

export const mergingIn = (gitDirectory: string): string | undefined => readLine(join(gitDirectory, "MERGE_HEAD"));

/** Marks where HEAD is now; `undefined` outside git. Starts no process. */
export async function markHead(root: string): Promise<HeadMark | undefined> {
  const git = gitDirectoryOf(root);
  if (!git) return undefined;
  const { length, tail } = ifPresent(() => readTail(join(git.own, "logs", "HEAD"))) ?? { length: 0, tail: "" };
  const line = linesOf(tail).at(-1) ?? "";
  const merging = mergingIn(git.own);
  return { length, last: digestOf(line), time: parseEntry(line)[0]?.time ?? 0, ...(merging && { merging }) };
}

export function entriesSince(gitDirectory: string, mark: HeadMark): ReflogEntry[] {
  const log = ifPresent(() => readFileSync(join(gitDirectory, "logs", "HEAD"), "latin1")) ?? "";
  const earlier = log.slice(Math.max(0, mark.length - TAIL_BYTES), mark.length);
  if (log.length >= mark.length && digestOf(linesOf(earlier).at(-1)) === mark.last) {
    return linesOf(log.slice(mark.length)).flatMap(parseEntry);
  }
  const lines = linesOf(log);
  const marked = lines.findLastIndex((line) => digestOf(line) === mark.last);
  const entries = lines.slice(marked + 1).flatMap(parseEntry);
  return marked === -1 ? entries.filter(({ time }) => time >= mark.time) : entries;
}
