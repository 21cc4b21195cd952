import { PROGRAM } from "@dogged/errors";
import type { Change } from "@dogged/workspace";
import type { RunView } from "../contracts/run-view.js";
import { isActive } from "../run/status.js";

/** What a terminal can show of a piece of text. */
export type Style = "bold" | "dim" | "red" | "green" | "yellow" | "cyan";

/** Plain text, or pieces of which some have a style. */
export type Line = string | readonly (string | { readonly style: Style | undefined; readonly text: string })[];

/** Text for people. It stays text wherever it is shown, so it needs no escaping. */
export type Rendering = string | readonly Line[];

export const styled = (style: Style | undefined, text: string): Line[number] => ({ style, text });

/** A rendering as one string. `paint` is given each piece. */
export function renderedText(
  rendering: Rendering,
  paint: (style: Style | undefined, text: string) => string = (_style, text) => text,
): string {
  const piece = (part: Line[number]): string =>
    typeof part === "string" ? paint(undefined, part) : paint(part.style, part.text);
  const lines = typeof rendering === "string" ? [rendering] : rendering;
  return lines.map((line) => (typeof line === "string" ? piece(line) : line.map(piece).join(""))).join("\n");
}

/** Aligns the columns. A line break in a cell, as a path may hold, starts no row. */
export function table(
  rows: readonly (readonly string[])[],
  styleOf: (cell: string, column: number, row: number) => Style | undefined = () => undefined,
): Line[] {
  const cells = rows.map((row) =>
    row.slice(0, row.findLastIndex(Boolean) + 1).map((cell) => (/[\n\t]/.test(cell) ? JSON.stringify(cell) : cell)),
  );
  const widths = rows[0]?.map((_, at) => cells.reduce((most, row) => Math.max(most, row[at]?.length ?? 0), 0) + 2);
  return cells.map((row, index) =>
    row.map((cell, at) => styled(styleOf(cell, at, index), cell.padEnd(at < row.length - 1 ? (widths?.[at] ?? 0) : 0))),
  );
}

export function changeLines(changes: readonly Change[]): Line[] {
  if (changes.length === 0) return ["No file changed."];
  return changes.map(({ kind, path }) => [styled("dim", kind.padEnd(9)), path.replaceAll("\n", "\\n")]);
}

/** What a command did to a run, and where that leaves it. */
export function steeredText(done: string, { id, status, reason }: RunView): string {
  if (status === "waiting" && reason === "workspace-busy")
    return `${done}. Another run is at work in the workspace, and ${id} goes on when that is free: \`${PROGRAM} wait ${id}\``;
  return `${done}. ${id} ${isActive(status) ? `goes on in the background: \`${PROGRAM} wait ${id}\`` : `is now ${status}`}.`;
}

/** The first ten, and how many more there are. */
export function firstLines(lines: readonly string[], most: number = 10): string {
  return [
    ...lines.slice(0, most),
    ...(lines.length > most ? [`and ${lines.length - most} more: see --json`] : []),
  ].join("\n");
}

/** Such as `12,000`. The first use of `toLocaleString` would add a tenth to the time of a quick command. */
export const grouped = (count: number): string => String(count).replace(/(?<!\.\d*)\B(?=(?:\d{3})+(?!\d))/g, ",");

export const counted = (count: number, noun: string): string => `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;

export const dollars = (cost: number, estimated: boolean = false): string =>
  `$${cost.toFixed(cost < 0.1 ? 4 : 2)}${estimated ? " (estimated)" : ""}`;
