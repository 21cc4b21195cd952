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
 * Does `work` while no run can get a new owner, and tells it whether none has one. Each side takes its own lease before it
 * looks at the other's, so they cannot miss each other. It gives `undefined` if other upkeep is under way.
 */
export async function duringUpkeep<Value>(
  host: Host,
  work: (isQuiet: boolean) => Promise<Value>,
): Promise<Value | undefined> {
  const leases = leasesOf(host);
  const attempt = await leases.tryAcquire(KEY, { durable: false });
  if (!attempt.acquired) return undefined;
  try {
    for (const id of await runIds(host.project)) {
      const holder = await leases.inspect(runKey(id));
      if (holder && holder.state !== "dead") return await work(false);
    }
    return await work(true);
  } finally {
    await attempt.lease.release();
  }
}
