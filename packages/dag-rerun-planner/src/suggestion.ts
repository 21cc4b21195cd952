import { patternFor } from "@dogged/path-set";
import type { FileUse } from "./file-use.js";
import type { Graph, Vertex } from "./graph.js";
import type { Suggestion } from "./plan.js";
import { type Selection, withoutConsent } from "./selection.js";
import { judgeDrift, unclaimedPaths } from "./verdicts.js";

type FullRequest = Suggestion["request"];

/** Adds the topmost nodes that have to run and that the request's `from` does not reach. */
function widen(graph: Graph, { mustRun }: Selection, from: readonly string[]): string[] {
  const isTop = (vertex: Vertex): boolean => mustRun(vertex) && !vertex.needs.some(mustRun);
  return [...new Set([...graph.listed.filter(isTop).map(({ node }) => node.id), ...from])];
}

/** For a blocked plan: the nearest request that is not. */
export function suggest(
  graph: Graph,
  fileUse: FileUse,
  selection: Selection,
  request: FullRequest,
  snapshotMissing: boolean,
): Suggestion {
  const { mustRun, isReset } = selection;
  const tooNarrow = graph.sorted.some((vertex) => mustRun(vertex) && !isReset(vertex));
  const all = request.all || snapshotMissing || (tooNarrow && graph.sorted.every(mustRun));
  const unclaimed = all ? [] : unclaimedPaths(judgeDrift(graph, fileUse, mustRun));
  const unconsented = withoutConsent(graph, (vertex) => all || mustRun(vertex), request.consent);
  const from = tooNarrow ? widen(graph, selection, request.from) : request.from;
  const needsPerson = unclaimed.length > 0 || unconsented.length > 0;
  const otherwise = all ? "start-anew" : "widen";
  return {
    action: needsPerson ? "decide" : otherwise,
    request: {
      from: all ? [] : from,
      all,
      acceptDrift: [...request.acceptDrift, ...unclaimed.map(patternFor)],
      consent: [...request.consent, ...unconsented],
    },
  };
}
