// What a node can know of the nodes around it.
import type { NodeContext, RunState, Verified } from "@dogged/core";
import { type Graph, type GraphNode, nodeFinder } from "../graph.js";
import { type DagData, type DagInput, type NodeRecord, nodeOfStep, own, parentOf, withParents } from "./state.js";

type Run = NodeContext["run"];

const finders = new WeakMap<Graph, ReturnType<typeof nodeFinder>>();

export function graphNodeOf(run: Run, id: string): GraphNode | undefined {
  const { graph } = run.input as DagInput;
  const find = finders.get(graph) ?? nodeFinder(graph);
  finders.set(graph, find);
  return find(id);
}

export const recordOf = (run: Run, id: string): NodeRecord | undefined => own((run.state.data as DagData).nodes, id);

/** The id of the node with this name in the same pass as `id`. */
export const siblingOf = (id: string, name: string): string => [parentOf(id), name].filter(Boolean).join("/");

/** The steps of the node's tries so far, oldest first. Inside a `repeat`, those of the earlier rounds come first. */
export function triesOf(run: Run, id: string): string[] {
  const pass = withParents(id).find((at) => graphNodeOf(run, parentOf(at))?.kind === "repeat" && /\/\d+$/.test(at));
  const rounds = pass ? Number(pass.slice(pass.lastIndexOf("/") + 1)) : 1;
  return Array.from({ length: rounds }, (_, index) => index + 1).flatMap((round) => {
    const node = pass ? `${parentOf(pass)}/${round}${id.slice(pass.length)}` : id;
    const further = Array.from({ length: recordOf(run, node)?.reopened ?? 0 }, (_, index) => `${node}@${index + 2}`);
    return [node, ...further];
  });
}

/** Tells whether a node comes before `id`: that needs it, or a group around it, directly or through others. */
export function comesBefore(run: Run, id: string): (other: string) => boolean {
  const needed = new Set<string>();
  const open = withParents(id).filter((at) => recordOf(run, at));
  for (const at of open) {
    for (const need of graphNodeOf(run, at)?.needs?.map((name) => siblingOf(at, name)) ?? []) {
      if (!needed.has(need)) open.push(need);
      needed.add(need);
    }
  }
  return (other) => withParents(other).some((at) => needed.has(at));
}

/** The checks of the nodes that have succeeded, or that a rerun has reused. */
export function verifiedIn({ verified, data }: Readonly<RunState<DagData>>, { rerun }: DagInput): Verified[] {
  const recordFor = ({ step }: Verified): NodeRecord | undefined => own(data.nodes, nodeOfStep(step));
  const inherited = rerun?.verified?.filter((work) => recordFor(work)?.origin) ?? [];
  return [...inherited, ...verified].filter((work) => work.command?.failed || recordFor(work)?.status === "succeeded");
}
