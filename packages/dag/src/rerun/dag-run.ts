import { type Host, loadRun, type RunState, topRunId } from "@dogged/core";
import { DoggedError, hasCode, PROGRAM } from "@dogged/errors";
import { type Graph, type GraphNode, nodeFinder } from "../graph.js";
import { type DagData, type DagInput, withParents } from "../run/state.js";

/** A workflow's run, as anyone can read it. */
export interface StoredRun {
  readonly state: RunState<DagData>;
  readonly input: DagInput;
}

/** `undefined` if there is no such run. */
export function unlessUnknown<Value>(lookup: Promise<Value>): Promise<Value | undefined> {
  return lookup.catch((error: unknown) => (hasCode(error, "unknown-run") ? undefined : Promise.reject(error)));
}

/** Throws `child-run` for a run inside another, and `not-a-workflow` for a run of another kind. */
export async function loadDagRun(host: Host, id: string): Promise<StoredRun> {
  const top = topRunId(id);
  if (top !== id) {
    throw new DoggedError("child-run", `Run ${id} is a part of run ${top}.`, { hint: `${PROGRAM} rerun ${top}` });
  }
  const run = await loadRun(host, id);
  const { kind } = run.state;
  if (kind === "dag") return run as StoredRun;
  const hints: Record<string, string> = {
    goal: `Carry on with \`${PROGRAM} resume ${id}\`, run its checks again with \`${PROGRAM} verify ${id}\`, or start a new goal.`,
    script: `\`${PROGRAM} resume ${id}\` runs the script again and keeps the calls that still match; \`${PROGRAM} run\` starts anew.`,
  };
  throw new DoggedError("not-a-workflow", `Run ${id} is a ${kind}, and only a workflow's run has nodes to rerun.`, {
    hint: hints[kind] ?? `${PROGRAM} resume ${id}`,
  });
}

/** Finds a record's node and the groups around it, outermost first. None if the graph has no such node. */
export function chainFinder(graph: Graph): (id: string) => GraphNode[] {
  const find = nodeFinder(graph);
  return (id) => (find(id) ? withParents(id).flatMap((at) => find(at) ?? []) : []).reverse();
}

export const callsAgents = ({ calls }: GraphNode): boolean => calls !== undefined;

/** Whether it is, or holds, an agent that may change files. */
export function isWritingAgent(node: GraphNode): boolean {
  if (node.body) return node.body.nodes.some(isWritingAgent);
  return callsAgents(node) && (node.workspace === "exclusive" || node.workspace === "shared");
}
