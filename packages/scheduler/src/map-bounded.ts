import { setMaxListeners } from "node:events";
import { checkLimit } from "./check.js";
import type { AbortOptions } from "./semaphore.js";

/**
 * Maps `items` with at most `limit` calls in flight, and returns the results in the items' order.
 * The first failure or an abort stops new calls and aborts the signal that running calls were given. The promise
 * rejects with that cause once they have all settled, so no call outlives it.
 */
export async function mapBounded<Item, Result>(
  items: Iterable<Item>,
  limit: number,
  map: (item: Item, index: number, signal: AbortSignal) => Result | PromiseLike<Result>,
  { signal }: AbortOptions = {},
): Promise<Result[]> {
  checkLimit("limit", limit);
  signal?.throwIfAborted();
  const results: Result[] = [];
  const calls = new AbortController();
  setMaxListeners(0, calls.signal);
  let failure: { readonly cause: unknown } | undefined;
  let running = 0;
  let wake: (() => void) | undefined;

  const stop = (cause: unknown): void => {
    failure ??= { cause };
    calls.abort(cause);
  };
  const onAbort = (): void => stop(signal?.reason);
  const oneSettled = (): Promise<void> =>
    new Promise((resolve) => {
      wake = resolve;
    });
  const call = async (item: Item, index: number): Promise<void> => {
    running++;
    try {
      results[index] = await map(item, index, calls.signal);
    } catch (error) {
      stop(error);
    }
    running--;
    wake?.();
  };

  signal?.addEventListener("abort", onAbort);
  try {
    let index = 0;
    for (const item of items) {
      void call(item, index++);
      if (running === limit) await oneSettled();
      if (failure) break;
    }
  } catch (error) {
    stop(error);
  }
  while (running > 0) await oneSettled();
  signal?.removeEventListener("abort", onAbort);
  if (failure) throw failure.cause;
  return results;
}
