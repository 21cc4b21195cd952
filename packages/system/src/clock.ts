import { createWorkMeter, systemGauges, TICK_MS, type WorkMeter } from "./work-meter.js";

export interface SleepOptions {
  /** Aborting rejects the sleep with the signal's reason. */
  readonly signal?: AbortSignal | undefined;
  /** With `false`, the sleep does not keep the process alive. */
  readonly keepAlive?: boolean | undefined;
}

export interface Clock {
  /** Milliseconds since the Unix epoch. */
  now(): number;
  /** See `workTime`. A clock without it never sleeps and is never set. */
  worked?(): number;
  sleep(ms: number, options?: SleepOptions): Promise<void>;
}

// A longer delay overflows `setTimeout`, which then fires at once.
const LONGEST_TIMEOUT_MS = 2 ** 31 - 1;

const SMALLEST_JUMP_MS = 2000;
const jumpListeners = new Set<() => void>();
let meter: WorkMeter | undefined;

function startMeter(): WorkMeter {
  const started = createWorkMeter(systemGauges);
  let tickedAt = Date.now();
  setInterval(() => {
    started.tick();
    const hasJumped = Math.abs(Date.now() - tickedAt) > SMALLEST_JUMP_MS;
    tickedAt = Date.now();
    if (hasJumped) for (const listener of jumpListeners) listener();
  }, TICK_MS).unref();
  return started;
}

/** Calls `listener` soon after the system's clock was set, or this process has slept. Returns a function that ends that. */
export function onClockJump(listener: () => void): () => void {
  meter ??= startMeter();
  jumpListeners.add(listener);
  return () => void jumpListeners.delete(listener);
}

export const systemClock: Clock = {
  now: (): number => Date.now(),
  worked(): number {
    meter ??= startMeter();
    return meter.read();
  },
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

/**
 * Milliseconds in which this process could run, from any origin. It stands still while the machine sleeps or the process
 * is suspended, and setting the clock does not move it. Budgets and timeouts go by it.
 */
export const workTime = (clock: Clock): number => clock.worked?.() ?? clock.now();

/** Sleeps for `ms` of working time, or until the signal aborts, which is no failure. */
export async function sleepWorking(clock: Clock, ms: number, options: SleepOptions): Promise<void> {
  const end = workTime(clock) + ms;
  do await sleepUnlessAborted(clock, end - workTime(clock), options);
  while (workTime(clock) < end && !options.signal?.aborted);
}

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
