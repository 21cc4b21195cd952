import { dirname } from "node:path";
import { currentProcess } from "@dogged/system";
import { createSite, pass, swap, sweep } from "./baton.js";
import { leaseBusy } from "./errors.js";
import { enterGate } from "./gate.js";
import { holdLease } from "./lease.js";
import { abandonedBaton, freeBaton, heldBaton, isHeldDurably, newToken } from "./names.js";
import { type Reading, readSite } from "./read.js";
import type { Terms } from "./terms.js";
import type { Attempt, Lease, Site } from "./types.js";

export interface Wait {
  readonly waitMs: number;
  readonly since: number;
  readonly signal: AbortSignal | undefined;
}

const LONGEST_POLL_MS = 40;

/** Takes exactly the baton that was read, or gives `undefined` if it has moved on. */
async function take(site: Site, terms: Terms, { baton: from, holder }: Reading): Promise<Lease | undefined> {
  // Whoever made the key's directory may not have lived to sync its name.
  if (from.epoch === 0) await site.disk.syncDirectory(dirname(site.path));
  const gate = await enterGate(site, from, terms);
  if (!gate) return undefined;
  const token = newToken();
  const baton = heldBaton(from.epoch + 1, token, terms.durable);
  const { ttlMs, meta } = terms;
  const record = { key: site.key, owner: currentProcess(), ttlMs, meta, identity: holder?.identity };
  try {
    if (await pass(site, from, baton, record, terms.durable)) {
      // A durable holder's record may go only once its name cannot come back.
      if (terms.durable || isHeldDurably(from)) await site.disk.syncDirectory(site.path);
      await sweep(site, baton);
      return holdLease(site, terms, { baton, token, record, gate });
    }
  } catch (error) {
    // If giving the baton back fails too, it expires. The first failure is the one to report.
    await Promise.allSettled([
      gate.leave(),
      swap(site, baton, holder ? abandonedBaton(baton) : freeBaton(baton.epoch)),
    ]);
    throw error;
  }
  await gate.leave();
  return undefined;
}

export async function tryAcquire(site: Site, terms: Terms): Promise<Attempt> {
  for (;;) {
    const reading = await readSite(site);
    if (!reading) {
      await createSite(site);
      continue;
    }
    const { holder } = reading;
    if (holder && !(await terms.mayReplace(holder))) return { acquired: false, holder };
    const lease = await take(site, terms, reading);
    if (lease) return { acquired: true, lease, ...(holder && { replaced: holder }) };
  }
}

export async function acquire(site: Site, terms: Terms, { waitMs, since, signal }: Wait): Promise<Lease> {
  for (let pollMs = 2; ; pollMs = Math.min(pollMs * 2, LONGEST_POLL_MS)) {
    signal?.throwIfAborted();
    const attempt = await tryAcquire(site, terms);
    if (attempt.acquired) return attempt.lease;
    const leftMs = since + waitMs - site.clock.now();
    if (leftMs <= 0) throw leaseBusy(site, waitMs, attempt.holder);
    await site.clock.sleep(Math.min(pollMs, leftMs), { signal });
  }
}
