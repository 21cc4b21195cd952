interface Waiter {
  readonly resolve: () => void;
  readonly reject: (reason: unknown) => void;
  readonly signal: AbortSignal | undefined;
  ahead: Waiter | undefined;
  behind: Waiter | undefined;
}

/** First in, first out. Joining, waking and leaving on abort each take constant time. */
export class WaitLine {
  length: number = 0;
  #first: Waiter | undefined;
  #last: Waiter | undefined;
  // One listener per signal: Node scans a signal's listeners whenever one is added, and warns above ten.
  readonly #bySignal = new Map<AbortSignal, { readonly waiters: Set<Waiter>; readonly onAbort: () => void }>();

  /** `signal` must not be aborted yet. */
  join(signal: AbortSignal | undefined): Promise<void> {
    return new Promise((resolve, reject) => {
      const waiter: Waiter = { resolve, reject, signal, ahead: this.#last, behind: undefined };
      if (signal) this.#waitersOn(signal).add(waiter);
      if (this.#last) this.#last.behind = waiter;
      else this.#first = waiter;
      this.#last = waiter;
      this.length++;
    });
  }

  /** `false` if nobody waits. */
  wakeFirst(): boolean {
    const waiter = this.#first;
    if (!waiter) return false;
    this.#remove(waiter);
    waiter.resolve();
    return true;
  }

  #waitersOn(signal: AbortSignal): Set<Waiter> {
    const known = this.#bySignal.get(signal);
    if (known) return known.waiters;
    const waiters = new Set<Waiter>();
    const onAbort = (): void => {
      for (const waiter of waiters) {
        this.#remove(waiter);
        waiter.reject(signal.reason);
      }
    };
    signal.addEventListener("abort", onAbort);
    this.#bySignal.set(signal, { waiters, onAbort });
    return waiters;
  }

  #remove(waiter: Waiter): void {
    const { ahead, behind, signal } = waiter;
    if (ahead) ahead.behind = behind;
    else this.#first = behind;
    if (behind) behind.ahead = ahead;
    else this.#last = ahead;
    // A dead waiter in the old generation would keep every later one alive through this link.
    waiter.behind = undefined;
    this.length--;
    const watch = signal && this.#bySignal.get(signal);
    if (watch?.waiters.delete(waiter) && watch.waiters.size === 0 && signal) {
      signal.removeEventListener("abort", watch.onAbort);
      this.#bySignal.delete(signal);
    }
  }
}
