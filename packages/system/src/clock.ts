export interface SleepOptions {
  /** Aborting rejects the sleep with the signal's reason. */
  readonly signal?: AbortSignal | undefined;
  /** With `false`, the sleep does not keep the process alive. */
  readonly keepAlive?: boolean | undefined;
}

export interface Clock {
  /** Milliseconds since the Unix epoch. */
  now(): number;
  sleep(ms: number, options?: SleepOptions): Promise<void>;
}

// A longer delay overflows `setTimeout`, which then fires at once.
const LONGEST_TIMEOUT_MS = 2 ** 31 - 1;

export const systemClock: Clock = {
  now: (): number => Date.now(),
  sleep(ms: number, { signal, keepAlive = true }: SleepOptions = {}): Promise<void> {
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      let timer: NodeJS.Timeout;
      const abort = (): void => {
        clearTimeout(timer);
        reject(signal?.reason);
      };
      const wake = (): void => {
        signal?.removeEventListener("abort", abort);
        resolve();
      };
      const arm = (left: number): void => {
        timer =
          left > LONGEST_TIMEOUT_MS
            ? setTimeout(arm, LONGEST_TIMEOUT_MS, left - LONGEST_TIMEOUT_MS)
            : setTimeout(wake, Math.max(0, left));
        if (!keepAlive) timer.unref();
      };
      signal?.addEventListener("abort", abort, { once: true });
      arm(ms);
    });
  },
};

/** Sleeps until the time is over or the signal aborts, which is no failure. */
export async function sleepUnlessAborted(clock: Clock, ms: number, options: SleepOptions): Promise<void> {
  try {
    await clock.sleep(ms, options);
  } catch (error) {
    if (!options.signal?.aborted) throw error;
  }
}

/** Rejects with the signal's reason once it fires, even if `work` has stalled. The work itself goes on. */
export function unlessAborted<T>(work: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  if (!signal) return work;
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort, { once: true });
    void Promise.resolve(work)
      .then(resolve, reject)
      .finally(() => signal.removeEventListener("abort", abort));
  });
}
