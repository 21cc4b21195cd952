import { hasCode } from "@dogged/errors";
import { writeDurably } from "@dogged/system";
import { exists, pass, pathOf, stamp, swap } from "./baton.js";
import { crossDevice, leaseBound, leaseLost } from "./errors.js";
import type { Gate } from "./gate.js";
import { startHeartbeat } from "./heartbeat.js";
import { keyedMutex } from "./mutex.js";
import { type Baton, boundBaton, freeBaton } from "./names.js";
import type { LeaseRecord } from "./read.js";
import { checkText, type Terms } from "./terms.js";
import type { Lease, Site } from "./types.js";

/** A baton that was just won, with what it took. */
export interface Tenure {
  readonly baton: Baton;
  readonly token: string;
  readonly record: LeaseRecord;
  readonly gate: Gate;
}

// Calls on one lease take turns, because `bind` and `release` rename the baton that the others work in.
const turns = keyedMutex();

export function holdLease(site: Site, terms: Terms, tenure: Tenure): Lease {
  const { token, gate } = tenure;
  const { epoch } = tenure.baton;
  const loss = new AbortController();
  let { baton, record } = tenure;
  let over = false;
  let releasing = false;

  const inTurn = <T>(work: () => Promise<T>): Promise<T> => turns.run(token, work);

  async function confirm(): Promise<boolean> {
    if (over) return false;
    if (await exists(site, baton)) return true;
    over = true;
    await stopHeartbeat();
    loss.abort(leaseLost(site, epoch));
    return false;
  }

  async function beat(): Promise<void> {
    if (await confirm()) await stamp(site, baton);
  }

  async function isHeld(): Promise<boolean> {
    // A miss may be our own rename under way, so it is confirmed in turn.
    return !over && ((await exists(site, baton)) || inTurn(confirm));
  }

  async function commit(target: string, data: string | Uint8Array): Promise<void> {
    if (over) throw leaseLost(site, epoch);
    try {
      await writeDurably(target, data, { ...site, stagingDirectory: pathOf(site, baton) });
    } catch (error) {
      if (hasCode(error, "ENOENT") && !(await confirm())) throw leaseLost(site, epoch);
      throw hasCode(error, "EXDEV") ? crossDevice(site, target, error) : error;
    }
  }

  // Binding renames the baton, so a takeover that judged the unbound holder fails, and has to judge again.
  async function bind(identity: string): Promise<void> {
    checkText("identity", identity);
    if (!(await confirm())) throw leaseLost(site, epoch);
    if (record.identity === undefined) {
      const next = { baton: boundBaton(baton), record: { ...record, identity } };
      let passed = false;
      try {
        passed = await pass(site, baton, next.baton, next.record, terms.durable);
      } finally {
        // A rename can take effect and still report a failure.
        if (passed || (await exists(site, next.baton))) ({ baton, record } = next);
      }
      if (!passed && !(await confirm())) throw leaseLost(site, epoch);
    } else if (record.identity !== identity) throw leaseBound(site, record.identity);
    if (terms.durable) await site.disk.syncDirectory(site.path);
  }

  async function release(): Promise<void> {
    // A release that failed may have moved the baton all the same, which is no loss, and may still need its sync.
    const repeated = releasing;
    if (over && !repeated) return;
    releasing = true;
    // First, so that a lease whose release fails still expires.
    await stopHeartbeat();
    if ((await swap(site, baton, freeBaton(epoch))) || repeated) {
      over = true;
      if (terms.durable) await site.disk.syncDirectory(site.path);
    } else await confirm();
    releasing = false;
  }

  const stopHeartbeat = startHeartbeat(gate, site.clock, terms.heartbeatMs, () => inTurn(beat));

  return {
    key: site.key,
    epoch,
    token,
    get identity(): string | undefined {
      return record.identity;
    },
    signal: loss.signal,
    isHeld,
    async assertHeld(): Promise<void> {
      if (!(await isHeld())) throw leaseLost(site, epoch);
    },
    commit: (target, data) => inTurn(() => commit(target, data)),
    bind: (identity) => inTurn(() => bind(identity)),
    release: () => inTurn(release),
  };
}
