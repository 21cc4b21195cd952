import { systemClock } from "@dogged/system";
import type { Host } from "../contracts/host.js";
import { leasesOf, POLL_MS, runKey } from "../run/run-lease.js";
import { runIds } from "../store/run-ids.js";

const KEY = "upkeep";

/** For a run's new owner, once the run's folder exists: waits until no upkeep is under way. */
export async function awaitUpkeep(host: Host): Promise<void> {
  while ((await leasesOf(host).inspect(KEY))?.state === "live") await systemClock.sleep(POLL_MS);
}

/**
 * Does `work` while no run has an owner, and gives `false` if one has. Each side takes its own lease before it looks at
 * the other's, so they cannot miss each other.
 */
export async function whileQuiet(host: Host, work: () => Promise<void>): Promise<boolean> {
  const leases = leasesOf(host);
  const attempt = await leases.tryAcquire(KEY, { durable: false });
  if (!attempt.acquired) return false;
  try {
    for (const id of await runIds(host.project)) {
      const holder = await leases.inspect(runKey(id));
      if (holder && holder.state !== "dead") return false;
    }
    await work();
    return true;
  } finally {
    await attempt.lease.release();
  }
}
