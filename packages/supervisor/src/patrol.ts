import { type ProcessEntry, systemTable } from "./process-table.js";
import type { ProcessTree } from "./process-tree.js";

const SHORTEST_INTERVAL_MS = 50;
const LONGEST_INTERVAL_MS = 500;
/** Listing processes may take one part in this many of the keeper's time. */
const TIME_SHARE = 50;

export interface Ward {
  readonly tree: ProcessTree;
  visit(entries: readonly ProcessEntry[]): void;
  fail(error: unknown): void;
}

/** Visits all running trees of a keeper with one listing of processes. */
export class Patrol {
  readonly #wards = new Set<Ward>();
  #timer: NodeJS.Timeout | undefined;

  /** Returns a function that ends the visits. */
  add(ward: Ward): () => void {
    this.#wards.add(ward);
    this.#timer ??= setTimeout(() => this.visitAll(), SHORTEST_INTERVAL_MS).unref();
    return () => this.#wards.delete(ward);
  }

  visitAll(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const [oldest] = this.#wards;
    if (!oldest) return;
    const began = performance.now();
    let entries: ProcessEntry[] | undefined;
    for (const ward of this.#wards) {
      try {
        entries ??= systemTable.list(oldest.tree.origin);
        ward.visit(entries);
      } catch (error) {
        ward.fail(error);
      }
    }
    const fair = (performance.now() - began) * TIME_SHARE;
    const interval = Math.min(Math.max(fair, SHORTEST_INTERVAL_MS), LONGEST_INTERVAL_MS);
    this.#timer = setTimeout(() => this.visitAll(), interval).unref();
  }
}
