import { hasCode } from "@dogged/errors";
import { writeDurably } from "@dogged/system";
import { exists, pass, pathOf, stamp, swap } from "./baton.js";
import type { ContenderLock } from "./contender-lock.js";
import { crossDevice, leaseBound, leaseLost } from "./errors.js";
import { keyedMutex } from "./mutex.js";
import { type Baton, boundBaton, freeBaton } from "./names.js";
import type { LeaseRecord } from "./read.js";
import { checkText, type Terms } from "./terms.js";
import type { KeyFolder, Lease } from "./types.js";

/** A baton that was just won, with what it took. */
export interface WonBaton {
  readonly baton: Baton;
  readonly token: string;
  readonly record: LeaseRecord;
  readonly lock: ContenderLock;
}

// Calls on one lease take turns, because `bind` and `release` rename the baton that the others work in.
const turns = keyedMutex();

export function holdLease(folder: KeyFolder, terms: Terms, won: WonBaton): Lease {
  const { token, lock } = won;
  const { epoch } = won.baton;
  const loss = new AbortController();
  let { baton, record } = won;
  let over = false;
  let releasing = false;

  const inTurn = <T>(work: () => Promise<T>): Promise<T> => turns.run(token, work);

  async function confirm(): Promise<boolean> {
    if (over) return false;
    if (await exists(folder, baton)) return true;
    over = true;
    await lock.leave();
    loss.abort(leaseLost(folder, epoch));
    return false;
  }

  async function beat(): Promise<void> {
    if (await confirm()) await stamp(folder, baton);
  }

  async function isHeld(): Promise<boolean> {
    // A miss may be our own rename under way, so it is confirmed in turn.
    return !over && ((await exists(folder, baton)) || inTurn(confirm));
  }

  async function commit(target: string, data: string | Uint8Array): Promise<void> {
    if (over) throw leaseLost(folder, epoch);
    try {
      await writeDurably(target, data, { ...folder, stagingDirectory: pathOf(folder, baton) });
    } catch (error) {
      if (hasCode(error, "ENOENT") && !(await confirm())) throw leaseLost(folder, epoch);
      throw hasCode(error, "EXDEV") ? crossDevice(folder, target, error) : error;
    }
  }

  // Binding renames the baton, so a takeover that judged the unbound holder fails, and has to judge again.
  async function bind(identity: string): Promise<void> {
    checkText("identity", identity);
    if (!(await confirm())) throw leaseLost(folder, epoch);
    if (record.identity === undefined) {
      const next = { baton: boundBaton(baton), record: { ...record, identity } };
      let passed = false;
      try {
        passed = await pass(folder, baton, next.baton, next.record, terms.durable);
      } finally {
        // A rename can take effect and still report a failure.
        if (passed || (await exists(folder, next.baton))) ({ baton, record } = next);
      }
      if (!passed && !(await confirm())) throw leaseLost(folder, epoch);
    } else if (record.identity !== identity) throw leaseBound(folder, record.identity);
    if (terms.durable) await folder.disk.syncDirectory(folder.path);
  }

  async function release(): Promise<void> {
    // A release that failed may have moved the baton all the same, which is no loss, and may still need its sync.
    const repeated = releasing;
    if (over && !repeated) return;
    releasing = true;
    // First, so that a lease whose release fails still expires.
    await lock.leave();
    if ((await swap(folder, baton, freeBaton(epoch))) || repeated) {
      over = true;
      if (terms.durable) await folder.disk.syncDirectory(folder.path);
    } else await confirm();
    releasing = false;
  }

  lock.startHeartbeat(() => inTurn(beat));

  return {
    key: folder.key,
    epoch,
    token,
    get identity(): string | undefined {
      return record.identity;
    },
    signal: loss.signal,
    isHeld,
    async assertHeld(): Promise<void> {
      if (!(await isHeld())) throw leaseLost(folder, epoch);
    },
    commit: (target, data) => inTurn(() => commit(target, data)),
    bind: (identity) => inTurn(() => bind(identity)),
    release: () => inTurn(release),
  };
}
