import { findBlockers } from "./blockers.js";
import { findFileUse } from "./file-use.js";
import { buildGraph, isWriter, type Vertex } from "./graph.js";
import { type PlanInput, parseInput } from "./input.js";
import type { Blocker, DriftVerdict, NodePlan, Plan, ReasonCode, Risk } from "./plan.js";
import { planNode, select, withoutConsent } from "./selection.js";
import { findStale } from "./stale.js";
import { suggest } from "./suggestion.js";
import { judgeDrift, unexplainedPaths } from "./verdicts.js";

function reasonsFor(
  blockers: readonly Blocker[],
  drift: readonly DriftVerdict[],
  nodes: readonly NodePlan[],
  reset: readonly Vertex[],
): ReasonCode[] {
  const blocking = new Set<ReasonCode>(blockers.map(({ code }) => code));
  const notes: [ReasonCode, boolean][] = [
    ["workspace-drift-scoped", !blocking.has("workspace-drift") && drift.some(({ verdict }) => verdict !== "accepted")],
    ["workspace-drift-accepted", drift.some(({ verdict }) => verdict === "accepted")],
    ["definition-changed", nodes.some(({ reason }) => reason === "redefined")],
    ["approval-asked-again", reset.some(({ node }) => node.kind === "approval")],
    ["writer-reset", reset.some(isWriter)],
    ["external-effects-reset", reset.some(({ node }) => node.external)],
    ["hand-edit-at-risk", drift.some(({ atRiskFrom }) => atRiskFrom !== undefined)],
    ["nothing-to-rerun", blocking.size === 0 && reset.length === 0],
  ];
  return [...blocking, ...notes.filter(([, applies]) => applies).map(([code]) => code)];
}

function riskOf(reasons: readonly ReasonCode[]): Risk {
  if (reasons.includes("external-effects-reset") || reasons.includes("hand-edit-at-risk")) return "high";
  return reasons.includes("writer-reset") ? "medium" : "low";
}

/**
 * Works out what a rerun resets and reuses. Pure: it reads no file and leaves its input as it is.
 * A blocked plan is a result with `ok: false`. Malformed input throws `invalid-plan-input`, `invalid-pattern`,
 * `duplicate-node`, `unknown-node` or `cycle`.
 */
export function planRerun(input: PlanInput): Plan {
  const parsed = parseInput(input);
  const { from = [], all = false, acceptDrift = [], consent = [] } = parsed.request ?? {};
  const request = { from, all, acceptDrift, consent };
  const graph = buildGraph(parsed.nodes, parsed.records);
  const fileUse = findFileUse(graph, parsed.drift ?? [], acceptDrift);
  const selection = select(graph, findStale(graph, fileUse), request);

  const nodes = graph.listed.map((vertex) => planNode(vertex, selection));
  const drift = judgeDrift(graph, fileUse, selection.isReset);
  const reset = graph.listed.filter(selection.isReset);
  const reused = graph.listed.filter((vertex) => !selection.mustRun(vertex));
  // Starting anew reuses nothing, so no change to the files can make it wrong.
  const snapshotMissing = parsed.drift === null && !all;
  const blockers = findBlockers({
    snapshotMissing,
    unexplained: all ? [] : unexplainedPaths(drift),
    blocked: nodes.filter(({ action }) => action === "blocked"),
    unconsented: withoutConsent(graph, selection.isReset, consent),
  });
  const ok = blockers.length === 0;
  const reasons = reasonsFor(blockers, drift, nodes, reset);
  const sum = (key: "calls" | "cost"): number => reused.reduce((total, { record }) => total + (record?.[key] ?? 0), 0);

  return {
    ok,
    reset: reset.map(({ node }) => node.id),
    reused: reused.map(({ node }) => node.id),
    reasons,
    drift,
    nodes,
    blockers,
    risk: riskOf(reasons),
    suggestion: ok
      ? { action: reset.length > 0 ? "rerun" : "none", request }
      : suggest(graph, fileUse, selection, request, snapshotMissing),
    saved: { calls: sum("calls"), cost: sum("cost") },
  };
}
