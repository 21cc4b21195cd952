import { type Host, listed } from "@dogged/core";
import type { NodePlan } from "@dogged/dag-rerun-planner";
import { pathSet } from "@dogged/path-set";
import type { GraphNode } from "../graph.js";
import { type DagInput, type NodeRecord, topNodeOf } from "../run/state.js";
import { verifiedIn } from "../run/surroundings.js";
import { chainFinder, isWritingAgent } from "./dag-run.js";
import { feedbackFor } from "./lineage.js";
import type { Draft, RerunPlan } from "./plan.js";

function summaryOf({ parent, reset, reused, drift, rollback, unchecked }: RerunPlan): string {
  const atRisk = drift.filter(({ atRiskFrom }) => atRiskFrom).map(({ path }) => path);
  const lines: [string, readonly string[] | undefined][] = [
    ["changed", drift.map(({ path }) => path)],
    ["reused", reused],
    ["rolled back", rollback?.restored],
    ["kept, though a reset node changed them", rollback?.kept],
    ["warning: a reset node may overwrite", atRisk],
    ["warning: edited since a reused node's checks passed, which do not run again", unchecked],
  ];
  const details = lines.flatMap(([name, items]) => (items?.length ? [`${name}: ${listed(items)}`] : []));
  return [`rerun of ${parent}: ${reset.length > 0 ? listed(reset) : "nothing is stale"}`, ...details].join("\n");
}

/** Whether one pair of snapshots shows all that the node did. */
function isRepeatable({ status, spans, changed = [] }: NodeRecord): boolean {
  return status === "succeeded" && spans?.at(-1)?.changed.length === changed.length;
}

/** A group that is reset only because it did not finish, or was stale, may keep the results inside it that still hold. */
function mayKeepInside(nodes: readonly GraphNode[], { reason }: NodePlan, reset: ReadonlySet<string>): boolean {
  const [top] = nodes;
  const isPlain = nodes.every(({ kind, alwaysRun }) => kind !== "repeat" && kind !== "approval" && !alwaysRun);
  const isAsked = reason === "requested" || reason === "always-run" || reason === "redefined";
  return isPlain && !isAsked && !top?.needs?.some((need) => reset.has(need));
}

/** Tells whether keeping a result inside a group could leave a deleted file missing. */
function lossFinder({ survey: { drift }, plan, parent, options }: Draft): (id: string) => boolean {
  const records = parent.state.data.nodes;
  const accepted = pathSet(options.acceptDrift ?? []);
  const missing = new Set(drift?.flatMap(({ path, missing }) => (missing && !accepted.has(path) ? path : [])));
  const changed = new Set(Object.values(records).flatMap((record) => record.changed ?? []));
  // Nobody can tell which node of a group wrote a file as it already was.
  const unexplained = plan.drift.filter(({ path, verdict }) => verdict === "missing-output" && !changed.has(path));
  const groups = new Set(unexplained.map(({ node }) => node));
  return (id) => groups.has(topNodeOf(id)) || (records[id]?.changed ?? []).some((path) => missing.has(path));
}

/** The frozen input of the run that carries a plan out. */
export async function childInput(host: Host, draft: Draft, recoveries: number): Promise<DagInput> {
  const { parent, options, plan, input, survey, isRedefined } = draft;
  const { id: parentId, data } = parent.state;
  const { prompts = {}, acceptDrift = [], from = [], all } = options;
  const feedback = await feedbackFor(host, parent, input);
  const [find, findOld] = [chainFinder(input.graph), chainFinder(parent.input.graph)];
  const planned = new Map(plan.nodes.map((node) => [node.id, node]));
  const reset = new Set(plan.reset);
  const hasLostOutput = lossFinder(draft);
  const reused: [string, NodeRecord][] = [];
  const candidates: [string, NodeRecord][] = [];
  for (const [id, { restored: _restored, ...stored }] of Object.entries(data.nodes)) {
    const nodes = find(id);
    const [top, node, verdict] = [nodes[0], nodes.at(-1), planned.get(topNodeOf(id))];
    if (!top || !node || !verdict) continue;
    const record = { ...stored, definition: node.definition, origin: stored.origin ?? parentId };
    if (verdict.action === "reuse") reused.push([id, record]);
    if (verdict.action === "reuse" || all || from.includes(top.id) || Object.hasOwn(prompts, top.id)) continue;
    if (node.body || !isRepeatable(record) || hasLostOutput(id)) continue;
    // Feedback is an input too, for an agent that can act on it.
    const isCandidate =
      node === top
        ? verdict.mayReuse && !(feedback && isWritingAgent(node))
        : mayKeepInside(nodes, verdict, reset) && !isRedefined(top, findOld(top.id)[0] ?? {});
    if (isCandidate) candidates.push([id, record]);
  }
  const guidance = Object.entries(prompts).map(([id, text]) => [id, `# Guidance for this rerun\n\n${text}`]);
  return {
    ...input,
    reused: Object.fromEntries(reused),
    feedback: Object.fromEntries(guidance),
    lineage: [parentId, ...data.lineage],
    rerun: {
      ...{ files: survey.files, history: survey.history, feedback, recoveries },
      summary: summaryOf(plan),
      verified: verifiedIn(parent.state, parent.input),
      // What starts anew reuses nothing, so no change can make it wrong.
      acceptDrift: all ? ["**"] : acceptDrift,
      candidates: Object.fromEntries(candidates),
    },
  };
}
