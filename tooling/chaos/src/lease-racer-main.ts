// A long-lived process that does with leases what its parent asks, one order at a time.
import { appendFileSync, readFileSync } from "node:fs";
import { setImmediate, setTimeout } from "node:timers/promises";
import { hasCode } from "@dogged/errors";
import { type Lease, type LeaseOptions, openLeases } from "@dogged/locks-and-leases";
import { type Disk, systemDisk } from "@dogged/system";

export type Order =
  | { readonly do: "try"; readonly key: string; readonly ttlMs?: number; readonly dawdle?: boolean }
  | { readonly do: "check" | "release"; readonly key: string }
  | { readonly do: "commit" | "commit-until-lost"; readonly key: string; readonly file: string; readonly text: string }
  | { readonly do: "count"; readonly key: string; readonly file: string; readonly ttlMs: number };

const [directory = ""] = process.argv.slice(2);
const held = new Map<string, Lease>();

/** Now and then a pause outlasts the gate's patience, so that several racers reach the swap together. */
async function dawdle(): Promise<void> {
  const dice = Math.random();
  await (dice < 0.15 ? setTimeout(dice * 200) : setImmediate());
}

const dawdlingDisk: Disk = {
  ...systemDisk,
  open: (path, mode) => dawdle().then(() => systemDisk.open(path, mode)),
  rename: (from, to) => dawdle().then(() => systemDisk.rename(from, to)),
};

function leaseOf(key: string): Lease {
  const lease = held.get(key);
  if (!lease) throw new Error(`This racer never held ${key}.`);
  return lease;
}

async function commits(lease: Lease, file: string, text: string): Promise<boolean> {
  try {
    await lease.commit(file, text);
    return true;
  } catch (error) {
    if (hasCode(error, "lease-lost")) return false;
    throw error;
  }
}

/** Adds 1 to the number in `file` for ever, and lists every acknowledged value with its epoch in `<file>.acks`. */
async function count(key: string, file: string, options: LeaseOptions): Promise<never> {
  for (;;) {
    const lease = await openLeases(directory).acquire(key, { ...options, waitMs: Number.POSITIVE_INFINITY });
    const next = Number(readFileSync(file, "utf8")) + 1;
    if (await commits(lease, file, String(next))) appendFileSync(`${file}.acks`, `\n${next} ${lease.epoch};`);
    await lease.release();
  }
}

async function obey(order: Order): Promise<boolean> {
  switch (order.do) {
    case "try": {
      const leases = openLeases(directory, { disk: order.dawdle ? dawdlingDisk : systemDisk });
      const attempt = await leases.tryAcquire(order.key, { ttlMs: order.ttlMs ?? 3_600_000 });
      if (attempt.acquired) held.set(order.key, attempt.lease);
      return attempt.acquired;
    }
    case "check":
      return leaseOf(order.key).isHeld();
    case "release":
      await leaseOf(order.key).release();
      return true;
    case "commit":
      return commits(leaseOf(order.key), order.file, order.text);
    case "commit-until-lost":
      while (await commits(leaseOf(order.key), order.file, order.text));
      return true;
    case "count":
      return count(order.key, order.file, { ttlMs: order.ttlMs });
  }
}

process.on("message", async (order: Order) => process.send?.(await obey(order)));
process.on("disconnect", () => process.exit());
process.send?.(true);
