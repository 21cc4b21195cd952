import type { ItemSlot } from "@dogged/core";
import { type Lookup, valueAt } from "../expression/evaluate.js";
import { type Graph, type GraphNode, hashOf } from "../graph.js";
import { type DagData, type DagInput, type NodeRecord, own } from "./state.js";

/** One pass of a graph: the whole workflow, or a group's body for one item or round. */
export interface Frame {
  readonly graph: Graph;
  /** Empty for the whole workflow. */
  readonly id: string;
  /** Where a name that this frame lacks is looked up. */
  readonly outer?: Frame | undefined;
  readonly variables: Readonly<Record<string, unknown>>;
  /** What the groups around it pass down. `rank` is the length of the path that follows them. */
  readonly env: Readonly<Record<string, string>>;
  readonly writes?: readonly string[] | undefined;
  readonly guidance: readonly string[];
  readonly rank: number;
  /** Inside an `each`: its item in a few words, after those of any `each` around it. */
  readonly item?: string | undefined;
  /** Inside an `each` with a `concurrency`. */
  readonly slot?: ItemSlot | undefined;
}

export function topFrame({ graph, args }: DagInput, run: { readonly id: string; readonly artifacts: string }): Frame {
  return { graph, id: "", variables: { args, run }, env: {}, guidance: [], rank: 0 };
}

export function idIn({ id, graph }: Frame, node: string): string {
  if (graph.single) return id;
  return id === "" ? node : `${id}/${node}`;
}

/** A node's result as expressions see it. */
export function resultOf(record: NodeRecord | undefined): Record<string, unknown> {
  const { status = "pending", output = null, reason = null, message = null, changed = [] } = record ?? {};
  return { status, output, reason, message, changed };
}

function recordIn(frame: Frame, node: string, { nodes }: DagData): NodeRecord | undefined {
  return frame.graph.single && node !== "do" ? undefined : own(nodes, idIn(frame, node));
}

export function lookupIn(frame: Frame, data: DagData): Lookup {
  return (path) => {
    const [root = "", node = ""] = path;
    for (let at: Frame | undefined = frame; at; at = at.outer) {
      if (Object.hasOwn(at.variables, root)) return valueAt(at.variables, path);
      const record = root === "nodes" ? recordIn(at, node, data) : undefined;
      if (record) return valueAt(resultOf(record), path.slice(2));
    }
    return undefined;
  };
}

/** A hash of the values that a node reads; `undefined` if it reads none. */
export function inputsOf({ uses }: Pick<GraphNode, "uses">, lookup: Lookup): string | undefined {
  return uses && hashOf(uses.map((use) => lookup(use.split("."))));
}
