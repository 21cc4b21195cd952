import { BULLET, type Line, textOf, type Warn } from "./lines.js";

/** A sub-item that names dependencies. It stays in the text unless all of it is understood. */
export interface NeedsItem {
  readonly values: readonly string[];
  readonly lines: readonly Line[];
  /** With `needs:`, any single word is meant as an id. With `depends on:`, one that has a digit. */
  readonly label: "needs:" | "depends:" | "prose";
}

export interface Details {
  readonly checks: string[];
  readonly criteria: string[];
  readonly needs: NeedsItem[];
  /** All but the comments, the checks and the criteria. */
  readonly lines: Line[];
}

const LABEL =
  /^([*_]{0,3})(checks?|needs|depends(?:[ _-]?on)?|dependenc(?:y|ies)|deps|blocked[ _-]by|(?:acceptance |success )?criteri(?:a|on)|acceptance|done when|definition of done)(?![a-z\d])([*_]{0,3}) ?([:：]?)([*_]{1,3}(?=\s|$))?/i;
const COMMAND =
  /^(?:\.\/|(?:npm|npx|pnpm|yarn|bun|node|cargo|pytest|python3?|sh|bash|grep|go test|test -\w|make(?! sure))\b)/;

/** The code spans that `text` starts with, and what follows them. */
function leadingSpans(text: string): { spans: string[]; rest: string } {
  const spans: string[] = [];
  let rest = text;
  for (;;) {
    const [opening, ticks] =
      (spans.length > 0 ? /^[ ,;]{0,3}(?:and |&& |then )?(`{1,20})/ : /^(?:[Rr]un )?(`{1,20})/).exec(rest) ?? [];
    const end = opening && ticks ? rest.indexOf(ticks, opening.length) : -1;
    if (!opening || !ticks || end < 0) return { spans, rest };
    spans.push(rest.slice(opening.length, end).trim());
    rest = rest.slice(end + ticks.length);
  }
}

/** Other tools write "Check:" before prose, which must not reach a shell. */
function commandsIn(value: string, ours: boolean): string[] {
  const { spans, rest } = leadingSpans(value);
  if (spans.length === 0) return ours || COMMAND.test(value) ? [value] : [];
  return ours || /^\.?$/.test(rest) || spans.every((span) => COMMAND.test(span)) ? spans.filter(Boolean) : [];
}

/** What follows a label: the rest of its line and each item below it, with wrapped lines joined, and fenced blocks. */
function valuesOf(first: string, below: readonly Line[]): { values: string[]; blocks: string[] } {
  const values = [first];
  const blocks: Line[][] = [];
  let fenced = false;
  for (const line of below) {
    if (line.kind === "fence") {
      fenced = !fenced;
      if (fenced) blocks.push([]);
    } else if (fenced) blocks.at(-1)?.push(line);
    else if (BULLET.test(line.text)) values.push(line.text.replace(BULLET, ""));
    else if (line.text) values.push(`${values.pop()} ${line.text}`);
  }
  return { values: values.map((value) => value.trim()).filter(Boolean), blocks: blocks.map(textOf).filter(Boolean) };
}

/** Takes the checks, criteria and dependencies out of a task's details. */
export function detailsOf(all: readonly Line[], warn: Warn): Details {
  const details: Details = { checks: [], criteria: [], needs: [], lines: [] };
  const lines = all.filter(({ kind }) => kind !== "comment");
  for (let index = 0; index < lines.length; ) {
    const line = lines[index++] as Line;
    const item = line.kind === "text" ? line.text.replace(BULLET, "") : "";
    const [label, opening = "", key = "", closing, colon, closingAfter] =
      LABEL.exec(item.replaceAll("\u00a0", " ")) ?? [];
    const kind = /^check/i.test(key) ? "checks" : /^(?:needs|dep|blocked)/i.test(key) ? "needs" : "criteria";
    if (label === undefined || (!colon && kind !== "needs" && label.length < item.length)) {
      details.lines.push(line);
      continue;
    }
    let first = item.slice(label.length).trim();
    if (opening && !closing && !closingAfter && first.endsWith(opening)) first = first.slice(0, -opening.length);
    // A bare label also heads the items and the fence that follow at its own depth.
    const heads = (next: Line): boolean =>
      !first &&
      (next.kind !== "text" ||
        (item === line.text &&
          next.indent === line.indent &&
          BULLET.test(next.text) &&
          !LABEL.test(next.text.replace(BULLET, ""))));
    const isBelow = (next: Line | undefined): boolean =>
      !!next && (!next.text || next.kind === "code" || next.indent > line.indent || heads(next));
    // What is indented under a finished value is read by itself, so that a remark is never taken for a command.
    const own = [line];
    if (!first || kind === "criteria" || first.endsWith(","))
      while (isBelow(lines[index])) own.push(lines[index++] as Line);
    const { values, blocks } = valuesOf(first, own.slice(1));

    if (kind === "needs") {
      const strict = /^needs/i.test(key) ? "needs:" : /^depends/i.test(key) ? "depends:" : "prose";
      details.needs.push({ values, lines: own, label: colon ? strict : "prose" });
    } else if (kind === "criteria") {
      for (const criterion of [...values, ...blocks]) details.criteria.push(criterion);
      continue;
    } else {
      const commands = values.map((value) => commandsIn(value, key === key.toLowerCase()));
      for (const command of [...commands.flat(), ...blocks]) details.checks.push(command);
      if (commands.length + blocks.length > 0 && commands.every((each) => each.length > 0)) continue;
      warn(line.number, "This check is read as prose. To have a command run, write it alone in backticks.");
    }
    for (const each of own) details.lines.push(each);
  }
  return details;
}
