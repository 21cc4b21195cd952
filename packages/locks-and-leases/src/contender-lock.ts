import { hasCode, installed } from "@dogged/errors";
import { onClockJump, systemClock, unlessMissing } from "@dogged/system";
import { exists, pathOf } from "./baton.js";
import { type Baton, newToken } from "./names.js";
import type { Terms } from "./terms.js";
import type { KeyFolder } from "./types.js";

/** A proper-lockfile lock. It lets one contender at a time try for a baton, then times the winner's heartbeats. */
export interface ContenderLock {
  /** It keeps no process alive. A beat that fails is tried again: at worst the lease expires, and the fence still holds. */
  startHeartbeat(beat: () => Promise<void>): void;
  /** Stops the heartbeat. The lock's file is swept by whoever takes the baton. */
  leave(): Promise<void>;
}

type Callback = (error: unknown, value?: unknown) => void;

// Real pauses, whatever the clock: they give another process the time for a few system calls.
const PATIENCE_MS = [1, 1, 2, 4, 8];
// proper-lockfile's timer runs on real time, and no faster than this.
const FASTEST_TIMER_MS = 1000;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

let library: Promise<typeof import("./lockfile.js")> | undefined;

async function lockAt(folder: KeyFolder, path: string, terms: Terms): Promise<ContenderLock> {
  library ??= installed(import("./lockfile.js"));
  const { lock } = await library;
  const { clock } = folder;
  let beatOnTimer: (() => Promise<void>) | undefined;
  let sleep: AbortController | undefined;
  let stopListening: (() => void) | undefined;
  let left = false;
  let compromised = false;
  let mtime = new Date();

  async function beatByClock(beat: () => Promise<void>): Promise<void> {
    sleep = new AbortController();
    const options = { signal: sleep.signal, keepAlive: false };
    while (!left) await Promise.allSettled([clock.sleep(terms.heartbeatMs, options).then(beat)]);
  }

  async function touch(time: Date): Promise<void> {
    await beatOnTimer?.();
    mtime = time;
  }

  const create = async (): Promise<void> => (await folder.disk.open(path, "create")).close();
  const answer = (work: Promise<void>, done: Callback): void => void work.then(() => done(null), done);
  // proper-lockfile works through the injected disk. It never breaks or removes a lock: it cannot tell whose it is.
  const fs = {
    mkdir: (_: string, done: Callback): void => answer(create(), done),
    stat: (_: string, done: Callback): void => done(null, { mtime }),
    utimes: (_: string, __: Date, time: Date, done: Callback): void => answer(touch(time), done),
    rmdir: (_: string, done: Callback): void => done(null),
    rmdirSync: (): undefined => undefined,
  };
  const unlock = await lock(`${path}.${newToken()}`, {
    fs,
    realpath: false,
    stale: Number.POSITIVE_INFINITY,
    update: Math.min(terms.heartbeatMs, LONGEST_TIMER_MS),
    onCompromised(): void {
      // The lock has given up its timer. That says nothing about who holds the baton.
      compromised = true;
      if (beatOnTimer) void beatByClock(beatOnTimer);
    },
  });
  return {
    startHeartbeat(beat): void {
      // After a jump the last beat looks old, and the holder would be taken for silent.
      if (clock === systemClock) stopListening = onClockJump(() => void Promise.allSettled([beat()]));
      if (clock === systemClock && terms.heartbeatMs >= FASTEST_TIMER_MS) beatOnTimer = beat;
      else void beatByClock(beat);
    },
    async leave(): Promise<void> {
      if (left) return;
      left = true;
      sleep?.abort();
      stopListening?.();
      if (!compromised) await unlock();
    },
  };
}

/**
 * Takes the lock of a baton, or gives `undefined` once the baton has moved on. A contender that was killed or
 * suspended with the lock holds nobody up for long: the lock only saves wasted writes, and the swap decides.
 */
export async function lockBaton(folder: KeyFolder, baton: Baton, terms: Terms): Promise<ContenderLock | undefined> {
  const path = `${pathOf(folder, baton)}/${baton.name}.gate`;
  try {
    return await unlessMissing(lockAt(folder, path, terms));
  } catch (error) {
    if (!hasCode(error, "ELOCKED")) throw error;
  }
  for (const pause of PATIENCE_MS) {
    await systemClock.sleep(pause);
    if (!(await exists(folder, baton))) return undefined;
  }
  return unlessMissing(lockAt(folder, `${path}-${newToken()}`, terms));
}
