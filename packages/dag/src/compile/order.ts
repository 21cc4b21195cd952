import { createReadyQueue } from "@dogged/scheduler";

export type Needs = ReadonlyMap<string, readonly string[]>;

/** For each node, how many nodes lie on the longest path from it to the end. Throws a `CycleError`. */
export function rankNodes(needs: Needs): Map<string, number> {
  const queue = createReadyQueue(Array.from(needs, ([id, own]) => ({ id, needs: own })));
  const order: string[] = [];
  for (let node = queue.take(); node; node = queue.take()) {
    order.push(node.id);
    queue.complete(node.id);
  }
  const ranks = new Map<string, number>();
  for (const id of order.reverse()) {
    const rank = ranks.get(id) ?? 1;
    ranks.set(id, rank);
    for (const need of needs.get(id) ?? []) ranks.set(need, Math.max(ranks.get(need) ?? 1, rank + 1));
  }
  return ranks;
}

/** Whether one node needs another, through any number of others. */
export function ancestry(
  needs: Needs,
  ranks: ReadonlyMap<string, number>,
): (node: string, ancestor: string) => boolean {
  // Remembered answers keep a long chain whose nodes all read the first one linear.
  const descendants = new Map<string, Set<string>>();
  return (node, ancestor) => {
    const known = descendants.get(ancestor) ?? new Set();
    const highest = ranks.get(ancestor) ?? Infinity;
    const seen = new Set([node]);
    for (const id of seen) {
      for (const need of needs.get(id) ?? []) {
        if (need === ancestor || known.has(need)) {
          if (id !== node || need !== ancestor) descendants.set(ancestor, known.add(node));
          return true;
        }
        if ((ranks.get(need) ?? 0) < highest) seen.add(need);
      }
    }
    return false;
  };
}
