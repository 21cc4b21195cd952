import type { Edit } from "./file-use.js";
import { type Graph, succeeded, type Vertex, withDescendants } from "./graph.js";
import type { RerunRequest } from "./input.js";
import type { NodePlan, NodeReason } from "./plan.js";

/** Which nodes a request resets, and which it should. */
export interface Selection {
  /** Why a node's own result cannot be reused, whatever happens to its ancestors. */
  flawOf(vertex: Vertex): NodeReason | undefined;
  staleEditOf(vertex: Vertex): Edit | undefined;
  isRequested(vertex: Vertex): boolean;
  isReset(vertex: Vertex): boolean;
  /** It is reset, has a flaw or descends from a node that has one. */
  mustRun(vertex: Vertex): boolean;
}

function recordedFlawOf({ node, record }: Vertex): NodeReason | undefined {
  if (!record) return "record-invalid";
  if (record.outcome !== "succeeded" && record.outcome !== "skipped-by-condition") return record.outcome;
  if (record.definition === undefined) return "record-invalid";
  return record.definition === node.definition ? undefined : "redefined";
}

export function select(graph: Graph, stale: ReadonlyMap<Vertex, Edit>, { from = [], all }: RerunRequest): Selection {
  const named = new Set(from.map(graph.get));
  const flaws = graph.sorted.map((vertex) => recordedFlawOf(vertex) ?? (stale.has(vertex) ? "stale" : undefined));
  const flawOf = (vertex: Vertex): NodeReason | undefined => flaws[vertex.position];
  const isRequested = (vertex: Vertex): boolean => all === true || named.has(vertex);
  const isReset = withDescendants(graph, (vertex) => {
    if (isRequested(vertex) || vertex.node.alwaysRun) return true;
    // Nobody knows what a node without a sound record did, so it is repeated only when someone asks for that.
    return named.size === 0 && flawOf(vertex) !== undefined && flawOf(vertex) !== "record-invalid";
  });
  const mustRun = withDescendants(graph, (vertex) => isReset(vertex) || flawOf(vertex) !== undefined);
  return { flawOf, staleEditOf: (vertex) => stale.get(vertex), isRequested, isReset, mustRun };
}

export function planNode(vertex: Vertex, selection: Selection): NodePlan {
  const { id, alwaysRun, reads, kind } = vertex.node;
  if (!selection.mustRun(vertex)) {
    return { id, action: "reuse", reason: succeeded(vertex) ? "succeeded" : "skipped-by-condition", mayReuse: false };
  }
  const action = selection.isReset(vertex) ? "reset" : "blocked";
  const flaw = selection.flawOf(vertex);
  const edit = flaw === "stale" && selection.staleEditOf(vertex);
  if (edit) return { id, action, reason: flaw, path: edit.path, mayReuse: false };
  if (flaw) return { id, action, reason: flaw, mayReuse: false };
  if (alwaysRun) return { id, action, reason: "always-run", mayReuse: false };
  if (selection.isRequested(vertex)) return { id, action, reason: "requested", mayReuse: false };
  const after = vertex.needs.find(action === "reset" ? selection.isReset : selection.mustRun) as Vertex;
  const mayReuse = action === "reset" && succeeded(vertex) && reads !== undefined && kind !== "approval";
  return { id, action, reason: "descendant", after: after.node.id, mayReuse };
}

/** The external nodes in `scope` that finished, or may have, and lack consent. */
export function withoutConsent(graph: Graph, scope: (vertex: Vertex) => boolean, consent: readonly string[]): string[] {
  const given = new Set(consent.map(graph.get));
  return graph.listed
    .filter((vertex) => vertex.node.external && (succeeded(vertex) || !vertex.record || vertex.record.hadEffects))
    .filter((vertex) => scope(vertex) && !given.has(vertex))
    .map(({ node }) => node.id);
}
