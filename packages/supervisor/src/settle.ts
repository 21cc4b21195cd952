// What a caller, rather than a keeper, writes into a directory.
import { closeSync, existsSync } from "node:fs";
import { type Clock, ignoring, systemDisk, writeDurably } from "@dogged/system";
import { type EndOptions, endTree } from "./end-tree.js";
import type { Ledger } from "./ledger.js";
import { appendRecord, createLedger, openLedger } from "./ledger-writer.js";
import { orphansOf } from "./orphans.js";
import { outputPaths, stopPath } from "./paths.js";
import { syncContent, syncDescriptor } from "./sync.js";
import { timeWorked } from "./time-worked.js";

type SettleOptions = Omit<EndOptions, "graceMs"> & { readonly clock: Clock };

/** Only a process's parent learns how it ended. */
const NO_EXIT = { exitCode: null, signal: null };

/** Asks durably for a stop. The first request keeps its reason. */
export async function requestStop(directory: string, reason: string | undefined): Promise<void> {
  await writeDurably(stopPath(directory), JSON.stringify({ reason }), { exclusive: true }).catch(ignoring("EEXIST"));
}

/** Takes an unused directory with a result, so that nothing can start there. Does nothing to a used one. */
export async function voidDirectory(directory: string, stopReason: string | undefined, clock: Clock): Promise<void> {
  const at = clock.now();
  const result = { outcome: "stopped", ...NO_EXIT, stopReason, startedAt: at, endedAt: at } as const;
  const created = createLedger(directory, { type: "ended", result });
  if (!created) return;
  try {
    await syncDescriptor(created.fd);
    await created.syncNames();
  } finally {
    closeSync(created.fd);
  }
}

/** Ends what a dead keeper left running, and records the result in its place. */
export async function settleOrphans(directory: string, ledger: Ledger, options: SettleOptions): Promise<void> {
  const fd = openLedger(directory);
  try {
    // A full disk must not leave the tree paused halfway through its ending.
    const failures: unknown[] = [];
    const tree = orphansOf(directory, ledger, (processes) => {
      try {
        appendRecord(fd, { type: "seen", processes });
      } catch (error) {
        failures.push(error);
      }
    });
    const graceMs = ledger.header?.graceMs ?? 0;
    const error = await endTree(tree, { ...options, graceMs });
    if (failures.length > 0) throw failures[0];
    const endedAt = options.clock.now();
    await Promise.all(Object.values(outputPaths(directory)).map(syncContent));
    await systemDisk.syncDirectory(directory);
    const outcome = existsSync(stopPath(directory)) ? "stopped" : "lost";
    const workedMs = timeWorked(directory);
    const startedAt = ledger.header?.at ?? endedAt;
    appendRecord(fd, { type: "ended", result: { outcome, ...NO_EXIT, error, startedAt, endedAt, workedMs } });
  } finally {
    closeSync(fd);
  }
}
