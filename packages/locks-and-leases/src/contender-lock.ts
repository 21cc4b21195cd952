import { hasCode, installed } from "@dogged/errors";
import { systemClock, unlessMissing } from "@dogged/system";
import { exists, pathOf } from "./baton.js";
import { type Baton, newToken } from "./names.js";
import type { Terms } from "./terms.js";
import type { KeyFolder } from "./types.js";

/** What a lock's timer drives. Neither function may throw, though `beat` may reject. */
export interface Heartbeat {
  beat(): Promise<void>;
  /** The lock has given up its timer. That says nothing about who holds the baton. */
  onCompromised(): void;
}

/** A proper-lockfile lock. It lets one contender at a time try for a baton, then times the winner's heartbeats. */
export interface ContenderLock {
  drive(heartbeat: Heartbeat): void;
  /** Stops the timer. The lock's file is swept by whoever takes the baton. */
  leave(): Promise<void>;
}

type Callback = (error: unknown, value?: unknown) => void;

// Real pauses, whatever the clock: they give another process the time for a few system calls.
const PATIENCE_MS = [1, 1, 2, 4, 8];
const LONGEST_TIMER_MS = 2 ** 31 - 1;

let library: Promise<typeof import("./lockfile.js")> | undefined;

async function lockAt(folder: KeyFolder, path: string, terms: Terms): Promise<ContenderLock> {
  library ??= installed(import("./lockfile.js"));
  const { lock } = await library;
  let heartbeat: Heartbeat | undefined;
  let compromised = false;
  let mtime = new Date();
  const answer = (work: Promise<unknown>, done: Callback): void => void work.then(() => done(null), done);
  // proper-lockfile works through the injected disk. It never breaks or removes a lock: it cannot tell whose it is.
  const fs = {
    mkdir: (_: string, done: Callback): void =>
      answer(
        folder.disk.open(path, "create").then((file) => file.close()),
        done,
      ),
    stat: (_: string, done: Callback): void => done(null, { mtime }),
    utimes(_: string, __: Date, time: Date, done: Callback): void {
      const beat = heartbeat?.beat() ?? Promise.resolve();
      answer(
        beat.then(() => {
          mtime = time;
        }),
        done,
      );
    },
    rmdir: (_: string, done: Callback): void => done(null),
    rmdirSync: (): undefined => undefined,
  };
  const unlock = await lock(`${path}.${newToken()}`, {
    fs,
    realpath: false,
    stale: Number.POSITIVE_INFINITY,
    update: Math.min(terms.heartbeatMs, LONGEST_TIMER_MS),
    onCompromised(): void {
      compromised = true;
      heartbeat?.onCompromised();
    },
  });
  return {
    drive(driven: Heartbeat): void {
      heartbeat = driven;
    },
    async leave(): Promise<void> {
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
