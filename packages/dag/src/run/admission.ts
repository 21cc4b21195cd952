import type { WorkspaceUse } from "@dogged/core";

/** What a node holds while it works. */
export interface Resources {
  readonly use: WorkspaceUse;
  /** Whether it counts towards the concurrency. */
  readonly slot: boolean;
}

interface Waiter extends Resources {
  readonly rank: number;
  readonly admit: (admitted: boolean) => void;
}

/** Waiters that want the same thing: the highest rank first, and within a rank in order of arrival. */
class Line {
  private readonly heap: { waiter: Waiter; arrival: number }[] = [];
  private arrivals = 0;

  get first(): Waiter | undefined {
    return this.heap[0]?.waiter;
  }

  add(waiter: Waiter): void {
    let at = this.heap.push({ waiter, arrival: this.arrivals++ }) - 1;
    while (at > 0 && this.raise(at)) at = (at - 1) >> 1;
  }

  removeFirst(): void {
    const last = this.heap.pop();
    if (!last || this.heap.length === 0) return;
    this.heap[0] = last;
    for (let child = 1; ; child = 2 * child + 1) {
      if (this.precedes(child + 1, child)) child++;
      if (!this.raise(child)) return;
    }
  }

  private precedes(first: number, second: number): boolean {
    const a = this.heap[first];
    const b = this.heap[second];
    if (!a || !b) return false;
    return a.waiter.rank === b.waiter.rank ? a.arrival < b.arrival : a.waiter.rank > b.waiter.rank;
  }

  /** Swaps an entry with its parent, if it should come before it. */
  private raise(at: number): boolean {
    const parent = (at - 1) >> 1;
    const [lower, upper] = [this.heap[at], this.heap[parent]];
    if (!lower || !upper || !this.precedes(at, parent)) return false;
    this.heap[parent] = lower;
    this.heap[at] = upper;
    return true;
  }
}

/**
 * Admits nodes within the concurrency, a writer alone and the others side by side. Of those that could start, the one
 * with the highest rank does; one that cannot holds up nobody.
 */
export class Admission {
  private readonly lines = new Map<string, Line>();
  private free: number;
  private sharers = 0;
  private writers = 0;
  private scheduled = false;
  private closed = false;

  constructor(concurrency: number) {
    this.free = concurrency;
  }

  /** Resolves with `false` if it is closed first. */
  enter({ use, slot }: Resources, rank: number): Promise<boolean> {
    return new Promise((admit) => {
      const key = slot ? use : `${use} only`;
      const line = this.lines.get(key) ?? new Line();
      this.lines.set(key, line);
      line.add({ use, slot, rank, admit });
      this.schedule();
    });
  }

  /** Takes a place without asking, for work that is under way already. */
  occupy(resources: Resources): void {
    this.count(resources, 1);
  }

  leave(resources: Resources): void {
    this.count(resources, -1);
    this.schedule();
  }

  close(): void {
    this.closed = true;
    this.schedule();
  }

  private count({ use, slot }: Resources, step: number): void {
    if (slot) this.free -= step;
    if (use === "exclusive") this.writers += step;
    else if (use !== "none") this.sharers += step;
  }

  private fits({ use, slot }: Resources): boolean {
    if (slot && this.free <= 0) return false;
    return use === "none" || (this.writers === 0 && (use !== "exclusive" || this.sharers === 0));
  }

  /** After the pending promises, so that the dependants of a node that has just left are in line by then. */
  private schedule(): void {
    if (this.scheduled) return;
    this.scheduled = true;
    void Promise.resolve().then(() => process.nextTick(() => this.admit()));
  }

  private admit(): void {
    this.scheduled = false;
    for (;;) {
      let best: Line | undefined;
      for (const line of this.lines.values()) {
        const { first } = line;
        if (first && (this.closed || this.fits(first)) && first.rank > (best?.first?.rank ?? -1)) best = line;
      }
      const waiter = best?.first;
      if (!best || !waiter) return;
      best.removeFirst();
      if (!this.closed) this.occupy(waiter);
      waiter.admit(!this.closed);
    }
  }
}
