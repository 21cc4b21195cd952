import { hasCode } from "@dogged/errors";
import { systemClock, unlessMissing } from "@dogged/system";
import { exists, pathOf } from "./baton.js";
import { type Baton, newToken } from "./names.js";
import type { Terms } from "./terms.js";
import type { Site } from "./types.js";

/** What a gate's timer drives. Neither function may throw, though `beat` may reject. */
export interface Pulse {
  beat(): Promise<void>;
  /** The gate has given up its timer. That says nothing about who holds the baton. */
  onCompromised(): void;
}

/** A proper-lockfile lock. It lets one contender at a time try for a baton, then times the winner's heartbeats. */
export interface Gate {
  drive(pulse: Pulse): void;
  /** Stops the timer. The gate's file is swept by whoever takes the baton. */
  leave(): Promise<void>;
}

type Callback = (error: unknown, value?: unknown) => void;

// Real pauses, whatever the clock: they give another process the time for a few system calls.
const PATIENCE_MS = [1, 1, 2, 4, 8];
const LONGEST_TIMER_MS = 2 ** 31 - 1;

let library: Promise<typeof import("./lockfile.js")> | undefined;

async function lockAt(site: Site, path: string, terms: Terms): Promise<Gate> {
  library ??= import("./lockfile.js");
  const { lock } = await library;
  let pulse: Pulse | undefined;
  let compromised = false;
  let mtime = new Date();
  const answer = (work: Promise<unknown>, done: Callback): void => void work.then(() => done(null), done);
  // proper-lockfile works through the injected disk. It never breaks or removes a lock: it cannot tell whose it is.
  const fs = {
    mkdir: (_: string, done: Callback): void =>
      answer(
        site.disk.open(path, "create").then((file) => file.close()),
        done,
      ),
    stat: (_: string, done: Callback): void => done(null, { mtime }),
    utimes(_: string, __: Date, time: Date, done: Callback): void {
      const beat = pulse?.beat() ?? Promise.resolve();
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
      pulse?.onCompromised();
    },
  });
  return {
    drive(driven: Pulse): void {
      pulse = driven;
    },
    async leave(): Promise<void> {
      if (!compromised) await unlock();
    },
  };
}

/**
 * Enters the gate of a baton, or gives `undefined` once the baton has moved on. A contender that was killed or
 * suspended in the gate holds nobody up for long: the gate only saves wasted writes, and the swap decides.
 */
export async function enterGate(site: Site, baton: Baton, terms: Terms): Promise<Gate | undefined> {
  const path = `${pathOf(site, baton)}/${baton.name}.gate`;
  try {
    return await unlessMissing(lockAt(site, path, terms));
  } catch (error) {
    if (!hasCode(error, "ELOCKED")) throw error;
  }
  for (const pause of PATIENCE_MS) {
    await systemClock.sleep(pause);
    if (!(await exists(site, baton))) return undefined;
  }
  return unlessMissing(lockAt(site, `${path}-${newToken()}`, terms));
}
