import { patternFor } from "@dogged/path-set";
import type { FileUse } from "./file-use.js";
import type { Graph } from "./graph.js";
import type { Suggestion } from "./plan.js";
import { type Selection, withoutConsent } from "./selection.js";
import { judgeDrift, unexplainedPaths } from "./verdicts.js";

/** For a blocked plan: the nearest request that is not. */
export function suggest(
  graph: Graph,
  fileUse: FileUse,
  { mustRun, isReset }: Selection,
  request: Suggestion["request"],
  snapshotMissing: boolean,
): Suggestion {
  const tooNarrow = graph.sorted.some((vertex) => mustRun(vertex) && !isReset(vertex));
  const all = request.all || snapshotMissing || (tooNarrow && graph.sorted.every(mustRun));
  const unexplained = all ? [] : unexplainedPaths(judgeDrift(graph, fileUse, mustRun));
  const unconsented = withoutConsent(graph, (vertex) => all || mustRun(vertex), request.consent);
  // The topmost nodes that have to run reach all the others.
  const tops = graph.listed.filter((vertex) => mustRun(vertex) && !vertex.needs.some(mustRun));
  const from = tooNarrow ? [...new Set([...tops.map(({ node }) => node.id), ...request.from])] : request.from;
  const needsPerson = unexplained.length > 0 || unconsented.length > 0;
  const otherwise = all ? "start-anew" : "widen";
  return {
    action: needsPerson ? "decide" : otherwise,
    request: {
      from: all ? [] : from,
      all,
      acceptDrift: [...request.acceptDrift, ...unexplained.map(patternFor)],
      consent: [...request.consent, ...unconsented],
    },
  };
}
