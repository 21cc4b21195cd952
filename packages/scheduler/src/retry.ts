import { type Clock, systemClock } from "@dogged/system";
import { type BackoffOptions, backoffDelay, checkBackoff } from "./backoff.js";
import { checkAmount, checkLimit } from "./check.js";
import type { AbortOptions } from "./semaphore.js";

/** How one attempt went wrong. Attempts count from 1. */
export type Failure<T> =
  | { readonly kind: "thrown"; readonly attempt: number; readonly error: unknown }
  | { readonly kind: "returned"; readonly attempt: number; readonly result: T };

/** Backoff defaults: `baseMs` 1,000, `maxMs` 30,000, `jitter` 0.5. A callback that throws ends the retries. */
export interface RetryOptions<T> extends Partial<BackoffOptions>, AbortOptions {
  /** The most calls, the first included. Default: 3. */
  readonly attempts?: number | undefined;
  /** Marks a returned value as a failure. */
  readonly isFailure?: ((result: T) => boolean) | undefined;
  /** Marks a failure that another attempt cannot cure. */
  readonly isFatal?: ((failure: Failure<T>) => boolean) | undefined;
  /** The least time to wait, such as a server's `Retry-After`. It may exceed `maxMs`. */
  readonly retryAfterMs?: ((failure: Failure<T>) => number | undefined) | undefined;
  /** Awaited before each wait. */
  readonly onRetry?: ((failure: Failure<T>, delayMs: number) => unknown) | undefined;
  readonly clock?: Clock | undefined;
}

/**
 * Calls `task` until it succeeds, fails fatally or runs out of attempts.
 * The last outcome is passed on as it came: an error is thrown, a failed result is returned.
 */
export async function retry<T>(
  task: (attempt: number) => T | PromiseLike<T>,
  options: RetryOptions<T> = {},
): Promise<T> {
  const { attempts = 3, baseMs = 1000, maxMs = 30_000, jitter = 0.5, random, signal, clock = systemClock } = options;
  const backoff = { baseMs, maxMs, jitter, random };
  checkLimit("attempts", attempts);
  checkBackoff(backoff);
  for (let attempt = 1; ; attempt++) {
    signal?.throwIfAborted();
    let outcome: Failure<T>;
    try {
      outcome = { kind: "returned", attempt, result: await task(attempt) };
    } catch (error) {
      outcome = { kind: "thrown", attempt, error };
    }
    if (outcome.kind === "returned" && !options.isFailure?.(outcome.result)) return outcome.result;
    if (attempt === attempts || options.isFatal?.(outcome)) {
      if (outcome.kind === "thrown") throw outcome.error;
      return outcome.result;
    }
    signal?.throwIfAborted();
    const leastMs = options.retryAfterMs?.(outcome) ?? 0;
    // A reset time in the past is no reason to give up.
    checkAmount("the result of retryAfterMs", Math.max(0, leastMs));
    const delayMs = Math.max(leastMs, backoffDelay(attempt, backoff));
    await options.onRetry?.(outcome, delayMs);
    await clock.sleep(delayMs, { signal });
  }
}
