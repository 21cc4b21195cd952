// What differs between two trees, for a person to read: first the files, then the lines of one at a time.
import { privateGit, recordsOf } from "./git.js";
import { UNSTORED } from "./modes.js";
import { type RawPath, toText } from "./names.js";
import type { Objects } from "./objects.js";
import { prepareStore } from "./store.js";
import { diffTrees, type Entry } from "./trees.js";

/** The lines of a larger file are neither counted nor compared. */
const LARGEST_TEXT = 8 * 1024 * 1024;

/** One side of a changed file. */
export interface FileVersion {
  /** The id of its content. Absent for a file too large to store. */
  readonly content?: string | undefined;
  /** As git writes it, such as 100644, or 120000 for a link. */
  readonly mode: string;
}

export interface ChangedFile {
  readonly path: string;
  /** Its earlier path, if it was moved. */
  readonly movedFrom?: string | undefined;
  /** Absent on the side on which there is no file. */
  readonly before?: FileVersion | undefined;
  readonly after?: FileVersion | undefined;
  /** Absent if it is binary, or too large. */
  readonly lines?: { readonly added: number; readonly removed: number } | undefined;
}

/** `removed` lines at the index `before` gave way to `added` lines at the index `after`. */
export interface LineEdit {
  readonly before: number;
  readonly removed: number;
  readonly after: number;
  readonly added: number;
}

export interface ComparedContents {
  readonly before: Buffer;
  readonly after: Buffer;
  /** In order. A line ends with a line feed, and with nothing else. */
  readonly edits: readonly LineEdit[] | "binary" | "too-large";
}

const versionOf = (entry: Entry | undefined): FileVersion | undefined =>
  entry && { mode: entry.mode, ...(entry.mode !== UNSTORED && { content: entry.id }) };

type Counted = Pick<ChangedFile, "lines"> & { readonly movedFrom: RawPath | undefined };

async function countLines({ store }: Objects, from: string, to: string): Promise<Map<RawPath, Counted>> {
  await prepareStore(store);
  const command = [
    "-c",
    `core.bigFileThreshold=${LARGEST_TEXT}`,
    "--git-dir=.",
    "diff-tree",
    "-r",
    "-z",
    "-M",
    "-l200",
  ];
  const records = recordsOf(await privateGit(store, [...command, "--numstat", from, to])).values();
  const counted = new Map<RawPath, Counted>();
  for (const record of records) {
    const [, added, removed, path] = /^([^\t]+)\t([^\t]+)\t(.*)$/s.exec(record) ?? [];
    // The two paths of a move follow as records of their own.
    const movedFrom = path ? undefined : records.next().value;
    const lines = added === "-" ? undefined : { added: Number(added), removed: Number(removed) };
    counted.set(path || (records.next().value ?? ""), { lines, movedFrom });
  }
  return counted;
}

/** Sorted by path. It reads no large file. */
export async function changedFiles(objects: Objects, from: string, to: string): Promise<ChangedFile[]> {
  const differences = new Map((await diffTrees(objects, from, to)).map((change) => [change.path, change]));
  if (differences.size === 0) return [];
  const counted = await countLines(objects, from, to);
  const moved = new Set([...counted.values()].map(({ movedFrom }) => movedFrom));
  return [...differences.values()]
    .filter(({ path }) => !moved.has(path))
    .map(({ path, from: was, to: is }) => {
      // Git does not list a file of which only a permission other than the executable bit has changed.
      const { lines, movedFrom } = counted.get(path) ?? { lines: { added: 0, removed: 0 } };
      const [before, after] = [versionOf(movedFrom ? differences.get(movedFrom)?.from : was), versionOf(is)];
      const isStored = [before, after].every((side) => !side || side.content);
      return {
        path: toText(path),
        movedFrom: movedFrom && toText(movedFrom),
        before,
        after,
        ...(isStored && { lines }),
      };
    });
}

function editsIn(patch: Buffer): LineEdit[] {
  const headings = patch.toString("latin1").matchAll(/\n@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/g);
  // A heading names the first line of a side, or else the line before a side that has none.
  const indexOf = (line: string | undefined, count: string): number => Number(line) - (count === "0" ? 0 : 1);
  return Array.from(headings, ([, before, removed = "1", after, added = "1"]) => ({
    ...{ before: indexOf(before, removed), removed: Number(removed) },
    ...{ after: indexOf(after, added), added: Number(added) },
  }));
}

const countOf = (text: Buffer): number => text.toString("latin1").match(/[^\n]*\n|[^\n]+/g)?.length ?? 0;

/** A side without an id is empty. */
export async function compareContents(objects: Objects, from?: string, to?: string): Promise<ComparedContents> {
  const read = async (id?: string): Promise<Buffer> => (id ? objects.read("blob", id) : Buffer.alloc(0));
  const sides = { before: await read(from), after: await read(to) };
  const both = [sides.before, sides.after];
  if (both.some((side) => side.subarray(0, 8000).includes(0))) return { ...sides, edits: "binary" };
  if (both.some((side) => side.length > LARGEST_TEXT)) return { ...sides, edits: "too-large" };
  if (!from || !to) {
    const [removed, added] = [countOf(sides.before), countOf(sides.after)];
    return { ...sides, edits: removed + added > 0 ? [{ before: 0, removed, after: 0, added }] : [] };
  }
  const { output } = await privateGit(objects.store, ["--git-dir=.", "diff", "--text", "-U0", from, to]);
  return { ...sides, edits: editsIn(output) };
}
