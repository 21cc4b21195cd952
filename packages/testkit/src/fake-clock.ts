import { setImmediate } from "node:timers/promises";
import type { Clock, SleepOptions } from "@dogged/system";

export interface FakeClock extends Clock {
  /** Moves time on, waking sleepers in order and letting each run before the next. */
  advance(ms: number): Promise<void>;
  /** When each pending sleep ends, earliest first. */
  wakeTimes(): number[];
}

interface Sleeper {
  readonly at: number;
  wake(): void;
}

/** A clock that moves only when told to. */
export function fakeClock(start: number = Date.UTC(2030, 0, 1)): FakeClock {
  let now = start;
  const sleepers = new Set<Sleeper>();
  const inOrder = (): Sleeper[] => [...sleepers].sort((a, b) => a.at - b.at);
  return {
    now: () => now,
    wakeTimes: () => inOrder().map((sleeper) => sleeper.at),
    sleep: (ms: number, { signal }: SleepOptions = {}) =>
      new Promise((resolve, reject) => {
        signal?.throwIfAborted();
        if (ms <= 0) return resolve();
        const abort = (): void => {
          sleepers.delete(sleeper);
          reject(signal?.reason);
        };
        const sleeper: Sleeper = {
          at: now + ms,
          wake(): void {
            signal?.removeEventListener("abort", abort);
            resolve();
          },
        };
        sleepers.add(sleeper);
        signal?.addEventListener("abort", abort, { once: true });
      }),
    async advance(ms: number): Promise<void> {
      const end = now + ms;
      await setImmediate();
      for (let [next] = inOrder(); next && next.at <= end; [next] = inOrder()) {
        now = Math.max(now, next.at);
        sleepers.delete(next);
        next.wake();
        await setImmediate();
      }
      now = end;
    },
  };
}
