// The top of a report: the verdict, the concerns and the change.
import {
  clip,
  counted,
  describeFinding,
  type Finding,
  listed,
  PROGRAM,
  type ReportedChange,
  type RunReport,
  statusText,
} from "@dogged/core";
import { caveatLines, currentChecks, sizeText } from "../views/work-text.js";
import { bullets, codeBlock, inline } from "./markdown-text.js";

const MOST_FILES = 50;
const MOST_TESTS = 10;
const LINES_OF_A_FILE = 400;
const LINES_OF_A_DIFF = 3000;
const LONGEST_LINE = 1000;

function verdictParts({
  status,
  reason,
  message,
  hint,
  size,
  evidence,
  outstanding,
}: RunReport): (string | undefined)[] {
  const { outdated = [], fixedTests = [], newTests = [] } = evidence ?? {};
  const checks = currentChecks(evidence);
  const isUnverified = status === "succeeded" && Boolean(size?.files) && checks.length === 0;
  const facts = bullets([
    ["Reason", status !== "succeeded" && reason],
    ["Checks passed", isUnverified ? "none, so nothing has verified the change" : listed(checks, MOST_TESTS)],
    ["Passed only before later changes", listed(outdated, MOST_TESTS)],
    ["Tests that now pass", listed(fixedTests, MOST_TESTS)],
    ["New tests", listed(newTests, MOST_TESTS)],
    ["Next", hint ?? outstanding?.command],
  ]);
  return [message && inline(clip(message, 2000)), ...caveatLines(outstanding).map((line) => `**${line}**`), facts];
}

function concernsSection(concerns: readonly Finding[]): string {
  const items = concerns.map((concern) => `- **${inline(concern.code)}** ${inline(describeFinding(concern))}`);
  return `## Concerns\n\n${items.join("\n")}`;
}

/** Each file has a limit of its own, so that a generated one does not crowd out the others. */
function shortenedPatch(patch: string): { text: string; isCut: boolean } {
  const firstOf = (lines: readonly string[], most: number): readonly string[] =>
    lines.length > most ? [...lines.slice(0, most), `… ${counted(lines.length - most, "more line")}`] : lines;
  const files = patch.trimEnd().split(/\n(?=diff --(?:git|masked) )/);
  const lines = firstOf(
    files.flatMap((file) => firstOf(file.split("\n"), LINES_OF_A_FILE)),
    LINES_OF_A_DIFF,
  );
  const text = lines.map((line) => clip(line, LONGEST_LINE)).join("\n");
  return { text, isCut: text !== patch.trimEnd() };
}

function changeSection({ id, size, overview }: RunReport, change: ReportedChange): string {
  const { moved = [], patch, leftOut } = change;
  const ofMoves = new Set(moved.flatMap(({ from, to }) => [from, to]));
  const files = [
    ...change.files.flatMap(({ kind, path }) => (ofMoves.has(path) ? [] : `${kind} ${path}`)),
    ...moved.map(({ from, to }) => `moved ${from} to ${to}`),
  ];
  const named = files.slice(0, MOST_FILES).map((file) => `- ${inline(file)}`);
  const command = `${PROGRAM} diff ${id}${overview.lineage?.length ? " --all" : ""}`;
  const rest = files.length > MOST_FILES ? [`- and ${files.length - MOST_FILES} more`] : [];
  const { text, isCut } = shortenedPatch(patch);
  const omissions = [
    isCut && "The diff is shortened.",
    leftOut > 0 &&
      `The diff leaves out ${counted(leftOut, "file")}: those that are binary or large, and those past the first 100.`,
  ].filter(Boolean);
  const parts = [
    "## Change",
    size ? sizeText(size) : counted(files.length, "file"),
    [...named, ...rest].join("\n"),
    text && codeBlock(text, "diff"),
    omissions.length > 0 && `${omissions.join(" ")} For all of it: \`${command}\``,
  ];
  return parts.filter(Boolean).join("\n\n");
}

export function leadParts(report: RunReport): (string | false | undefined)[] {
  const { id, concerns, change } = report;
  return [
    `# ${inline(id)}: ${statusText(report)}`,
    concerns.length > 0 && `${concernsSection(concerns)}\n\n## Outcome`,
    ...verdictParts(report),
    change && changeSection(report, change),
  ];
}
