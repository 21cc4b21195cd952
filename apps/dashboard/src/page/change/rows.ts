// The rows that show one changed file.
import type { ShownFile } from "@dogged/sdk";

/** A line of a file. Numbers begin at 1, and a line has one for each side that it is on. */
export interface LineRow {
  readonly type: "same" | "add" | "del";
  readonly before?: number;
  readonly after?: number;
  readonly text: string;
}

/** Unchanged lines that are left out. `after` is the number of the first. */
export interface GapRow {
  readonly type: "gap";
  readonly after: number;
  readonly count: number;
}

export type Row = LineRow | GapRow;

const CONTEXT = 3;

function allRows({ before, after, edits }: ShownFile): LineRow[] {
  const rows: LineRow[] = [];
  let [was, is] = [0, 0];
  for (const edit of [...edits, { after: after.length, removed: 0, added: 0 }]) {
    while (is < edit.after) rows.push({ type: "same", text: after[is] ?? "", before: ++was, after: ++is });
    for (let left = edit.removed; left > 0; left--) rows.push({ type: "del", text: before[was] ?? "", before: ++was });
    for (let left = edit.added; left > 0; left--) rows.push({ type: "add", text: after[is] ?? "", after: ++is });
  }
  return rows;
}

/** The changed lines and the `wanted` ones, each with those around it. A gap whose first line is in `opened` is filled. */
export function rowsOf(file: ShownFile, wanted: (row: LineRow) => boolean, opened: readonly number[]): Row[] {
  const all = allRows(file);
  const isShown = all.map(() => false);
  all.forEach((row, at) => {
    if (row.type !== "same" || wanted(row)) isShown.fill(true, Math.max(0, at - CONTEXT), at + CONTEXT + 1);
  });
  const stretches: Row[][] = [];
  for (let start = 0, end = 0; start < all.length; start = end) {
    while (isShown[end] === isShown[start]) end++;
    const gap = { type: "gap", after: all[start]?.after ?? 0, count: end - start } as const;
    stretches.push(
      isShown[start] || gap.count <= CONTEXT || opened.includes(gap.after) ? all.slice(start, end) : [gap],
    );
  }
  return stretches.flat();
}
