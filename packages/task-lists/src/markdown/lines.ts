export interface Line {
  readonly number: number;
  /** Where `text` starts in the source. */
  readonly start: number;
  /** In columns, with a tab stop at every fourth. */
  readonly indent: number;
  /** The spaces and tabs before `text`. */
  readonly margin: string;
  /** Without the spaces at its ends. */
  readonly text: string;
  readonly kind: "text" | "fence" | "code" | "comment";
}

export type Warn = (line: number, what: string) => void;

export const BULLET: RegExp = /^(?:[-*+•]|\d{1,9}[.)])(?:\s+|$|(?=\[))/;

/** A letter other than x is a label, such as `[P]`. A box that an address follows is a link. */
const BOX = /^\[(\s{0,3}[xX✓✔✅☑~/>!?.-]?\ufe0f?\s{0,3})\](?!\(\S*[/.#]|\[\w*\]:)(\\?\*(?=\s))?/u;
const FENCE = /^(?:`{3,}(?=[^`]*$)|~{3,})/;

export interface Checkbox {
  /** Where what stands between the brackets starts in the line's text. */
  readonly offset: number;
  readonly sign: string;
  readonly starred: boolean;
  readonly rest: string;
}

/** The checkbox at the start of a list item or a heading. */
export function checkboxOf(text: string): Checkbox | undefined {
  const hashes = /^#{1,6}\s+/.exec(text)?.[0].length ?? 0;
  const before = hashes + (BULLET.exec(text.slice(hashes))?.[0].length ?? 0);
  const box = before > 0 ? BOX.exec(text.slice(before)) : null;
  if (!box) return undefined;
  return { offset: before + 1, sign: box[1] ?? "", starred: !!box[2], rest: text.slice(before + box[0].length).trim() };
}

function columnsOf(margin: string): number {
  let columns = 0;
  for (const space of margin) columns += space === "\t" ? 4 - (columns % 4) : 1;
  return columns;
}

function frontMatterEnd(source: string): number {
  if (!/^---[ \t]*[\r\n]+[\w-]+:/.test(source)) return 0;
  const end = /[\r\n](?:---|\.\.\.)[ \t]*(?=[\r\n]|$)/.exec(source);
  return end ? end.index + end[0].length : 0;
}

/** Whether a line of text opens a comment that a later line closes. `<!--` may as well be what the line is about. */
function opensComment(text: string, source: string, lineEnd: number): boolean {
  if (!text.includes("<!--")) return false;
  const bare = text.replace(/`[^`]*`/g, "");
  if (bare.lastIndexOf("<!--") <= bare.lastIndexOf("-->")) return false;
  const next = /<!--|-->[ \t]*(?=[\r\n]|$)/g;
  next.lastIndex = lineEnd;
  return next.exec(source)?.[0].startsWith("-->") ?? false;
}

/**
 * The lines after any front matter, with code and comments told from text. Indentation is left to the caller, because
 * people indent lists in ways that CommonMark reads as code or as one paragraph.
 */
export function* linesOf(source: string, warn: Warn): Generator<Line> {
  const skipped = frontMatterEnd(source);
  let fence: { readonly sign: string; readonly line: number; readonly within: number } | undefined;
  let comment = 0;
  let boxIndent = -1;
  let number = 0;
  for (const { 1: whole = "", index } of source.matchAll(/([^\r\n]*)(?:\r\n?|\n|$)/g)) {
    number++;
    if (index < skipped) continue;
    const margin = whole.slice(0, whole.length - whole.trimStart().length);
    const text = whole.trim();
    const indent = columnsOf(margin);
    let kind: Line["kind"] = "text";
    // A fence inside a task ends with that task.
    if (fence && indent <= fence.within && checkboxOf(text)) fence = undefined;
    if (fence) {
      kind = text.startsWith(fence.sign) && /^(?:`+|~+)$/.test(text) ? "fence" : "code";
      if (kind === "fence") fence = undefined;
    } else if (comment || text.startsWith("<!--")) {
      kind = "comment";
      comment = text.lastIndexOf("-->") > text.lastIndexOf("<!--") ? 0 : comment || number;
    } else if (text) {
      const sign = FENCE.exec(text.replace(BULLET, ""))?.[0];
      if (sign) {
        kind = "fence";
        fence = { sign, line: number, within: indent > boxIndent ? boxIndent : -1 };
      } else {
        if (checkboxOf(text)) boxIndent = indent;
        else if (indent <= boxIndent) boxIndent = -1;
        if (opensComment(text, source, index + whole.length)) comment = number;
      }
    }
    yield { number, start: index + margin.length, indent, margin, text, kind };
  }
  if (fence) warn(fence.line, "This code fence is never closed, so nothing after it is a task.");
  if (comment) warn(comment, "This comment is never closed, so nothing after it is a task.");
}

/** Lines as they were written, without the indentation that they share. */
export function textOf(lines: readonly Line[]): string {
  const shared = lines.reduce((least, line) => (line.text ? Math.min(least, line.indent) : least), Infinity);
  const dedent = ({ margin, indent }: Line): string => {
    let cut = 0;
    while (cut < margin.length && cut < 200 && columnsOf(margin.slice(0, cut)) < shared) cut++;
    return columnsOf(margin.slice(0, cut)) === shared ? margin.slice(cut) : " ".repeat(indent - shared);
  };
  const written = lines.map((line) => (line.text ? dedent(line) + line.text : ""));
  return written.slice(written.findIndex(Boolean), written.findLastIndex(Boolean) + 1).join("\n");
}
