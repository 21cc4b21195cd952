import {
  type Artifact,
  clip,
  describeFinding,
  dollars,
  type Finding,
  formatDuration,
  partsText,
  plainText,
  type ReportEntry,
  type RunReport,
  statusText,
} from "@dogged/core";

const LONGEST_BLOCK = 20_000;

/** Text on one line, with nothing in it that Markdown or HTML would obey. */
function inline(text: string): string {
  return plainText(text)
    .replace(/\s+/g, " ")
    .replace(/[\\`*_[\]<>|&~#]/g, "\\$&");
}

/** The fence is longer than any in the text, so the text cannot close it. */
function block(text: string, language: string = "text"): string {
  const shown = clip(plainText(text).trimEnd(), LONGEST_BLOCK);
  const fence = "`".repeat((shown.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), 3));
  return `${fence}${language}\n${shown}\n${fence}`;
}

function valueBlock(value: unknown): string {
  return typeof value === "string" ? block(value) : block(JSON.stringify(value, null, 2), "json");
}

function list(facts: readonly (readonly [string, unknown])[]): string {
  return facts.flatMap(([name, value]) => (value ? [`- ${name}: ${inline(String(value))}`] : [])).join("\n");
}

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

function artifactSection({ name, path = "", text, damaged }: Artifact): string {
  const title = `**${inline(name)}**`;
  if (damaged) return `${title} is damaged: ${inline(damaged)}`;
  if (text === undefined) return `${title} is too large to show: ${inline(path)}`;
  const rest = text.length > LONGEST_BLOCK && path ? `\n\nAll of it: ${inline(path)}` : "";
  return `${title}\n\n${block(text, name === "patch" ? "diff" : "text")}${rest}`;
}

function entrySection([id, entry]: [string, ReportEntry]): string[] {
  const { role, skills, changed, child, origin, review, approvals = [], message, output, artifacts } = entry;
  const facts = list([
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
    message && block(message),
    ...artifacts.map(artifactSection),
    showsOutput && `**output**\n\n${valueBlock(output)}`,
  ];
  const body = parts.filter((part): part is string => Boolean(part));
  return body.length > 0 ? [`### ${inline(id)}`, ...body] : [];
}

function concernsSection(concerns: readonly Finding[]): string {
  const items = concerns.map((concern) => `- **${inline(concern.code)}** ${inline(describeFinding(concern))}`);
  return `## Concerns\n\n${items.join("\n")}\n\n## Summary`;
}

export function reportMarkdown(report: RunReport): string {
  const { id, kind, title, concerns, reason, message, hint, calls, tokens, usage, timeMs, mermaid, timeline, result } =
    report;
  const entries = Object.entries(report.nodes ?? report.steps ?? {});
  const details = entries.flatMap(entrySection);
  const parts = [
    `# ${inline(id)}: ${statusText(report)}`,
    concerns.length > 0 && concernsSection(concerns),
    message && inline(message),
    list([
      [inline(kind), report.objective ?? title],
      ["Reason", reason],
      ["Started", report.createdAt],
      ["Time", formatDuration(timeMs)],
      ["Agent calls", calls],
      ["Tokens", tokens],
      ["Cost", usage.cost && dollars(usage.cost, usage.estimated)],
      ["Not counted", usage.partial && "Some spending could not be seen"],
      ["Undone", report.undone?.join(", ")],
      ["Changed during a step that may not change them", report.noticed?.join(", ")],
      ["Next", hint],
      ...(report.damaged ?? []).map((what) => ["Damaged", what] as const),
    ]),
    report.overview.parts?.length && `## Tasks\n\n${block(partsText(report.overview.parts, true, 500))}`,
    result !== undefined && `## Result\n\n${valueBlock(result)}`,
    entries.length > 0 && table(report.nodes ? "Node" : "Step", entries),
    mermaid && `## Graph\n\n\`\`\`mermaid\n${mermaid}\n\`\`\``,
    timeline?.length &&
      `## Timeline\n\n${block(timeline.map(({ at, text }) => `${at.slice(11, 19)} ${text}`).join("\n"))}`,
    details.length > 0 && `## Details\n\n${details.join("\n\n")}`,
  ];
  return `${parts.filter(Boolean).join("\n\n")}\n`;
}
