import type { Mark } from "../format.js";
import type { Line, Warn } from "./lines.js";
import type { Box } from "./outline.js";

export const LEGEND: RegExp =
  /^[^\p{L}]{0,9}(?:(?:task |status |progress |checkbox )?(?:legend|key|notation|markers|symbols)|how to read this \w+)[^\p{L}]{0,9}$/iu;
const STATUS =
  /^[^\p{L}]{0,9}(?:not (?:yet )?(?:started|done)|to ?do|open|pending|in[ -]progress|started|done|completed?|incomplete|finished|blocked|skipped|cancell?ed|deferred)(?: tasks?)?[^\p{L}\d]{0,9}$/iu;

export const isTicked = ({ checkbox }: Box): boolean => /[xX✓✔✅☑]/u.test(checkbox.sign);

export function markOf({ line, checkbox: { offset, sign } }: Box, done: string): Mark {
  return { start: line.start + offset, end: line.start + offset + sign.length, done, open: " " };
}

/** A line that starts like this goes on with a long line before it. A label such as `check:` never does. */
export const GOES_ON: RegExp = /^(?![\w ]{1,20}:)[\p{Ll}`(]/u;
const FULL_LINE = 60;

/** A box's title with the lines that it was wrapped onto, and the details below it. */
export function unwrapped({ line, checkbox: { rest }, details }: Box): { title: string; below: readonly Line[] } {
  const wrapped = details.findIndex(({ kind, text }, index) => {
    const before = (details[index - 1] ?? line).text;
    return kind !== "text" || before.length < FULL_LINE || /[.:!?}]$/.test(before) || !GOES_ON.test(text);
  });
  const end = wrapped < 0 ? details.length : wrapped;
  const title = [rest, ...details.slice(0, end).map(({ text }) => text)].join(" ");
  return { title: title || (details.find(({ text }) => text)?.text ?? ""), below: details.slice(end) };
}

/** The boxes that only say what their sign stands for. */
function legendsIn(boxes: readonly Box[], warn: Warn): Set<Box> {
  const runs: Box[][] = [];
  for (const [index, box] of boxes.entries()) {
    if (boxes[index - 1]?.line.number === box.line.number - 1) runs.at(-1)?.push(box);
    else runs.push([box]);
  }
  const namesState = ({ checkbox }: Box): boolean => STATUS.test(checkbox.rest);
  const legendOf = (run: readonly Box[]): readonly Box[] => {
    const [first] = run;
    const labelled = LEGEND.test(first?.leadIn || first?.sections.at(-1)?.title || "");
    const signsDiffer = run.length > 1 && new Set(run.map(({ checkbox }) => checkbox.sign)).size === run.length;
    if (!signsDiffer || runs.length === 1) return labelled ? run.filter(namesState) : [];
    if (run.every(namesState)) return run;
    if (labelled) warn(first?.line.number ?? 0, "These boxes are read as a legend, and not as tasks.");
    return labelled ? run : [];
  };
  return new Set(runs.flatMap(legendOf));
}

/** Without the boxes of legends and of indented examples, and without those that say nothing. */
export function realBoxes(boxes: readonly Box[], warn: Warn): Box[] {
  const legends = legendsIn(boxes, warn);
  const indentedIsCode = boxes.some(({ line }) => line.indent < 4);
  return boxes.filter((box) => {
    const { line, checkbox, details } = box;
    if (legends.has(box) || checkbox.rest.startsWith("= ")) return false;
    if (box.inCode && indentedIsCode) warn(line.number, "A box in indented code is no task.");
    else if (!checkbox.rest && !details.some(({ text }) => text)) warn(line.number, "An empty box is no task.");
    else return true;
    return false;
  });
}
