// What a caller, rather than a keeper, writes into a directory.
import { closeSync, existsSync } from "node:fs";
import { hasCode } from "@dogged/errors";
import { type Clock, systemDisk, writeDurably } from "@dogged/system";
import { endTree } from "./end-tree.js";
import type { Ledger } from "./ledger.js";
import { appendRecord, createLedger, openLedger } from "./ledger-writer.js";
import { orphansOf } from "./orphans.js";
import { outputPaths, stopPath } from "./paths.js";
import { syncContent, syncDescriptor } from "./sync.js";
import type { ProcessResult } from "./types.js";

/** Asks durably for a stop. The first request keeps its reason. */
export async function requestStop(directory: string, reason: string | undefined): Promise<void> {
  try {
    await writeDurably(stopPath(directory), JSON.stringify({ reason }), { exclusive: true });
  } catch (error) {
    if (!hasCode(error, "EEXIST")) throw error;
  }
}

/** Takes an unused directory with a result, so that nothing can start there. Does nothing to a used one. */
export async function voidDirectory(directory: string, stopReason: string | undefined, clock: Clock): Promise<void> {
  const at = clock.now();
  const result: ProcessResult = {
    outcome: "stopped",
    exitCode: null,
    signal: null,
    stopReason,
    startedAt: at,
    endedAt: at,
  };
  const created = createLedger(directory, { type: "ended", result });
  if (!created) return;
  try {
    await syncDescriptor(created.fd);
    await created.syncNames();
  } finally {
    closeSync(created.fd);
  }
}

export interface SettleOptions {
  readonly clock: Clock;
  beforeAct(): Promise<void>;
  /** Throws if the caller has let go. */
  checkAttached(): void;
}

/** Ends what a dead keeper left running, and records the result in its place. */
export async function settleOrphans(directory: string, ledger: Ledger, options: SettleOptions): Promise<void> {
  const { clock, beforeAct, checkAttached } = options;
  await beforeAct();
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
    const error = await endTree(tree, { graceMs, clock, beforeSignals: beforeAct, beforeWait: checkAttached });
    if (failures.length > 0) throw failures[0];
    const endedAt = clock.now();
    await Promise.all(Object.values(outputPaths(directory)).map(syncContent));
    await systemDisk.syncDirectory(directory);
    const outcome = existsSync(stopPath(directory)) ? "stopped" : "lost";
    const startedAt = ledger.header?.at ?? endedAt;
    appendRecord(fd, { type: "ended", result: { outcome, exitCode: null, signal: null, error, startedAt, endedAt } });
  } finally {
    closeSync(fd);
  }
}
