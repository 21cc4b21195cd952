import { checkLimit } from "./check.js";
import { WaitLine } from "./wait-line.js";

export interface AbortOptions {
  /** Aborting ends the wait, which rejects with the signal's reason. */
  readonly signal?: AbortSignal | undefined;
}

/** Gives a slot back. Further calls do nothing. */
export type Release = () => void;

export interface Semaphore {
  readonly capacity: number;
  readonly inUse: number;
  readonly waiting: number;
  /** Holds a slot until `task` settles. A task never starts once `signal` is aborted. */
  run<T>(task: () => T | PromiseLike<T>, options?: AbortOptions): Promise<T>;
  acquire(options?: AbortOptions): Promise<Release>;
}

/** Slots are granted strictly in the order they were asked for. */
export function createSemaphore(capacity: number): Semaphore {
  checkLimit("capacity", capacity);
  const line = new WaitLine();
  let inUse = 0;

  // A slot passes straight to the first waiter, so a newcomer never finds it free.
  const free = (): void => {
    if (!line.wakeFirst()) inUse--;
  };

  return {
    capacity,
    get inUse(): number {
      return inUse;
    },
    get waiting(): number {
      return line.length;
    },
    async run<T>(task: () => T | PromiseLike<T>, options?: AbortOptions): Promise<T> {
      const signal = options?.signal;
      signal?.throwIfAborted();
      await enter(signal);
      try {
        signal?.throwIfAborted();
        return await task();
      } finally {
        free();
      }
    },
    async acquire(options?: AbortOptions): Promise<Release> {
      const signal = options?.signal;
      signal?.throwIfAborted();
      await enter(signal);
      if (signal?.aborted) {
        free();
        throw signal.reason;
      }
      let held = true;
      return (): void => {
        if (held) free();
        held = false;
      };
    },
  };

  /** Callers await the result even when a slot is free: otherwise a newcomer could start before a waiter just woken. */
  function enter(signal: AbortSignal | undefined): Promise<void> | undefined {
    if (inUse === capacity) return line.join(signal);
    inUse++;
    return undefined;
  }
}
