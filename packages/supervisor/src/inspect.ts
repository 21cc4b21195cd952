import { livenessOf, type ProcessIdentity } from "@dogged/system";
import { readLedger } from "./ledger.js";
import { orphansOf } from "./orphans.js";
import type { ProcessState } from "./types.js";

/** Tells what became of the process in a directory, and changes nothing. One that is out of sight counts as running. */
export async function inspectProcess(directory: string): Promise<ProcessState> {
  let ledger = readLedger(directory);
  if (ledger?.header && !ledger.result) {
    if (livenessOf(ledger.header.keeper, "family") !== "dead") return { state: "running" };
    // The keeper may have written more before it died.
    ledger = readLedger(directory, ledger);
  }
  if (!ledger) return { state: "absent" };
  const followingUp = ledger.awaitsFollowUp && ledger.header && livenessOf(ledger.header.keeper) === "alive";
  if (ledger.result) return { state: "finished", result: ledger.result, ...(followingUp && { followingUp }) };
  return { state: orphansOf(directory, ledger).look().length > 0 ? "running" : "dead" };
}

/** The keeper of a process that has no result. */
export function keeperWithoutResult(directory: string): ProcessIdentity | undefined {
  const { header, result } = readLedger(directory) ?? {};
  return result ? undefined : header?.keeper;
}

/** That keeper, if it can neither be adopted from here nor be proven dead. */
export function keeperOutOfSight(directory: string): ProcessIdentity | undefined {
  const keeper = keeperWithoutResult(directory);
  return keeper && livenessOf(keeper, "family") === "unknown" ? keeper : undefined;
}
