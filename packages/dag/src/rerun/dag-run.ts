import { type Host, loadRun, type RunState, topRunId } from "@dogged/core";
import { DoggedError } from "@dogged/errors";
import type { Graph, GraphNode } from "../graph.js";
import type { DagData, DagInput } from "../run/state.js";

/** A workflow's run, as anyone can read it. */
export interface StoredRun {
  readonly state: RunState<DagData>;
  readonly input: DagInput;
}

/** Throws `child-run` for a run inside another, and `not-a-workflow` for a run of another kind. */
export async function loadDagRun(host: Host, id: string): Promise<StoredRun> {
  const top = topRunId(id);
  if (top !== id) {
    throw new DoggedError("child-run", `Run ${id} is a part of run ${top}.`, { hint: `dogged rerun ${top}` });
  }
  const run = await loadRun(host, id);
  const { kind } = run.state;
  if (kind === "dag") return run as StoredRun;
  const hints: Record<string, string> = {
    goal: `Carry on with \`dogged resume ${id}\`, run its checks again with \`dogged verify ${id}\`, or start a new goal.`,
    script: `\`dogged resume ${id}\` runs the script again and keeps the calls that still match; \`dogged run\` starts anew.`,
  };
  throw new DoggedError("not-a-workflow", `Run ${id} is a ${kind}, and only a workflow's run has nodes to rerun.`, {
    hint: hints[kind] ?? `dogged resume ${id}`,
  });
}

/** Finds the nodes on the way to a record's id, outermost first. None if the graph has no such node. */
export function nodeFinder(graph: Graph): (id: string) => GraphNode[] {
  const indexes = new Map<Graph, Map<string, GraphNode>>();
  const named = (within: Graph, name: string | undefined): GraphNode | undefined => {
    if (!indexes.has(within)) indexes.set(within, new Map(within.nodes.map((node) => [node.id, node])));
    return indexes.get(within)?.get(name ?? "");
  };
  return (id) => {
    const names = id.split("/");
    const found: GraphNode[] = [];
    for (let node = named(graph, names.shift()); node; ) {
      found.push(node);
      if (names.length === 0) return found;
      const { body } = node;
      // The body of a whole file has one pass, which has no name.
      if (!body?.args) names.shift();
      node = body && (body.single ? body.nodes[0] : named(body, names.shift()));
    }
    return [];
  };
}

export const callsAgents = ({ calls }: GraphNode): boolean => calls !== undefined;

/** Whether it is, or holds, an agent that may change files. */
export function isWritingAgent(node: GraphNode): boolean {
  if (node.body) return node.body.nodes.some(isWritingAgent);
  return callsAgents(node) && (node.workspace === "exclusive" || node.workspace === "shared");
}
