import { type ProcessEntry, systemTable } from "./process-table.js";
import type { ProcessTree } from "./process-tree.js";

const SHORTEST_INTERVAL_MS = 50;
const LONGEST_INTERVAL_MS = 500;
/** Listing processes may take one part in this many of the keeper's time. */
const TIME_SHARE = 50;

export interface WatchedTree {
  readonly tree: ProcessTree;
  afterLook(): void;
  fail(error: unknown): void;
}

const watched = new Set<WatchedTree>();
let timer: NodeJS.Timeout | undefined;

/** Has a tree checked from time to time. Returns a function that ends the checks. */
export function monitorTree(tree: WatchedTree): () => void {
  watched.add(tree);
  timer ??= setTimeout(checkAllTrees, SHORTEST_INTERVAL_MS).unref();
  return () => watched.delete(tree);
}

/** Checks all running trees of this keeper with one listing of processes. */
export function checkAllTrees(): void {
  clearTimeout(timer);
  timer = undefined;
  const [oldest] = watched;
  if (!oldest) return;
  const began = performance.now();
  let entries: ProcessEntry[] | undefined;
  for (const { tree, afterLook, fail } of watched) {
    try {
      entries ??= systemTable.list(oldest.tree.origin);
      tree.look(entries);
      afterLook();
    } catch (error) {
      fail(error);
    }
  }
  const fair = (performance.now() - began) * TIME_SHARE;
  timer = setTimeout(checkAllTrees, Math.min(Math.max(fair, SHORTEST_INTERVAL_MS), LONGEST_INTERVAL_MS)).unref();
}
