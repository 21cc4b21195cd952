import { livenessOf } from "@dogged/system";
import { readLedger } from "./ledger.js";
import { orphansOf } from "./orphans.js";
import type { ProcessState } from "./types.js";

/** Tells what became of the process in a directory, and changes nothing. A keeper on another host counts as running. */
export async function inspectProcess(directory: string): Promise<ProcessState> {
  let ledger = readLedger(directory);
  if (ledger?.header && !ledger.result) {
    if (livenessOf(ledger.header.keeper) !== "dead") return { state: "running" };
    // The keeper may have written more before it died.
    ledger = readLedger(directory, ledger);
  }
  if (!ledger) return { state: "absent" };
  const followingUp = ledger.awaitsFollowUp && ledger.header && livenessOf(ledger.header.keeper) === "alive";
  if (ledger.result) return { state: "finished", result: ledger.result, ...(followingUp && { followingUp }) };
  return { state: orphansOf(directory, ledger).look().length > 0 ? "running" : "dead" };
}
