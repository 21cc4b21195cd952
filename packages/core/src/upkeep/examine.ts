import { type ErrorData, hasCode, isDoggedError } from "@dogged/errors";
import { isRunEvent, type KindEvent, payloadsOf } from "../contracts/events.js";
import type { Host } from "../contracts/host.js";
import { isCallAlive } from "../executor/index.js";
import { foldJournal } from "../run/fold.js";
import { leasesOf, runKey } from "../run/run-lease.js";
import { runPaths } from "../store/paths.js";
import { openPayloads } from "../store/payloads.js";
import { runIds } from "../store/run-ids.js";

export interface RunHealth {
  readonly id: string;
  /** Why its journal or a blob cannot be read. */
  readonly damage?: ErrorData;
  /** Its runner died before it stopped. */
  readonly interrupted?: boolean;
  /** The pid of an owner that has stopped renewing its lease, and is not provably dead. */
  readonly silentOwner?: number | undefined;
  /** Steps whose processes still run with no owner. */
  readonly orphans?: readonly string[];
}

async function examineRun(host: Host, id: string): Promise<RunHealth> {
  const paths = runPaths(host.project, id);
  const owner = await leasesOf(host).inspect(runKey(id));
  const blobs = new Set<string>();
  const visit = (event: KindEvent): void => {
    for (const [, { blob }] of isRunEvent(event) ? payloadsOf(event) : []) if (blob) blobs.add(blob);
  };
  const { state } = await foldJournal(host, id, undefined, visit);
  for (const blob of blobs) await openPayloads(paths).load({ blob });
  if (owner && owner.state !== "dead")
    return { id, silentOwner: owner.state === "expired" ? owner.owner.pid : undefined };
  const orphans: string[] = [];
  for (const step of Object.values(state.open)) {
    for (const { call } of step.calls) if (await isCallAlive(paths.call(step, call))) orphans.push(step.step);
  }
  return { id, interrupted: !state.outcome, orphans };
}

/** Reads every journal from its start and every blob that it names, and looks at leases and processes. It changes nothing. */
export async function examineRuns(host: Host): Promise<RunHealth[]> {
  const found: RunHealth[] = [];
  for (const id of await runIds(host.project)) {
    try {
      found.push(await examineRun(host, id));
    } catch (error) {
      if (!isDoggedError(error)) throw error;
      if (!hasCode(error, "unknown-run")) found.push({ id, damage: error.toJSON() });
    }
  }
  return found;
}
