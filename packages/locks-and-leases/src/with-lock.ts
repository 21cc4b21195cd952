import { undoOnFailure, workTime } from "@dogged/system";
import { acquire, type Wait } from "./acquire.js";
import { leaseBusy } from "./errors.js";
import { absolute, keyFolderOf } from "./leases.js";
import { keyedMutex } from "./mutex.js";
import { termsOf, waitOf } from "./terms.js";
import type { AcquireOptions, KeyFolder, Lease, LeasesOptions } from "./types.js";

/** A path, whose lock is kept beside it in `<path>.lease`, or a key in a directory of leases. */
export type LockTarget = string | { readonly directory: string; readonly key: string };

export interface LockOptions extends AcquireOptions, LeasesOptions {}

// Callers in one process queue here, in order, so that only the first of them polls the disk.
const queue = keyedMutex();

function keyFolderFor(target: LockTarget, options: LockOptions): KeyFolder {
  if (typeof target !== "string") return keyFolderOf(absolute("directory", target.directory), target.key, options);
  const path = absolute("path", target);
  // One fixed key, so that every spelling of the path, and a moved directory, lead to the same lock.
  return { ...keyFolderOf(`${path}.lease`, "lock", options), key: path };
}

async function inQueue<T>(folder: KeyFolder, { waitMs, signal }: Wait, work: () => Promise<T>): Promise<T> {
  signal?.throwIfAborted();
  if (!queue.isLocked(folder.path)) return queue.run(folder.path, work);
  const giveUp = new AbortController();
  const timer = new AbortController();
  const abort = (): void => giveUp.abort(signal?.reason);
  signal?.addEventListener("abort", abort, { once: true });
  folder.clock.sleep(waitMs, { signal: timer.signal }).then(
    () => giveUp.abort(leaseBusy(folder, waitMs, undefined)),
    (reason) => giveUp.abort(reason),
  );
  try {
    return await queue.run(folder.path, work, { signal: giveUp.signal });
  } finally {
    timer.abort();
    signal?.removeEventListener("abort", abort);
  }
}

/**
 * Runs `work` under a lease, which is not durable unless asked. Not reentrant.
 * Throws `lease-busy` after `waitMs`, and `lease-lost` if the lease was taken while `work` ran.
 */
export async function withLock<T>(
  target: LockTarget,
  work: (lease: Lease) => T | Promise<T>,
  options: LockOptions = {},
): Promise<T> {
  const folder = keyFolderFor(target, options);
  const terms = termsOf({ ...options, durable: options.durable ?? false });
  const wait = { waitMs: waitOf(options), since: workTime(folder.clock), signal: options.signal };
  return inQueue(folder, wait, async () => {
    const lease = await acquire(folder, terms, wait);
    // A lease that cannot be released expires.
    const result = await undoOnFailure(() => work(lease), lease.release);
    await lease.release();
    lease.signal.throwIfAborted();
    return result;
  });
}
