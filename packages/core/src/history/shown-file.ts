import { isUtf8 } from "node:buffer";
import { MASK, plainText, type Redactor } from "@dogged/text";
import type { ComparedContents, LineEdit } from "@dogged/workspace";
import { secretLinesIn } from "./shown-patch.js";

/** The two sides of a changed file, as a person may see them. */
export interface ShownFile {
  /** All the lines of each side. There are none if the file is binary or too large. */
  readonly before: readonly string[];
  readonly after: readonly string[];
  readonly edits: readonly LineEdit[];
  /** What the lines do not show, in sentences. */
  readonly notes: readonly string[];
}

/** Control characters other than the tab, and those that take no room, break a line or reorder the text. */
const UNSEEN = /[^\P{Cc}\t]|[\u061c\u200b\u200e\u200f\u2028-\u202e\u2060\u2066-\u2069\ufeff]/gu;

const NAMES: Readonly<Record<string, string>> = { "\r": "CR", "\n": "LF", "\x1b": "ESC", "\ufeff": "BOM" };

/** One line in which each character that would hide, or hide others, is spelled out. */
export function visibleLine(line: string): string {
  const codeOf = (character: string): string => character.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0");
  return line.replace(UNSEEN, (character) => `<${NAMES[character] ?? `U+${codeOf(character)}`}>`);
}

function linesIn(text: string, isCrlf: boolean, redact: Redactor): { lines: string[]; isMasked: boolean } {
  const secret = new Set(secretLinesIn(text, redact));
  let isMasked = secret.size > 0;
  const shown = (line: string): string => {
    if (secret.has(line) && redact(line) === line) return MASK;
    const own = (secret.has(line) ? redact(line) : line).replace(/\r$/, isCrlf ? "" : "\r");
    const visible = visibleLine(own);
    // An escape sequence can stand in the middle of a secret.
    if (visible === own || redact(plainText(own)) === plainText(own)) return visible;
    isMasked = true;
    return visibleLine(redact(plainText(own)));
  };
  const lines = text === "" ? [] : text.replace(/\n$/, "").split("\n").map(shown);
  return { lines, isMasked };
}

const sizeOf = ({ length }: Buffer): string => `${length.toLocaleString("en")} bytes`;

export function shownFile({ before, after, edits }: ComparedContents, redact: Redactor): ShownFile {
  const present = [before, after].filter((side) => side.length > 0);
  if (typeof edits === "string") {
    const what = edits === "binary" ? "It is binary" : "It is too large to compare line by line";
    return { before: [], after: [], edits: [], notes: [`${what}: ${present.map(sizeOf).join(", and now ")}.`] };
  }
  const decoded = (side: Buffer): string => side.toString(isUtf8(side) ? "utf8" : "latin1");
  const [was, is] = [decoded(before), decoded(after)];
  // A carriage return at the end of a line is shown unless all lines have one.
  const isCrlf = (was + is).includes("\r\n") && ![was, is].some((text) => /(?<!\r)\n/.test(text));
  const [old, now] = [linesIn(was, isCrlf, redact), linesIn(is, isCrlf, redact)];
  const isOpenEnded = (text: string): boolean => text !== "" && !text.endsWith("\n");
  const notes = [
    !isUtf8(after) && "It is not UTF-8, and is shown as Latin-1.",
    !isUtf8(before) && isUtf8(after) && "Its earlier text is not UTF-8, and is shown as Latin-1.",
    isCrlf && "Its lines end with CRLF.",
    isOpenEnded(is) && !isOpenEnded(was) && "Its last line has no line break.",
    isOpenEnded(was) && is.endsWith("\n") && "Its last line had no line break.",
    (old.isMasked || now.isMasked) && "Secrets are masked in it.",
  ];
  return { before: old.lines, after: now.lines, edits, notes: notes.filter((note) => note !== false) };
}
