import { DoggedError } from "@dogged/errors";
import { createReadyQueue } from "@dogged/scheduler";
import { invalidInput, type NodeRecord, type PlanNode } from "./input.js";
import { listOf } from "./list-of.js";

/** A node joined with its record and its place in the graph. */
export interface Vertex {
  readonly node: PlanNode;
  record: NodeRecord | undefined;
  /** Above that of each of its ancestors. */
  readonly position: number;
  readonly needs: readonly Vertex[];
}

export interface Graph {
  /** By position. */
  readonly sorted: readonly Vertex[];
  /** As the nodes were given. */
  readonly listed: readonly Vertex[];
  find(id: string): Vertex | undefined;
  /** Throws `unknown-node`. */
  get(id: string): Vertex;
}

/** Throws `duplicate-node`, `unknown-node`, `cycle` or `invalid-plan-input`. */
export function buildGraph(nodes: readonly PlanNode[], records: readonly NodeRecord[]): Graph {
  const byId = new Map<string, Vertex>();
  const get = (id: string): Vertex => {
    const vertex = byId.get(id);
    if (vertex) return vertex;
    throw new DoggedError("unknown-node", `There is no node ${JSON.stringify(id)}.`, {
      hint: `Choose from ${listOf(nodes.map((node) => node.id))}.`,
    });
  };
  const queue = createReadyQueue(nodes);
  for (let node = queue.take(); node; node = queue.take()) {
    byId.set(node.id, { node, record: undefined, position: byId.size, needs: node.needs?.map(get) ?? [] });
    queue.complete(node.id);
  }
  for (const record of records) {
    const vertex = byId.get(record.id);
    if (vertex?.record) throw invalidInput(`the node ${JSON.stringify(record.id)} has two records`);
    if (vertex) vertex.record = record;
  }
  return { sorted: [...byId.values()], listed: nodes.map(({ id }) => get(id)), find: (id) => byId.get(id), get };
}

export function succeeded({ record }: Vertex): boolean {
  return record?.outcome === "succeeded";
}

export function isWriter({ node, record }: Vertex): boolean {
  return Boolean(node.mayWrite || node.writes?.length || record?.changed?.length);
}

/** The nodes that pass `test` and all their descendants. */
export function withDescendants(graph: Graph, test: (vertex: Vertex) => boolean): (vertex: Vertex) => boolean {
  const flags = new Uint8Array(graph.sorted.length);
  const has = (vertex: Vertex): boolean => flags[vertex.position] === 1;
  for (const vertex of graph.sorted) if (test(vertex) || vertex.needs.some(has)) flags[vertex.position] = 1;
  return has;
}
