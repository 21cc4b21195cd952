export interface MutexOptions {
  /** Aborting takes a waiter out of the queue and rejects with the signal's reason. Running work is not affected. */
  readonly signal?: AbortSignal | undefined;
}

export interface KeyedMutex<Key = string> {
  /** Runs `work` after all earlier work for the same key has settled. Not reentrant. */
  run<T>(key: Key, work: () => T | Promise<T>, options?: MutexOptions): Promise<T>;
  isLocked(key: Key): boolean;
}

interface Waiter {
  /** Unset when the waiter gives up. */
  admit: (() => void) | undefined;
  next?: Waiter;
}

/** `head` is the waiter whose work is running. */
interface Queue {
  head: Waiter;
  tail: Waiter;
}

function waitIn(queue: Queue, signal: AbortSignal | undefined): Promise<void> {
  return new Promise((resolve, reject) => {
    const abort = (): void => {
      waiter.admit = undefined;
      reject(signal?.reason);
    };
    const waiter: Waiter = {
      admit(): void {
        signal?.removeEventListener("abort", abort);
        resolve();
      },
    };
    signal?.addEventListener("abort", abort, { once: true });
    queue.tail.next = waiter;
    queue.tail = waiter;
  });
}

/** First come, first served, within one process. A key that nobody holds takes no memory. */
export function keyedMutex<Key = string>(): KeyedMutex<Key> {
  const queues = new Map<Key, Queue>();
  const handOn = (key: Key, queue: Queue): void => {
    for (let waiter = queue.head.next; waiter; waiter = waiter.next) {
      queue.head = waiter;
      if (waiter.admit) {
        waiter.admit();
        return;
      }
    }
    queues.delete(key);
  };
  return {
    isLocked: (key) => queues.has(key),
    async run<T>(key: Key, work: () => T | Promise<T>, { signal }: MutexOptions = {}): Promise<T> {
      signal?.throwIfAborted();
      let queue = queues.get(key);
      if (queue) await waitIn(queue, signal);
      else {
        const first: Waiter = { admit: undefined };
        queue = { head: first, tail: first };
        queues.set(key, queue);
      }
      try {
        return await work();
      } finally {
        handOn(key, queue);
      }
    },
  };
}
