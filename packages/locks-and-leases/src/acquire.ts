import { dirname } from "node:path";
import { currentProcess, workTime } from "@dogged/system";
import { createKeyFolder, pass, swap, sweep } from "./baton.js";
import { lockBaton } from "./contender-lock.js";
import { leaseBusy } from "./errors.js";
import { holdLease } from "./lease.js";
import { abandonedBaton, freeBaton, heldBaton, isHeldDurably, newToken } from "./names.js";
import { type Reading, readBaton } from "./read.js";
import type { Terms } from "./terms.js";
import type { Attempt, KeyFolder, Lease } from "./types.js";

export interface Wait {
  readonly waitMs: number;
  readonly since: number;
  readonly signal: AbortSignal | undefined;
}

const LONGEST_POLL_MS = 40;

/** Takes exactly the baton that was read, or gives `undefined` if it has moved on. */
async function take(folder: KeyFolder, terms: Terms, { baton: from, holder }: Reading): Promise<Lease | undefined> {
  // Whoever made the key's directory may not have lived to sync its name.
  if (from.epoch === 0) await folder.disk.syncDirectory(dirname(folder.path));
  const lock = await lockBaton(folder, from, terms);
  if (!lock) return undefined;
  const token = newToken();
  const baton = heldBaton(from.epoch + 1, token, terms.durable);
  const { ttlMs, meta } = terms;
  const record = { key: folder.key, owner: currentProcess(), ttlMs, meta, identity: holder?.identity };
  try {
    if (await pass(folder, from, baton, record, terms.durable)) {
      // A durable holder's record may go only once its name cannot come back.
      if (terms.durable || isHeldDurably(from)) await folder.disk.syncDirectory(folder.path);
      await sweep(folder, baton);
      return holdLease(folder, terms, { baton, token, record, lock });
    }
  } catch (error) {
    // If giving the baton back fails too, it expires. The first failure is the one to report.
    await Promise.allSettled([
      lock.leave(),
      swap(folder, baton, holder ? abandonedBaton(baton) : freeBaton(baton.epoch)),
    ]);
    throw error;
  }
  await lock.leave();
  return undefined;
}

export async function tryAcquire(folder: KeyFolder, terms: Terms): Promise<Attempt> {
  for (;;) {
    const reading = await readBaton(folder);
    if (!reading) {
      await createKeyFolder(folder);
      continue;
    }
    const { holder } = reading;
    if (holder && !(await terms.mayReplace(holder))) return { acquired: false, holder };
    const lease = await take(folder, terms, reading);
    if (lease) return { acquired: true, lease, ...(holder && { replaced: holder }) };
  }
}

export async function acquire(folder: KeyFolder, terms: Terms, { waitMs, since, signal }: Wait): Promise<Lease> {
  for (let pollMs = 2; ; pollMs = Math.min(pollMs * 2, LONGEST_POLL_MS)) {
    signal?.throwIfAborted();
    const attempt = await tryAcquire(folder, terms);
    if (attempt.acquired) return attempt.lease;
    const leftMs = since + waitMs - workTime(folder.clock);
    if (leftMs <= 0) throw leaseBusy(folder, waitMs, attempt.holder);
    await folder.clock.sleep(Math.min(pollMs, leftMs), { signal });
  }
}
