import { type ProcessEntry, systemTable } from "./process-table.js";
import type { ProcessTree } from "./process-tree.js";

const SHORTEST_INTERVAL_MS = 50;
const LONGEST_INTERVAL_MS = 500;
/** Listing processes may take one part in this many of the keeper's time. */
const TIME_SHARE = 50;

export interface WatchedTree {
  readonly tree: ProcessTree;
  check(entries: readonly ProcessEntry[]): void;
  fail(error: unknown): void;
}

/** Checks all running trees of a keeper with one listing of processes. */
export class TreeMonitor {
  readonly #watched = new Set<WatchedTree>();
  #timer: NodeJS.Timeout | undefined;

  /** Returns a function that ends the checks. */
  add(watched: WatchedTree): () => void {
    this.#watched.add(watched);
    this.#timer ??= setTimeout(() => this.checkAll(), SHORTEST_INTERVAL_MS).unref();
    return () => this.#watched.delete(watched);
  }

  checkAll(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const [oldest] = this.#watched;
    if (!oldest) return;
    const began = performance.now();
    let entries: ProcessEntry[] | undefined;
    for (const each of this.#watched) {
      try {
        entries ??= systemTable.list(oldest.tree.origin);
        each.check(entries);
      } catch (error) {
        each.fail(error);
      }
    }
    const fair = (performance.now() - began) * TIME_SHARE;
    const interval = Math.min(Math.max(fair, SHORTEST_INTERVAL_MS), LONGEST_INTERVAL_MS);
    this.#timer = setTimeout(() => this.checkAll(), interval).unref();
  }
}
