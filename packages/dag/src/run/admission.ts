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
  /** Highest first. `served` of a rank's waiters have left the line. */
  private readonly ranks: { rank: number; waiters: Waiter[]; served: number }[] = [];

  get first(): Waiter | undefined {
    const [top] = this.ranks;
    return top?.waiters[top.served];
  }

  add(waiter: Waiter): void {
    const at = this.ranks.findLastIndex(({ rank }) => rank >= waiter.rank);
    const ahead = this.ranks[at];
    if (ahead?.rank === waiter.rank) ahead.waiters.push(waiter);
    else this.ranks.splice(at + 1, 0, { rank: waiter.rank, waiters: [waiter], served: 0 });
  }

  removeFirst(): void {
    const [top] = this.ranks;
    if (top && ++top.served === top.waiters.length) this.ranks.shift();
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
