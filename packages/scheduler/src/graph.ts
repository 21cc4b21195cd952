import { DoggedError } from "@dogged/errors";

export interface GraphNode {
  readonly id: string;
  readonly needs?: readonly string[] | undefined;
}

const LONGEST_SHOWN_CYCLE = 12;

export class CycleError extends DoggedError<"cycle"> {
  /** Each id needs the next; the last repeats the first. */
  readonly path: readonly string[];

  constructor(path: readonly string[]) {
    const hidden = path.length - LONGEST_SHOWN_CYCLE;
    const shown = hidden > 1 ? [...path.slice(0, LONGEST_SHOWN_CYCLE - 1), `(${hidden} more)`, path[0]] : path;
    super("cycle", `These nodes need each other: ${shown.join(" → ")}.`, { hint: "Remove one of these needs." });
    this.path = path;
  }
}

/** Nodes are numbered by their place in the list, and edges are packed into flat arrays. */
export interface Graph {
  /** Throws `unknown-node`. */
  numberOf(id: string): number;
  forEachDependant(node: number, visit: (dependant: number) => void): void;
  /** Every node, each before all that need it. */
  readonly order: Int32Array;
}

/** Reads a slot that the caller knows to be in range. */
export function at(array: Int32Array, index: number): number {
  return array[index] as number;
}

/** Adds to a slot and returns its new value. */
export function add(array: Int32Array, index: number, amount: number): number {
  array[index] = at(array, index) + amount;
  return at(array, index);
}

function numberNodes(nodes: readonly GraphNode[]): (id: string, neededBy?: string) => number {
  const numbers = new Map<string, number>();
  for (const [number, { id }] of nodes.entries()) {
    if (numbers.set(id, number).size === number) {
      throw new DoggedError("duplicate-node", `Two nodes have the id ${JSON.stringify(id)}.`, {
        hint: "Give each node its own id.",
      });
    }
  }
  return (id, neededBy) => {
    const number = numbers.get(id);
    if (number !== undefined) return number;
    const where = neededBy === undefined ? "" : `, which ${JSON.stringify(neededBy)} needs`;
    throw new DoggedError("unknown-node", `There is no node ${JSON.stringify(id)}${where}.`, {
      hint: "Check the spelling, or add the node.",
    });
  };
}

/** A node that could not be ordered needs another such node, so following them must come round. */
function findCycle(start: GraphNode, stuckNeedOf: (node: GraphNode) => GraphNode): string[] {
  const walked = new Set<string>();
  let node = start;
  for (; !walked.has(node.id); node = stuckNeedOf(node)) walked.add(node.id);
  const path = [...walked];
  return [...path.slice(path.indexOf(node.id)), node.id];
}

/** Throws `duplicate-node`, `unknown-node` or a `CycleError`. */
export function buildGraph(nodes: readonly GraphNode[]): Graph {
  const numberOf = numberNodes(nodes);
  const unmet = new Int32Array(nodes.length);
  // Counts become ends, and filling each list backwards turns its end into its start.
  const starts = new Int32Array(nodes.length + 1);
  const needed = new Int32Array(nodes.reduce((edges, { needs }) => edges + (needs?.length ?? 0), 0));
  let edge = 0;
  for (const { id, needs = [] } of nodes) for (const need of needs) needed[edge++] = numberOf(need, id);
  for (const need of needed) add(starts, need, 1);
  for (let node = 1; node <= nodes.length; node++) add(starts, node, at(starts, node - 1));
  const dependants = new Int32Array(needed.length);
  const order = new Int32Array(nodes.length);
  let ordered = 0;
  for (let node = nodes.length - 1; node >= 0; node--) {
    const count = nodes[node]?.needs?.length ?? 0;
    for (let left = count; left > 0; left--) dependants[add(starts, at(needed, --edge), -1)] = node;
    unmet[node] = count;
    if (count === 0) order[ordered++] = node;
  }
  const forEachDependant = (node: number, visit: (dependant: number) => void): void => {
    for (let place = at(starts, node); place < at(starts, node + 1); place++) visit(at(dependants, place));
  };

  const meetNeed = (node: number): void => {
    if (add(unmet, node, -1) === 0) order[ordered++] = node;
  };
  for (let next = 0; next < ordered; next++) forEachDependant(at(order, next), meetNeed);
  const isStuck = (id: string): boolean => at(unmet, numberOf(id)) > 0;
  const stuck = ordered < nodes.length && nodes.find(({ id }) => isStuck(id));
  if (stuck) {
    throw new CycleError(findCycle(stuck, ({ needs }) => nodes[numberOf(needs?.find(isStuck) as string)] as GraphNode));
  }
  return { numberOf, forEachDependant, order };
}
