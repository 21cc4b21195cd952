import { setImmediate } from "node:timers/promises";
import type { Clock } from "@dogged/system";

/** How long an outcome waits for the script to ask for an earlier one, while it does unrecorded work. */
const PATIENCE_MS = 5000;

interface Entry {
  readonly order: number;
  deliver(): Promise<void> | void;
}

export interface OutcomeQueueOptions {
  /** How many outcomes the run has recorded. */
  readonly recorded: number;
  /** The orders of the outcomes that the script is sure to ask for again. */
  readonly expected: readonly number[];
  readonly clock: Clock;
  readonly signal: AbortSignal;
  onIdle(): void;
  onError(error: unknown): void;
}

/**
 * Hands outcomes to the script in the order of the journal, one per turn of the event loop, live and in replay alike.
 * The script has then reacted to each before it sees the next, so its concurrent parts interleave the same way each time.
 */
export class OutcomeQueue {
  private readonly options: OutcomeQueueOptions;
  /** Ascending from `head`. */
  private readonly queue: Entry[] = [];
  private head = 0;
  /** Descending. */
  private expected: number[];
  private readonly delivered = new Set<number>();
  /** Live outcomes whose predecessors are recorded but not yet here. */
  private readonly early = new Map<number, Entry>();
  private lastLive: number;
  private pumping: Promise<void> | undefined;
  private waiting: AbortController | undefined;

  constructor(options: OutcomeQueueOptions) {
    this.options = options;
    this.expected = options.expected.toSorted((a, b) => b - a);
    this.lastLive = options.recorded;
  }

  get isIdle(): boolean {
    return this.pumping === undefined;
  }

  /** Every outcome that is recorded from now on must be added, or those after it are held back. */
  add(order: number, deliver: Entry["deliver"]): void {
    if (order <= this.options.recorded) this.insert({ order, deliver });
    else this.early.set(order, { order, deliver });
    for (let next = this.early.get(this.lastLive + 1); next; next = this.early.get(this.lastLive + 1)) {
      this.early.delete(++this.lastLive);
      this.insert(next);
    }
    this.wake();
  }

  /** Resolves when the script has reacted to every outcome that it can be given for now. */
  async drained(): Promise<void> {
    this.wake();
    await this.pumping;
  }

  /** The script has left its recorded path, so nothing more is waited for. */
  relax(): void {
    this.expected = [];
    this.waiting?.abort();
  }

  private wake(): void {
    this.waiting?.abort();
    this.pumping ??= this.pump().catch(this.options.onError);
  }

  private insert(entry: Entry): void {
    let [low, high] = [this.head, this.queue.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((this.queue[middle]?.order ?? 0) < entry.order) low = middle + 1;
      else high = middle;
    }
    if (low === this.head && low > 0) this.queue[--this.head] = entry;
    else this.queue.splice(low, 0, entry);
  }

  private isNext({ order }: Entry): boolean {
    while (this.delivered.delete(this.expected.at(-1) ?? 0)) this.expected.pop();
    return order <= (this.expected.at(-1) ?? Infinity);
  }

  private async pump(): Promise<void> {
    for (;;) {
      await setImmediate();
      const entry = this.queue[this.head];
      if (!entry || this.options.signal.aborted) break;
      if (this.isNext(entry)) {
        this.head++;
        this.delivered.add(entry.order);
        await entry.deliver();
      } else await this.waitForEarlier();
    }
    this.queue.length = 0;
    this.head = 0;
    this.pumping = undefined;
    this.options.onIdle();
  }

  private async waitForEarlier(): Promise<void> {
    this.waiting = new AbortController();
    const signal = AbortSignal.any([this.waiting.signal, this.options.signal]);
    try {
      await this.options.clock.sleep(PATIENCE_MS, { signal });
      this.expected = [];
    } catch (error) {
      if (!signal.aborted) throw error;
    } finally {
      this.waiting = undefined;
    }
  }
}
