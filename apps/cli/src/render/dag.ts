import {
  clip,
  formatDuration,
  type NodeView,
  type RunReport,
  type RunView,
  reportMarkdown,
  type Validation,
} from "@dogged/sdk";
import { inert } from "../output.js";
import type { Fact } from "./run.js";

const MOST_LINES = 40;
const ORDINARY = ["succeeded", "pending", "skipped"];

function columns(rows: readonly (readonly string[])[]): string[] {
  const widths = rows[0]?.map((_, column) => rows.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0));
  return rows.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widths?.[column] ?? 0))
      .join("  ")
      .trimEnd(),
  );
}

function remark({ status, reason, message, allowed, changed, tries, origin }: NodeView): string {
  return [
    origin && `reused from ${origin}`,
    tries && `try ${tries}`,
    changed && `${changed.length} file${changed.length === 1 ? "" : "s"} changed`,
    allowed && "allowed",
    status === "skipped" && reason === "condition" && "its condition is false",
    message && clip(message, 100),
  ]
    .filter(Boolean)
    .join("; ");
}

/** Of a large graph, the nodes that need attention come first. */
function nodeLines(nodes: Readonly<Record<string, NodeView>>): string {
  const all = Object.entries(nodes);
  const notable = all.filter(([, { status }]) => !ORDINARY.includes(status));
  const shown = all.length <= MOST_LINES ? all : (notable.length > 0 ? notable : all).slice(0, MOST_LINES);
  const tops = new Map(all.map(([id], index) => [id, index]));
  const placeOf = (id: string): number => tops.get(id.split("/", 1)[0] ?? "") ?? 0;
  const rows = shown
    .toSorted(([a], [b]) => placeOf(a) - placeOf(b))
    .map(([id, node]) => [id, node.status, node.timeMs === undefined ? "" : formatDuration(node.timeMs), remark(node)]);
  const rest = all.length - shown.length;
  return [...columns(rows), ...(rest > 0 ? [`and ${rest} more: see --json`] : [])].join("\n");
}

export function dagFacts({ nodes, result }: RunView): Fact[] {
  return [
    ["nodes", nodeLines(nodes as Record<string, NodeView>)],
    ["result", typeof result === "string" && result],
  ];
}

function callsLine({ maxCalls }: Validation): string {
  if (maxCalls === null) return "A goal or a script in it may call agents until a limit such as --max-calls stops it";
  return maxCalls === 0
    ? "It calls no agent"
    : `At most ${maxCalls.toLocaleString("en")} agent call${maxCalls === 1 ? "" : "s"}`;
}

export function renderValidation(plan: Validation): string {
  const count = `${plan.order.length} node${plan.order.length === 1 ? "" : "s"}`;
  return inert(
    [
      ...plan.warnings.map((warning) => `warning: ${warning}`),
      `${plan.name} is valid: ${count}. ${callsLine(plan)}.`,
    ].join("\n"),
  );
}

const WORKSPACE: Readonly<Record<string, string>> = { exclusive: "writes", worktree: "in a worktree", read: "reads" };

export function renderPlan(plan: Validation): string {
  const rows = plan.nodes.map(({ id, kind, stage, depth, needs, workspace, calls, if: condition }) => [
    `${"  ".repeat(depth)}${stage}. ${id}`,
    kind,
    WORKSPACE[workspace] ?? "",
    [
      needs.length > 0 && `after ${clip(needs.join(", "), 100)}`,
      condition && `if ${condition}`,
      calls !== null && calls > 1 && `up to ${calls} calls`,
    ]
      .filter(Boolean)
      .join("; "),
  ]);
  return `${inert(columns(rows).join("\n"))}\n\n${renderValidation(plan)} Nothing was run.`;
}

export function renderReport(report: RunReport): string {
  return inert(reportMarkdown(report));
}
