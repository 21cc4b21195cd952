import { dirname, isAbsolute } from "node:path";
import { pathWithin } from "@dogged/core";
import type { Drift, Outcome, PlanNode, NodeRecord as PlannedRecord } from "@dogged/dag-rerun-planner";
import { isDoggedError } from "@dogged/errors";
import { normalizePattern, pathSet } from "@dogged/path-set";
import type { Lookup } from "../expression/evaluate.js";
import { render } from "../expression/template.js";
import { allNodes, type GraphNode, type Workflow } from "../graph.js";
import { type NodeRecord, own, topNodeOf } from "../run/state.js";
import { chainFinder, isWritingAgent, type StoredRun } from "./dag-run.js";
import type { Edit } from "./inheritance.js";
import type { Redefinition } from "./redefine.js";
import type { ScriptsOf } from "./scripts.js";

function rendered(pattern: string, lookup: Lookup | undefined): string | undefined {
  if (!pattern.includes("{{")) return pattern;
  try {
    return lookup && normalizePattern(render(pattern, lookup));
  } catch (error) {
    if (!isDoggedError(error)) throw error;
    return undefined;
  }
}

/** A template without a value stands for anything in its folder: reading too much only makes a node run again. */
function readPatterns(patterns: readonly string[], lookup?: Lookup): string[] {
  const widened = (pattern: string): string[] =>
    pattern.startsWith("!") ? [] : [`${pattern.slice(0, pattern.lastIndexOf("/", pattern.indexOf("{")) + 1)}**`];
  return patterns.flatMap((pattern) => rendered(pattern, lookup) ?? widened(pattern));
}

const runsCommands = ({ kind }: GraphNode): boolean => kind === "run" || kind === "verify";
const isBareCommand = (node: GraphNode): boolean => runsCommands(node) && !node.reads && !node.writes;

/** A group is planned as one node, which reads and writes what the nodes inside it do. */
export function planNodeOf(node: GraphNode, lookup: Lookup, scriptsOf: ScriptsOf): PlanNode {
  const inside = node.body ? [...allNodes(node.body)] : [];
  const family = [node, ...inside];
  const mayWrite = isWritingAgent(node) || node.workspace === "exclusive";
  const checksOwnWork = mayWrite && !node.reads && inside.some(isBareCommand);
  const alsoReads = [
    ...inside.flatMap(({ reads = [] }) => readPatterns(reads.filter((pattern) => !pattern.startsWith("!")))),
    ...family.flatMap(scriptsOf),
    ...(checksOwnWork ? ["**"] : []),
  ];
  const writesByCommands = node.writes !== undefined && family.every((each) => runsCommands(each) || each.body);
  const isCommand = runsCommands(node) || inside.some(isBareCommand) || writesByCommands;
  return {
    id: node.id,
    needs: node.needs,
    definition: node.definition,
    kind: family.some(({ kind }) => kind === "approval") && !isCommand ? "approval" : isCommand ? "command" : "task",
    reads: node.reads && readPatterns(node.reads, lookup),
    alsoReads: alsoReads.length > 0 ? alsoReads : undefined,
    writes: node.writes?.flatMap((pattern) => rendered(pattern, lookup) ?? []),
    mayWrite,
    external: family.some(({ external }) => external),
    alwaysRun: family.some(({ alwaysRun }) => alwaysRun),
  };
}

function outcomeOf({ status, reason, allowed, details }: NodeRecord): Outcome {
  // A review whose findings are only advice has done all that it is there for.
  if (status === "failed" && allowed && details?.review && reason === "changes-requested") return "succeeded";
  if (status === "succeeded" || status === "failed" || status === "cancelled") return status;
  if (status !== "skipped") return "unfinished";
  return reason === "condition" ? "skipped-by-condition" : reason === "failure" ? "skipped-by-failure" : "cancelled";
}

/** `isRedefined` is asked about the nodes that have a result. */
export function planRecordsOf(parent: StoredRun, today: Redefinition, history: readonly Edit[]): PlannedRecord[] {
  const { input, isRedefined } = today;
  const records = parent.state.data.nodes;
  const find = chainFinder(parent.input.graph);
  const written = new Map<string, string[]>();
  for (const { nodes: owners, paths } of history) {
    for (const owner of owners) written.set(owner, (written.get(owner) ?? []).concat(paths));
  }
  const effects = Object.keys(records).filter(
    (id) => id.includes("/") && records[id]?.status === "succeeded" && find(id).some(({ external }) => external),
  );
  const hadEffects = new Set(effects.map(topNodeOf));
  return input.graph.nodes.flatMap((node): PlannedRecord[] => {
    const { id } = node;
    const record = own(records, id);
    if (!record) return find(id).length > 0 ? [] : [{ id, outcome: "unfinished" }];
    const outcome = outcomeOf(record);
    // A node that succeeded owns what it changed, so a change that may be a person's is not put down to a mere check.
    const doubtful = outcome !== "succeeded" || node.workspace === "exclusive" ? (record.changed ?? []) : [];
    const definition = record.definition && (isRedefined(node, record) ? `not ${node.definition}` : node.definition);
    const changed = [...new Set([...(written.get(id) ?? []), ...doubtful])];
    const spent = { calls: record.calls, cost: record.usage?.cost };
    return [{ id, outcome, definition, changed, hadEffects: hadEffects.has(id), ...spent }];
  });
}

/** Edits to workflows, roles, skills and specs count through the definitions, unless a node declares the file too. */
export function driftFilter(workflows: Workflow[], nodes: PlanNode[], root: string): (drift: Drift) => boolean {
  const inside = (path: string): string[] => [isAbsolute(path) ? (pathWithin(root, path) ?? "") : path].filter(Boolean);
  const files = new Set(
    workflows
      .flatMap(({ sources, specs }) => [...sources.filter(isAbsolute), ...Object.values(specs).map(({ path }) => path)])
      .flatMap(inside),
  );
  const skills = workflows.flatMap(({ profiles }) => Object.values(profiles).flatMap((profile) => profile.skills));
  const folders = [".dogged/roles", ".dogged/workflows", ...skills.flatMap(({ path }) => inside(dirname(path)))];
  const defines = (path: string): boolean =>
    files.has(path) || path === ".dogged/config.yaml" || folders.some((folder) => path.startsWith(`${folder}/`));
  const declared = (path: string): boolean =>
    nodes.some(({ reads, alsoReads }) => alsoReads?.includes(path) || (reads && pathSet(reads).has(path)));
  return ({ path }) => !defines(path) || declared(path);
}
