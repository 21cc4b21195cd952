import { CycleError, longestPaths } from "@dogged/scheduler";
import { isMapping, type Mapping } from "../file/fields.js";
import { MAX_NESTING, MAX_NODES, TOO_MANY_NODES } from "../file/limits.js";
import { InvalidWorkflowError, quote } from "../file/problem.js";
import type { GraphNode } from "../graph.js";
import { ancestry } from "./ancestry.js";
import { type Compilation, type Place, reporterAt } from "./context.js";
import { type CompiledGraph, compileNode, type NodeSlot } from "./node.js";
import { type Report, unknownNode } from "./problems.js";
import type { Scope } from "./scope.js";
import { linkVerifiers } from "./verifiers.js";

interface GraphOptions extends Pick<Scope, "args" | "variables" | "outer">, Pick<NodeSlot, "env"> {
  readonly single?: true;
}

/** The needs that exist. Needs of the wrong type are reported with the node's other fields. */
function needsOf(nodes: Mapping, compilation: Compilation, report: Report): Map<string, string[]> {
  const needs = new Map<string, string[]>();
  const ids = Object.keys(nodes);
  for (const id of ids) {
    if (!/^\w[\w-]{0,99}$/.test(id) || id === "__proto__") {
      report([id], `${quote(id)} cannot name a node. Use up to 100 letters, digits, "_" and "-".`);
    }
    const node = nodes[id];
    const given = isMapping(node) ? node.needs : undefined;
    const known: string[] = [];
    for (const [index, entry] of (Array.isArray(given) ? given : [given]).entries()) {
      if (entry === undefined || typeof entry === "object") continue;
      const need = String(entry);
      if (Object.hasOwn(nodes, need)) known.push(need);
      else if (!compilation.problems.full) report([id, "needs", index], unknownNode(need, ids));
    }
    needs.set(id, known.length > 1 ? [...new Set(known)] : known);
  }
  return needs;
}

function ranksOf(needs: Map<string, string[]>, report: Report): Map<string, number> {
  try {
    return longestPaths(Array.from(needs, ([id, own]) => ({ id, needs: own })));
  } catch (error) {
    if (!(error instanceof CycleError)) throw error;
    report([error.path[0] ?? "", "needs"], `There is a cycle. ${error.message}`);
    return new Map();
  }
}

/** `place` is that of the mapping of nodes. */
export async function compileGraph(raw: Mapping, options: GraphOptions, place: Place): Promise<CompiledGraph> {
  const { args, variables, outer, env, single } = options;
  const { compilation } = place;
  const report = reporterAt(place);
  const size = Object.keys(raw).length;
  compilation.nodes += size;
  if (compilation.nodes > MAX_NODES) {
    throw new InvalidWorkflowError([{ file: place.files[0] ?? "", line: 1, column: 1, message: TOO_MANY_NODES }]);
  }
  if (size === 0) report([], "There is no node here.");
  const needs = needsOf(raw, compilation, report);
  const ranks = ranksOf(needs, report);
  const scope: Scope = { args, variables, outer, needs, comesAfter: ancestry(needs, ranks) };
  const nodes: GraphNode[] = [];
  for (const id of needs.keys()) {
    if (compilation.problems.full) break;
    const slot = { id, rank: ranks.get(id) ?? 1, scope, env, compileBody };
    const node = await compileNode(raw[id], slot, { ...place, path: [...place.path, id] });
    if (node) nodes.push(node);
  }
  linkVerifiers(nodes, scope, report);
  return { graph: { nodes, single }, scope };
}

/** The body of a group: the mapping under `nodes`, or the one node under `do`. */
const compileBody: NodeSlot["compileBody"] = (group, variables, outer, place) => {
  const report = reporterAt(place);
  const options = { args: outer.scope.args, variables, outer };
  if (place.depth > MAX_NESTING) return void report([], `Groups may be nested ${MAX_NESTING} deep at most.`);
  if (group.do !== undefined && group.nodes === undefined) {
    return compileGraph({ do: group.do }, { ...options, single: true }, place);
  }
  if (group.do === undefined && isMapping(group.nodes)) {
    return compileGraph(group.nodes, options, { ...place, path: [...place.path, "nodes"] });
  }
  return void report([], "A group needs either `do`, with one node, or `nodes`, with several.");
};
