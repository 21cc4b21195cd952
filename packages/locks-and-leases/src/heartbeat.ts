import { type Clock, systemClock } from "@dogged/system";
import type { ContenderLock } from "./contender-lock.js";

// proper-lockfile's timer runs on real time, and no faster than this.
const FASTEST_LOCK_TIMER_MS = 1000;

/**
 * Calls `beat` every `everyMs` until the returned function is called, without keeping the process alive.
 * A beat that fails is tried again: at worst the lease expires, and the fence still holds.
 */
export function startHeartbeat(
  lock: ContenderLock,
  clock: Clock,
  everyMs: number,
  beat: () => Promise<void>,
): () => Promise<void> {
  let stopped = false;
  let timer: AbortController | undefined;
  const followClock = async (): Promise<void> => {
    timer = new AbortController();
    while (!stopped) {
      await Promise.allSettled([clock.sleep(everyMs, { signal: timer.signal, keepAlive: false }).then(beat)]);
    }
  };
  if (clock === systemClock && everyMs >= FASTEST_LOCK_TIMER_MS)
    lock.drive({ beat, onCompromised: () => void followClock() });
  else void followClock();
  return async () => {
    if (stopped) return;
    stopped = true;
    timer?.abort();
    await lock.leave();
  };
}
