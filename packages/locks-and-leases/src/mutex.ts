import { type AbortOptions, createSemaphore, type Semaphore } from "@dogged/scheduler";

/** Aborting takes a waiter out of the queue. Running work is not affected. */
export type MutexOptions = AbortOptions;

export interface KeyedMutex<Key = string> {
  /** Runs `work` after all earlier work for the same key has settled. Not reentrant. */
  run<T>(key: Key, work: () => T | Promise<T>, options?: MutexOptions): Promise<T>;
  isLocked(key: Key): boolean;
}

/** First come, first served, within one process. A key that nobody holds takes no memory. */
export function keyedMutex<Key = string>(): KeyedMutex<Key> {
  const semaphores = new Map<Key, Semaphore>();
  const isLocked = (key: Key): boolean => semaphores.get(key)?.inUse === 1;
  return {
    isLocked,
    run<T>(key: Key, work: () => T | Promise<T>, options?: MutexOptions): Promise<T> {
      const semaphore = semaphores.get(key) ?? createSemaphore(1);
      semaphores.set(key, semaphore);
      return semaphore.run(work, options).finally(() => {
        if (!isLocked(key)) semaphores.delete(key);
      });
    },
  };
}
