import { tooManyTasks } from "../check.js";
import type { ListSource } from "../format.js";
import { MAX_TASKS } from "../schema.js";
import { BULLET, type Checkbox, checkboxOf, type Line, linesOf, type Warn } from "./lines.js";

/** Groups and criteria have boxes too, so this only ends the reading of a list that is far too long. */
const MAX_BOXES = 10 * MAX_TASKS;
const MAX_PROSE_LINES = 200;
const CRITERIA =
  /^[*_]{0,2}(?:(?:acceptance |success )?criteri(?:a|on)|acceptance|done when|definition of done)[*_:]{0,3}$/i;

export interface Section {
  readonly level: number;
  readonly title: string;
  readonly prose: Line[];
}

export interface Box {
  readonly checkbox: Checkbox;
  readonly line: Line;
  /** The first is the file's own, at level 0. */
  readonly sections: readonly Section[];
  /** The plain items above it, where no box is above it. */
  readonly labels: readonly string[];
  /** The box that it is indented under. */
  readonly above: Box | undefined;
  /** It stands under a label such as "Acceptance criteria:". */
  readonly criterion: boolean;
  /** The last line of prose before its list. */
  readonly leadIn: string;
  /** CommonMark would read it as indented code. */
  readonly inCode: boolean;
  readonly details: Line[];
}

/** A list item that later lines may still be part of. */
interface Item {
  readonly indent: number;
  readonly line: Line;
  /** The task that its lines are details of. */
  readonly owner: Box | undefined;
  readonly box?: Box;
}

/** The checkboxes of a Markdown file, each with its details and with what stands above it. */
export function outlineOf({ text: source, name }: ListSource, warn: Warn): { boxes: Box[]; headings: Section[] } {
  const boxes: Box[] = [];
  const headings: Section[] = [];
  let sections: Section[] = [{ level: 0, title: "", prose: [] }];
  let items: Item[] = [];
  let previous: Line | undefined;
  let leadIn = "";

  const addHeading = (level: number, title: string): void => {
    const section = { level, title, prose: [] };
    if (headings.length < MAX_BOXES) headings.push(section);
    sections = [...sections.filter((each) => each.level < level), section];
    items = [];
    leadIn = "";
  };
  const keep = (line: Line, owner: Box | undefined): void => {
    const prose = sections.at(-1)?.prose ?? [];
    if (owner) {
      if (line.text || line.kind === "code" || owner.details.at(-1)?.text) owner.details.push(line);
    } else if (line.kind !== "comment" && prose.length < MAX_PROSE_LINES && (line.text || prose.at(-1)?.text)) {
      prose.push(line);
    }
  };
  const addBox = (line: Line, checkbox: Checkbox, indent: number): void => {
    // One space more is a slip, and not a level.
    const inList = items.length > 0;
    items = items.filter((item) => item.indent + 2 <= indent).slice(0, 100);
    const nearest = items.at(-1);
    const above = items.findLast((item) => item.box)?.box;
    const label = (nearest?.box ? nearest.box.details.findLast(({ text }) => text) : nearest?.line)?.text ?? "";
    const criterion =
      !!nearest?.owner && (CRITERIA.test(label.replace(BULLET, "").replace(/^#+ /, "")) || !!above?.criterion);
    // The item before looked like a detail, and turns out to head a list of its own.
    if (!above && !criterion && nearest?.owner?.details.at(-1) === nearest?.line) nearest?.owner?.details.pop();
    const box: Box = {
      checkbox,
      line,
      sections,
      criterion,
      leadIn,
      details: [],
      above: criterion ? nearest?.owner : above,
      labels: above ? [] : items.map((item) => item.line.text.replace(BULLET, "")),
      inCode: indent >= 4 && (inList ? !!boxes.at(-1)?.inCode : !previous?.text),
    };
    if (boxes.push(box) > MAX_BOXES) throw tooManyTasks(name, boxes[MAX_TASKS]?.line.number);
    items.push({ indent, line, box, owner: box });
  };

  for (const line of linesOf(source, warn)) {
    const { text, kind } = line;
    const last = items.at(-1);
    const level = kind === "text" ? (/^(#{1,6})(?:\s|$)/.exec(text)?.[1]?.length ?? 0) : 0;
    // A heading with a box is a task that holds all that follows it, up to a heading of its own rank.
    const indent =
      level > 0 && !(last?.owner && last.indent >= 0 && line.indent > last.indent) ? 2 * level - 14 : line.indent;
    const checkbox = kind === "text" ? checkboxOf(text) : undefined;
    if (checkbox) {
      if (indent < 0) sections = sections.filter((each) => each.level < level);
      addBox(line, checkbox, indent);
    } else if (!text || kind === "code" || kind === "comment") keep(line, last?.owner);
    else {
      const rule = kind === "text" && /^(?:-{3,}|={3,}|\*{3,}|_{3,})$/.test(text);
      const bullet = kind === "text" && BULLET.test(text);
      const within = items.filter((item) => item.indent < indent).slice(0, 100);
      // With no empty line between them, a line goes on with the task before it even if it is not indented.
      const joined =
        (previous?.text || (kind === "fence" && previous?.kind === "code")) &&
        !rule &&
        indent >= 0 &&
        !/^<\/?\w/.test(text);
      const owner = within.at(-1)?.owner ?? (joined ? last?.owner : undefined);
      const prose = sections.at(-1)?.prose ?? [];
      if (kind === "text" && /^(?:>\s?){1,9}[-*+] \[[ xX]\]/.test(text))
        warn(line.number, "A box in a quotation is no task.");
      if (owner) keep(line, owner);
      else if (indent < 0) addHeading(level, text.slice(level).replace(/ #+$/, "").trim());
      else if (!rule) keep(line, undefined);
      else if (/^[-=]/.test(text) && !last && previous?.text && prose.at(-1) === previous && !prose.at(-2)?.text) {
        addHeading(text.startsWith("=") ? 1 : 2, prose.pop()?.text ?? "");
      }
      if (bullet) items = [...within, { indent, line, owner }];
      else if (!owner || within.length > 0) items = within;
      if (!owner && !rule && indent >= 0 && items.length <= 1) leadIn = text;
    }
    previous = line;
  }
  return { boxes, headings };
}
