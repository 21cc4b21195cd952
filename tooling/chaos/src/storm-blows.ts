import { appendFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { hasCode } from "@dogged/errors";
import { keepersOf } from "./processes.js";
import type { Place, Started } from "./storm-place.js";

/** Strikes a runner that is at work. It is over when the promise resolves, though the runner may not be. */
export type Blow = (runner: Started, place: Place) => Promise<void>;

export const kill: Blow = async ({ child }) => void child.kill("SIGKILL");

export const suspend: Blow = async ({ child }) => {
  child.kill("SIGSTOP");
  await setTimeout(200);
  child.kill("SIGCONT");
};

export const killWithKeeper: Blow = async ({ child }) => {
  // Stopped first, so that its keeper stays its child, and that pid stays the keeper's.
  if (!child.kill("SIGSTOP") || child.pid === undefined) return;
  for (const keeper of keepersOf(child.pid)) process.kill(keeper, "SIGKILL");
  child.kill("SIGKILL");
};

export const interrupt: Blow = async ({ child }) => void child.kill("SIGINT");

export const pause: Blow = async (_runner, place) => void (await place.start(["pause", "r"]).ended);

/** Fills the small file system at `mount` until the runner has stopped, or for two seconds. */
export function fillDisk(mount: string): Blow {
  return async ({ ended }) => {
    const ballast = join(mount, "ballast");
    try {
      for (;;) appendFileSync(ballast, Buffer.alloc(1 << 22));
    } catch (error) {
      if (!hasCode(error, "ENOSPC")) throw error;
    }
    await Promise.race([ended, setTimeout(2000)]);
    rmSync(ballast);
  };
}
