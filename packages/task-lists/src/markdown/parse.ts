import { tooManyTasks } from "../check.js";
import { located } from "../error.js";
import type { ListEntry, ListSource, OtherMark, ParsedList } from "../format.js";
import { MAX_TASKS } from "../schema.js";
import { isTicked, markOf, realBoxes, unwrapped } from "./boxes.js";
import { type Details, detailsOf } from "./details.js";
import { type Exact, exactIn } from "./exact.js";
import { type Head, headOf, headsWithIds } from "./ids.js";
import { type Line, textOf, type Warn } from "./lines.js";
import { NeedFinder, piecesOf } from "./needs.js";
import { type Box, outlineOf } from "./outline.js";
import { placeFinder, titleOf } from "./sections.js";

export const PHASE: RegExp = /^[^\p{L}]{0,9}phase\b/iu;
const PARALLEL = /^((?:\*\*)?(?:\[[^\]]{1,20}\] ?){0,4}?)(?:\[P\]|\(P\)) ?| (?:\[P\]|\(P\))$/;
const OPTIONAL = /^[*_]{0,2}(?:[([]optional[)\]]|optional:)|[([]optional[)\]][*_.]{0,2}$/i;
/** spec-kit's template ends with boxes that are about the list itself. */
const ABOUT_THE_LIST = /\b(?:validation checklist|task completeness)\b/i;

interface Item {
  readonly box: Box;
  readonly head: Head;
  readonly details: Details;
  readonly exact: Exact;
}

function formatOf(items: readonly Item[]): "spec-kit" | "kiro" | "openspec" | "markdown" {
  const isSpecKit = ({ box, head }: Item): boolean =>
    head.form === "certain" &&
    /^T\d/.test(head.word) &&
    (PARALLEL.test(head.rest) || (/^T\d{3}/.test(head.word) && box.sections.some(({ title }) => PHASE.test(title))));
  if (items.some(isSpecKit)) return "spec-kit";
  const numbers = items.filter(({ head }) => head.form === "number");
  const others = items.filter(({ box, head }) => !box.above && head.form !== "number");
  if (numbers.length === 0 || numbers.length < Math.min(others.length, 3)) return "markdown";
  return numbers.every(({ head }) => head.word.includes(".")) ? "openspec" : "kiro";
}

function stateOf({ box, head }: Item, numbered: boolean, warn: Warn): "open" | "done" | "skipped" {
  const sign = box.checkbox.sign.trim();
  if (isTicked(box)) return "done";
  // Kiro writes [-] while it works on a task, and others for one that they gave up.
  const state = head.struck || (sign === "-" && !numbered) ? "skipped" : "open";
  if (sign) warn(box.line.number, `The mark [${sign}] is read as ${state}.`);
  return state;
}

/** Sets each entry's `needs`, and its `text` to the details that remain. */
function addNeeds(entries: ReadonlyMap<Item, ListEntry>, file: string, warn: Warn): void {
  const finder = new NeedFinder([...entries.values()], file);
  for (const [{ box, details, exact }, entry] of entries) {
    const needLines = new Map<string, number>();
    const understood = new Set<Line>();
    for (const item of details.needs) {
      const line = item.lines[0]?.number ?? entry.line;
      const { ids, whole } = finder.inItem(item, line);
      for (const id of ids) needLines.set(id, line);
      if (whole) for (const each of item.lines) understood.add(each);
      else if (ids.length === 0 && item.label !== "prose") warn(line, "This names no task, so it is read as prose.");
    }
    const lines = details.lines.filter((line) => !understood.has(line));
    const prose = [{ text: entry.title, number: box.line.number }, ...lines.filter(({ kind }) => kind === "text")];
    for (const { text, number } of exact.literal ? [] : prose) {
      for (const id of finder.inProse(text, number))
        if (id !== entry.id && !needLines.has(id)) needLines.set(id, number);
    }
    entry.needs = exact.needs ?? [...needLines.keys()];
    entry.needLines = needLines;
    entry.text = exact.text ?? textOf(lines);
  }
}

/** Any text is a Markdown list, though it may have no tasks. */
export function parseMarkdown(source: ListSource): ParsedList {
  const file = source.name;
  const warnings: string[] = [];
  const warn: Warn = (line, what) => void (warnings.length < MAX_TASKS && warnings.push(located(file, line, what)));
  const { boxes, headings } = outlineOf(source, warn);
  const items = realBoxes(boxes, warn).map((box): Item => {
    const { title, below } = unwrapped(box);
    return { box, head: headOf(title), details: detailsOf(below, warn), exact: exactIn(below, file) };
  });
  const format = formatOf(items);
  const numbered = format === "kiro" || format === "openspec";
  const named = items.flatMap(({ details }) =>
    details.needs.filter(({ label }) => label !== "prose").flatMap(({ values }) => values.flatMap(piecesOf)),
  );
  const withIds = headsWithIds(
    items.map(({ head }) => head),
    new Set(named),
    numbered,
  );
  const title = titleOf(headings);
  const placeOf = placeFinder(title);
  const tick = boxes.find(isTicked)?.checkbox.sign === "X" ? "X" : "x";

  const entries = new Map<Item, ListEntry>();
  const byBox = new Map<Box | undefined, ListEntry>();
  const byId = new Map<string, ListEntry>();
  const otherMarks: OtherMark[] = [];
  for (const item of items) {
    const { box, head, details, exact } = item;
    const id = withIds.has(head) ? head.word : undefined;
    const above = byBox.get(box.above);
    const mark = markOf(box, tick);
    const isStep = above && (box.criterion || (format !== "markdown" && id === undefined && above.id !== undefined));
    if (isStep || (format === "spec-kit" && !id && box.sections.some((each) => ABOUT_THE_LIST.test(each.title)))) {
      otherMarks.push({ key: `${above?.id ?? above?.title} ${head.whole}`, mark, done: isTicked(box) });
      if (!above) warn(box.line.number, "This box has no id and is about the list itself, so it is no task.");
      else {
        above.criteria?.push([head.whole, textOf(details.lines)].join("\n").trim(), ...details.criteria);
        above.checks?.push(...details.checks);
        byBox.set(box, above);
      }
      continue;
    }
    const written = id ? head.rest : format === "spec-kit" ? head.whole.replace(/^TX{2,4} /, "") : head.whole;
    const words = format === "markdown" ? written : written.replace(PARALLEL, "$1");
    const dotted = id && head.form !== "given" ? byId.get(id.replace(/(?:^[^.]*|\.[^.]*)$/, "")) : undefined;
    const { section, context, note } = placeOf(box);
    const entry: ListEntry = {
      id,
      title: words.trim().replace(/^\*\*([^*]+)\*\*$/, "$1") || head.whole,
      criteria: details.criteria,
      checks: details.checks,
      state: stateOf(item, numbered, warn),
      optional: box.checkbox.starred || OPTIONAL.test(words),
      parallel: words !== written,
      // A number gives the nesting, whatever the indentation.
      parent: dotted ?? (numbered && id && above?.id ? undefined : above),
      line: box.line.number,
      mark,
      section,
      context,
      note,
    };
    Object.assign(entry, exact);
    if (entries.set(item, entry).size > 2 * MAX_TASKS) throw tooManyTasks(file, items[MAX_TASKS]?.box.line.number);
    byBox.set(box, entry);
    if (id) byId.set(id, entry);
  }
  addNeeds(entries, file, warn);
  const all = [...entries.values()];
  const sequential = format === "spec-kit" || all.some(({ parallel }) => parallel);
  return { format, title: title?.title, entries: all, otherMarks, warnings, sequential, ticksParents: numbered };
}
