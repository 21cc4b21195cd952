import {
  clip,
  counted,
  firstLine,
  firstLines,
  formatDuration,
  type RunOverview,
  type RunState,
  type RunStatus,
  renderedText,
  table,
} from "@dogged/core";
import { approvalsIn, questionsIn } from "./answers.js";
import { failedItems, nodeName } from "./items.js";
import { type DagData, type NodeRecord, topNodeOf } from "./state.js";
import { countNodes } from "./view.js";

const MOST_NODES = 40;
const ORDINARY = ["succeeded", "pending", "skipped"];

function rowOf([id, record]: [string, NodeRecord], run: RunStatus | undefined): string[] {
  const { status, reason, message, allowed, changed, reopened, origin, startedAt, endedAt } = record;
  const remarks = [
    origin && `reused from ${origin}`,
    reopened && `try ${reopened + 1}`,
    changed && `${counted(changed.length, "file")} changed`,
    allowed && "allowed",
    status === "skipped" && reason === "condition" && "its condition is false",
    message && firstLine(message, 100),
  ];
  const time = startedAt === undefined || endedAt === undefined ? "" : formatDuration(endedAt - startedAt);
  const shown = status === "running" && run === "interrupted" ? run : status;
  return [nodeName(id, record), shown, time, remarks.filter(Boolean).join("; ")];
}

/** Of a large graph, only the nodes that need attention. */
function nodesText(all: readonly [string, NodeRecord][], run: RunStatus | undefined): string {
  const notable = all.length <= MOST_NODES ? all : all.filter(([, { status }]) => !ORDINARY.includes(status));
  const shown = (notable.length > 0 ? notable : all).slice(0, MOST_NODES);
  const places = new Map(shown.map(([id]) => [id, all.findIndex(([other]) => other === topNodeOf(id))]));
  const rows = shown.sort(([a], [b]) => (places.get(a) ?? 0) - (places.get(b) ?? 0)).map((node) => rowOf(node, run));
  const rest = all.length - shown.length;
  return renderedText([...table(rows), ...(rest > 0 ? [`and ${rest} more: see --json`] : [])]);
}

export function overview(
  { data, outcome, parent, labels }: Readonly<RunState<DagData>>,
  run?: RunStatus,
): Partial<RunOverview> {
  const all = Object.entries(data.nodes);
  const done = all.filter(([, { status }]) => status === "succeeded" || status === "skipped");
  const failed = all.flatMap(([id, { status, item, message = "" }]) =>
    status === "failed" ? `Node ${nodeName(id, { item })} failed: ${firstLine(message, 300)}` : [],
  );
  const result = typeof data.output === "string" ? data.output : (JSON.stringify(data.output) ?? "");
  return {
    progress: `nodes: ${done.length}/${all.length}`,
    counts: countNodes(data),
    approvals: approvalsIn(data),
    questions: questionsIn(data),
    actions: outcome && !parent ? ["rerun"] : [],
    alerts: failed.length > 0 ? failedItems(data) : undefined,
    lineage: data.lineage,
    facts: [
      { name: "why rerun", text: labels.rerunReason },
      { name: "nodes", text: nodesText(all, run) },
      { name: "failures", text: firstLines(failed), isResult: true },
      { name: "result", text: clip(result, 10_000), isResult: true },
    ],
  };
}
