import { clip, firstLine, PROGRAM, type RunState, totalTokens } from "@dogged/core";
import { approvalsIn, questionsIn } from "./answers.js";
import { NODE_STATUSES } from "./node-record.js";
import type { DagData, DagEvent, NodeRecord } from "./state.js";

/** A node in `status`. */
export interface NodeView
  extends Readonly<Pick<NodeRecord, "status" | "item" | "reason" | "message" | "allowed" | "origin">> {
  /** Text is cut to 2,000 characters; the report has all of it. */
  readonly output?: unknown;
  readonly changed?: readonly string[];
  readonly tries?: number;
  readonly timeMs?: number;
  readonly tokens?: number;
  readonly cost?: number;
  readonly estimated?: boolean;
}

const LONGEST_OUTPUT = 2000;
const MOST_LINES = 12;

/** How many top-level nodes have each status. */
export function countNodes({ nodes }: Pick<DagData, "nodes">): Record<string, number> {
  const counts: Record<string, number> = {};
  for (const [id, { status }] of Object.entries(nodes))
    if (!id.includes("/")) counts[status] = (counts[status] ?? 0) + 1;
  return counts;
}

/** Such as `3 succeeded, 1 failed, 2 skipped`. */
export function headline(data: Pick<DagData, "nodes">): string {
  const counts = countNodes(data);
  return NODE_STATUSES.flatMap((status) => (counts[status] ? `${counts[status]} ${status}` : [])).join(", ");
}

function nodeView(record: NodeRecord): NodeView {
  const { status, reason, message, allowed, output, changed, reopened, startedAt, endedAt, usage, origin } = record;
  const shown = typeof output === "string" ? clip(output, LONGEST_OUTPUT) : output;
  const view: { -readonly [Key in keyof NodeView]: NodeView[Key] } = { status };
  if (record.item) view.item = record.item;
  if (reason) view.reason = reason;
  if (message) view.message = firstLine(message, 300);
  if (allowed) view.allowed = allowed;
  if (shown !== undefined && (shown !== output || JSON.stringify(shown).length <= 2 * LONGEST_OUTPUT))
    view.output = shown;
  if (changed) view.changed = changed;
  if (reopened) view.tries = reopened + 1;
  if (startedAt !== undefined && endedAt !== undefined) view.timeMs = endedAt - startedAt;
  if (usage) view.tokens = totalTokens(usage);
  if (usage?.cost !== undefined) view.cost = usage.cost;
  if (usage?.estimated) view.estimated = true;
  if (origin) view.origin = origin;
  return view;
}

export function viewOf({ data }: Readonly<RunState<DagData>>): Record<string, unknown> {
  const nodes: Record<string, NodeView> = {};
  for (const id in data.nodes) nodes[id] = nodeView(data.nodes[id] as NodeRecord);
  const [approvals, questions] = [approvalsIn(data), questionsIn(data)];
  const reused = Object.values(data.nodes).flatMap(({ origin, concerns }) => (origin && concerns) || []);
  return {
    nodes,
    concerns: reused.flatMap(({ concerns }) => concerns),
    ...(approvals.length > 0 && { approvals }),
    ...(questions.length > 0 && { questions }),
    ...(data.lineage.length > 0 && { lineage: data.lineage }),
    ...(data.output !== undefined && { result: data.output }),
  };
}

/** The first line, and the last few: they usually hold the cause. */
function brief(message: string): string {
  const [first = "", ...rest] = message.trim().split("\n");
  const last = rest.length > MOST_LINES ? ["…", ...rest.slice(-MOST_LINES)] : rest;
  return [first, ...last].map((line) => clip(line, 300)).join("\n  ");
}

export function describe(event: DagEvent, runId: string): string | undefined {
  switch (event.type) {
    case "node.started":
      return `${event.node}: started`;
    case "node.stopped":
      if (event.status === "skipped") return `${event.node}: skipped, as its condition is false`;
      if (event.status === "failed")
        return `${event.node}: failed${event.allowed ? " (allowed)" : ""}: ${brief(event.message ?? "")}`;
      if (event.details?.requests) return `${brief(event.message ?? "")}\n  ${event.hint}`;
      return event.status === "succeeded" ? `${event.node}: succeeded` : undefined;
    case "rerun.planned":
      return event.summary;
    case "node.reused":
      return `${event.node}: reused after all, as its inputs and files are the same`;
    case "node.cancelled":
      return `${event.node}: cancelled`;
    case "nodes.skipped":
      return `${clip(event.nodes.slice(0, 100).join(", "), 300)}: skipped, as ${event.because} did not succeed`;
    case "approval.requested":
      return `${event.node}: ${event.message}\n  ${PROGRAM} approve ${runId} ${event.node}`;
    case "approval.decided":
      return `${event.node}: ${event.decision}`;
    default:
      return undefined;
  }
}
