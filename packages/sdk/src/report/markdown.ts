import {
  type Artifact,
  clip,
  dollars,
  formatDuration,
  partsText,
  plainText,
  type ReportEntry,
  type RunReport,
  usefulOutput,
} from "@dogged/core";
import { leadParts } from "./lead.js";
import { bullets, codeBlock, inline } from "./markdown-text.js";

const LONGEST_BLOCK = 20_000;

function block(text: string, language: string = "text"): string {
  return codeBlock(clip(plainText(text), LONGEST_BLOCK), language);
}

function valueBlock(value: unknown, isOutput: boolean): string {
  return typeof value === "string"
    ? block(isOutput ? usefulOutput(value) : value)
    : block(JSON.stringify(value, null, 2), "json");
}

/** A command's answer is its output. Only an agent has a prompt. */
const isCommand = ({ artifacts, kind }: ReportEntry): boolean =>
  kind === "verify" ||
  (artifacts.some(({ name }) => name === "answer") && !artifacts.some(({ name }) => name === "prompt"));

/** Whether a run's result is, or holds, what this command printed. */
const hasPrinted = (entry: ReportEntry, result: unknown): boolean =>
  typeof result === "string" &&
  isCommand(entry) &&
  entry.artifacts.some(({ name, text }) => name === "answer" && text?.trim() && result.includes(text.trim()));

const COLUMNS: Readonly<Record<string, (entry: ReportEntry) => string | number>> = {
  Status: ({ status }) => status,
  Category: ({ category = "" }) => category,
  Attempts: ({ attempts }) => attempts,
  Time: ({ attempts, timeMs }) => (attempts ? formatDuration(timeMs) : ""),
  Tokens: ({ tokens }) => tokens || "",
  Cost: ({ cost, estimated }) => (cost ? dollars(cost, estimated) : ""),
  Files: ({ changed }) => changed.length || "",
};

function table(heading: string, entries: readonly [string, ReportEntry][]): string {
  const head = [heading, heading === "Node" ? "Kind" : "What", ...Object.keys(COLUMNS)];
  const rows = entries.map(([id, entry]) =>
    [id, entry.kind ?? "", ...Object.values(COLUMNS).map((cellOf) => String(cellOf(entry)))].map(inline),
  );
  return [head, head.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

function artifactSection({ name, path = "", text, damaged }: Artifact, isOutput: boolean): string {
  const title = `**${inline(name)}**`;
  if (damaged) return `${title} is damaged: ${inline(damaged)}`;
  if (text === undefined) return `${title} is kept in ${inline(path)}`;
  const shown = isOutput && name === "answer" ? usefulOutput(text) : text;
  const rest = (shown !== text || text.length > LONGEST_BLOCK) && path ? `\n\nAll of it: ${inline(path)}` : "";
  return `${title}\n\n${block(shown, name === "patch" ? "diff" : "text")}${rest}`;
}

function entrySection([id, entry]: [string, ReportEntry]): string[] {
  const { role, skills, changed, child, origin, review, approvals = [], message, output, artifacts } = entry;
  const facts = bullets([
    ["Role", role],
    ["Skills", skills?.join(", ")],
    ["Changed", changed.join(", ")],
    ["Run", child],
    ["Reused from", origin],
    ["Review", review && `${review.verdict} (${[review.subject, review.category].filter(Boolean).join(", ")})`],
    ...(review?.findings ?? []).map(
      ({ severity, file, line, issue }) =>
        ["Finding", [severity, [file, line].filter(Boolean).join(":"), issue].filter(Boolean).join(", ")] as const,
    ),
    ...approvals.map(
      ({ status, message, comment }) => ["Approval", `${status}: ${message}${comment ? ` (${comment})` : ""}`] as const,
    ),
  ]);
  const showsOutput = output && !approvals.length && !artifacts.some(({ name, text }) => name === "answer" && text);
  const parts = [
    facts,
    message && block(usefulOutput(message)),
    ...artifacts.map((artifact) => artifactSection(artifact, isCommand(entry))),
    showsOutput && `**output**\n\n${valueBlock(output, isCommand(entry))}`,
  ];
  const body = parts.filter((part): part is string => Boolean(part));
  return body.length > 0 ? [`### ${inline(id)}`, ...body] : [];
}

export function reportMarkdown(report: RunReport): string {
  const { kind, title, calls, tokens, usage, timeMs, mermaid, timeline, result } = report;
  const entries = Object.entries(report.nodes ?? report.steps ?? {});
  const isPrinted = entries.some(([, entry]) => hasPrinted(entry, result));
  const details = entries.flatMap(entrySection);
  const parts = [
    ...leadParts(report),
    "## Summary",
    bullets([
      [inline(kind), report.objective ?? title],
      ["Started", report.createdAt],
      ["Time", formatDuration(timeMs)],
      ["Agent calls", calls],
      ["Tokens", tokens],
      ["Cost", usage.cost && dollars(usage.cost, usage.estimated)],
      ["Not counted", usage.partial && "Some spending could not be seen"],
      ["Undone", report.undone?.join(", ")],
      ["Changed during a step that may not change them", report.noticed?.join(", ")],
      ...(report.damaged ?? []).map((what) => ["Damaged", what] as const),
    ]),
    report.overview.parts?.length && `## Tasks\n\n${block(partsText(report.overview.parts, true, 500))}`,
    result !== undefined && `## Result\n\n${valueBlock(result, isPrinted)}`,
    entries.length > 0 && table(report.nodes ? "Node" : "Step", entries),
    mermaid && `## Graph\n\n\`\`\`mermaid\n${mermaid}\n\`\`\``,
    timeline?.length &&
      `## Timeline\n\n${block(timeline.map(({ at, text }) => `${at.slice(11, 19)} ${text}`).join("\n"))}`,
    details.length > 0 && `## Details\n\n${details.join("\n\n")}`,
  ];
  return `${parts.filter(Boolean).join("\n\n")}\n`;
}
