import type { Mark } from "../format.js";
import type { Line, Warn } from "./lines.js";
import type { Box } from "./outline.js";

const LEGEND =
  /^[^\p{L}]{0,9}(?:(?:task |status |progress |checkbox )?(?:legend|key|notation|markers|symbols)|how to read this \w+)[^\p{L}]{0,9}$/iu;
const STATUS =
  /^[^\p{L}]{0,9}(?:not (?:yet )?(?:started|done)|to ?do|open|pending|in[ -]progress|started|done|completed?|incomplete|finished|blocked|skipped|cancell?ed|deferred)(?: tasks?)?[^\p{L}]{0,9}$/iu;

export const isTicked = ({ sign }: Box): boolean => /[xX✓✔✅☑]/u.test(sign);

export function markOf({ line, offset, sign }: Box, done: string): Mark {
  return { start: line.start + offset, end: line.start + offset + sign.length, done, open: " " };
}

/** A line that starts like this goes on with a long line before it. A label such as `check:` never does. */
export const GOES_ON: RegExp = /^(?![\w ]{1,20}:)[\p{Ll}`(]/u;
const FULL_LINE = 60;

/** A box's title with the lines that it was wrapped onto, and the details below it. */
export function unwrapped({ line, rest, details }: Box): { title: string; below: readonly Line[] } {
  const wrapped = details.findIndex(({ kind, text }, index) => {
    const before = (details[index - 1] ?? line).text;
    return kind !== "text" || before.length < FULL_LINE || /[.:!?}]$/.test(before) || !GOES_ON.test(text);
  });
  const end = wrapped < 0 ? details.length : wrapped;
  const title = [rest, ...details.slice(0, end).map(({ text }) => text)].join(" ");
  return { title: title || (details.find(({ text }) => text)?.text ?? ""), below: details.slice(end) };
}

/** Neighbouring boxes that each have another sign and say only what it stands for. */
function unlabelledLegends(boxes: readonly Box[]): Set<Box> {
  const runs: Box[][] = [];
  for (const [index, box] of boxes.entries()) {
    if (boxes[index - 1]?.line.number === box.line.number - 1) runs.at(-1)?.push(box);
    else runs.push([box]);
  }
  const explains = (run: readonly Box[]): boolean =>
    run.length > 1 &&
    run.every(({ rest }) => STATUS.test(rest)) &&
    new Set(run.map(({ sign }) => sign)).size === run.length;
  return new Set(runs.length > 1 ? runs.filter(explains).flat() : []);
}

/** Without the boxes of legends and of indented examples, and without those that say nothing. */
export function realBoxes(boxes: readonly Box[], warn: Warn): Box[] {
  const legends = unlabelledLegends(boxes);
  const indentedIsCode = boxes.some(({ line }) => line.indent < 4);
  // Tasks can follow a legend with no heading between them, so it ends at the first gap or repeated sign.
  let legend: Box[] = [];
  const inLegend = (box: Box): boolean => {
    const last = legend.at(-1);
    const label = box.leadIn || box.sections.at(-1)?.title || "";
    const goesOn = last?.sections === box.sections && last.leadIn === box.leadIn;
    if (!LEGEND.test(label)) return false;
    if (goesOn && (last.line.number + 1 < box.line.number || legend.some(({ sign }) => sign === box.sign)))
      return false;
    legend = goesOn ? [...legend, box] : [box];
    return true;
  };
  return boxes.filter((box) => {
    if (inLegend(box) || legends.has(box) || box.rest.startsWith("= ")) return false;
    if (box.inCode && indentedIsCode) warn(box.line.number, "A box in indented code is no task.");
    else if (!box.rest && !box.details.some(({ text }) => text)) warn(box.line.number, "An empty box is no task.");
    else return true;
    return false;
  });
}
