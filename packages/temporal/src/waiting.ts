import { type DoggedError, hasCode, isDoggedError } from "@dogged/errors";
import { backoffDelay } from "@dogged/scheduler";
import { sleepUnlessAborted, systemClock } from "@dogged/system";

/** Sleeps in real time, as it is other machines that are waited for. Aborting only cuts it short. */
export const sleep = (ms: number, signal: AbortSignal): Promise<void> =>
  sleepUnlessAborted(systemClock, ms, { signal });

interface OutageOptions {
  readonly forMs: number;
  /** Once it has fired, the next failure is the last. */
  readonly signal: AbortSignal;
  onOutage(error: DoggedError): void;
}

/** Repeats `work` while the server or the remote cannot be reached. Any other failure is thrown at once. */
export async function retryInOutage<Value>(options: OutageOptions, work: () => Promise<Value>): Promise<Value> {
  let deadline: number | undefined;
  for (let failures = 1; ; failures++) {
    try {
      return await work();
    } catch (error) {
      deadline ??= systemClock.now() + options.forMs;
      const passes = isDoggedError(error) && hasCode(error, "temporal-unreachable", "git-remote-unreachable");
      if (!passes || options.signal.aborted || systemClock.now() >= deadline) throw error;
      options.onOutage(error);
      await sleep(backoffDelay(failures, { baseMs: 250, maxMs: 5000, jitter: 0.3 }), options.signal);
    }
  }
}
