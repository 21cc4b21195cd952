import { check, checkLimit } from "./check.js";

export interface NestedSlots {
  readonly capacity: number;
  readonly inUse: number;
  /** Whether `id` now holds a slot. Asking again for the same id takes no second one. */
  take(id: string): boolean;
  /** Whether `id` held a slot. */
  release(id: string): boolean;
}

export interface NestedSlotsOptions {
  /** Default: half of the outer capacity, rounded down, and at least 1. */
  readonly capacity?: number | undefined;
}

/**
 * A separate pool for work started by work that already holds one of `outerCapacity` slots.
 * It refuses instead of queueing: parents that wait for their children's slots can deadlock.
 */
export function createNestedSlots(outerCapacity: number, options: NestedSlotsOptions = {}): NestedSlots {
  checkLimit("outerCapacity", outerCapacity);
  const { capacity: configured } = options;
  if (configured !== undefined) {
    check(Number.isInteger(configured) && configured > 0, "capacity", "a positive integer", configured);
  }
  const capacity = configured ?? Math.max(1, Math.floor(outerCapacity / 2));
  const holders = new Set<string>();
  return {
    capacity,
    get inUse(): number {
      return holders.size;
    },
    take(id: string): boolean {
      if (holders.size < capacity) holders.add(id);
      return holders.has(id);
    },
    release: (id: string): boolean => holders.delete(id),
  };
}
