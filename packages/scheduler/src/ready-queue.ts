import { DoggedError } from "@dogged/errors";
import { add, at, buildGraph, type Graph, type GraphNode } from "./graph.js";
import { RankSet } from "./rank-set.js";

export interface ReadyQueue<Node extends GraphNode> {
  /** How many nodes `take` could hand out now. */
  readonly ready: number;
  /** How many nodes are not yet completed, failed or skipped. */
  readonly remaining: number;
  /** The ready node with the longest path ahead of it; among equals, the first in the list. */
  take(): Node | undefined;
  /** Makes a taken node ready again. */
  putBack(id: string): void;
  /** Marks a ready or taken node as done, which may make its dependants ready. */
  complete(id: string): void;
  /** Gives up on an unsettled node, and returns the descendants that are skipped because of it, nearest first. */
  fail(id: string): Node[];
}

export interface ReadyQueueOptions {
  /** Nodes that are complete already. */
  readonly done?: Iterable<string> | undefined;
}

const STATE_NAMES = ["waiting", "ready", "taken", "settled"];
const [WAITING, READY, TAKEN, SETTLED] = [0, 1, 2, 3];

/** For each node, how many unsettled nodes lie on the longest path from it to the end. */
function heightsOf(graph: Graph, states: Uint8Array): Int32Array {
  const heights = new Int32Array(states.length);
  for (const node of graph.order.toReversed()) {
    let ahead = 0;
    graph.forEachDependant(node, (dependant) => {
      ahead = Math.max(ahead, at(heights, dependant));
    });
    if (states[node] !== SETTLED) heights[node] = ahead + 1;
  }
  return heights;
}

/** By id, how many nodes lie on the longest path from each to the end. It throws what `createReadyQueue` does. */
export function longestPaths(nodes: readonly GraphNode[]): Map<string, number> {
  const heights = heightsOf(buildGraph(nodes), new Uint8Array(nodes.length));
  return new Map(nodes.map(({ id }, node) => [id, at(heights, node)]));
}

/** A counting sort of the nodes by their heights, the greatest first. */
function rankNodes(heights: Int32Array): { rankOf: Int32Array; nodeAt: Int32Array } {
  const count = heights.length;
  const ends = new Int32Array(count + 1);
  for (const height of heights) add(ends, height, 1);
  for (let height = count - 1; height >= 0; height--) add(ends, height, at(ends, height + 1));
  const rankOf = new Int32Array(count);
  const nodeAt = new Int32Array(count);
  for (let node = count - 1; node >= 0; node--) {
    rankOf[node] = add(ends, at(heights, node), -1);
    nodeAt[at(rankOf, node)] = node;
  }
  return { rankOf, nodeAt };
}

/**
 * Hands out the nodes of a graph as their needs are met, in O(nodes + edges) for a whole pass.
 * Throws `duplicate-node`, `unknown-node` or a `CycleError`. `nodes` must not change while the queue is in use.
 */
export function createReadyQueue<Node extends GraphNode>(
  nodes: readonly Node[],
  { done = [] }: ReadyQueueOptions = {},
): ReadyQueue<Node> {
  const graph = buildGraph(nodes);
  const states = new Uint8Array(nodes.length);
  for (const id of done) states[graph.numberOf(id)] = SETTLED;
  const { rankOf, nodeAt } = rankNodes(heightsOf(graph, states));
  const readyRanks = new RankSet(nodes.length);
  const unmet = new Int32Array(nodes.length);
  let ready = 0;
  let remaining = 0;

  const move = (node: number, state: number): void => {
    if (states[node] === READY) {
      readyRanks.delete(at(rankOf, node));
      ready--;
    }
    if (state === READY) {
      readyRanks.add(at(rankOf, node));
      ready++;
    }
    if (state === SETTLED) remaining--;
    states[node] = state;
  };

  const find = (id: string, verb: string, least: number): number => {
    const node = graph.numberOf(id);
    const state = states[node] as number;
    if (state >= least && state !== SETTLED) return node;
    const message = `Cannot ${verb} the node ${JSON.stringify(id)}: it is ${STATE_NAMES[state]}.`;
    const hint = "Take a node, then complete it, fail it or put it back, once.";
    throw new DoggedError("invalid-state", message, { hint });
  };

  for (const node of graph.order) {
    if (states[node] === SETTLED) continue;
    remaining++;
    if (unmet[node] === 0) move(node, READY);
    graph.forEachDependant(node, (dependant) => add(unmet, dependant, 1));
  }

  return {
    get ready(): number {
      return ready;
    },
    get remaining(): number {
      return remaining;
    },
    take(): Node | undefined {
      const rank = readyRanks.least();
      if (rank === undefined) return undefined;
      move(at(nodeAt, rank), TAKEN);
      return nodes[at(nodeAt, rank)];
    },
    putBack: (id: string): void => move(find(id, "put back", TAKEN), READY),
    complete(id: string): void {
      const node = find(id, "complete", READY);
      move(node, SETTLED);
      graph.forEachDependant(node, (dependant) => {
        if (add(unmet, dependant, -1) === 0 && states[dependant] === WAITING) move(dependant, READY);
      });
    },
    fail(id: string): Node[] {
      const failed = find(id, "fail", WAITING);
      move(failed, SETTLED);
      const lost = [failed];
      for (const node of lost) {
        graph.forEachDependant(node, (dependant) => {
          if (states[dependant] === SETTLED) return;
          move(dependant, SETTLED);
          lost.push(dependant);
        });
      }
      return lost.slice(1).map((node) => nodes[node] as Node);
    },
  };
}
