/**
 * The items of batches, one by one. An async generator would do, but spends more on each item than reading it takes.
 * An abort throws the signal's reason.
 */
export function flatten<T>(batches: AsyncIterable<T[]>, signal: AbortSignal | undefined): AsyncIterableIterator<T> {
  const source = batches[Symbol.asyncIterator]();
  let batch: T[] = [];
  let index = 0;
  let refilling: Promise<IteratorResult<T>> | undefined;

  async function refill(): Promise<IteratorResult<T>> {
    try {
      const result = await source.next();
      if (result.done) return { done: true, value: undefined };
      batch = result.value;
      index = 1;
      return { done: false, value: batch[0] as T };
    } finally {
      refilling = undefined;
    }
  }

  function next(): Promise<IteratorResult<T>> {
    if (refilling) return refilling.then(next, next);
    if (signal?.aborted) return Promise.reject(signal.reason);
    if (index < batch.length) return Promise.resolve({ done: false, value: batch[index++] as T });
    refilling = refill();
    return refilling;
  }

  return {
    next,
    async return(): Promise<IteratorResult<T>> {
      await source.return?.();
      batch = [];
      return { done: true, value: undefined };
    },
    [Symbol.asyncIterator](): AsyncIterableIterator<T> {
      return this;
    },
  };
}
