import { join, resolve } from "node:path";
import { systemClock, systemDisk, unlessMissing, workTime } from "@dogged/system";
import { acquire, tryAcquire } from "./acquire.js";
import { directoryNameOf, isDirectoryName } from "./names.js";
import { readBaton } from "./read.js";
import { checkText, termsOf, waitOf } from "./terms.js";
import type { Holder, KeyFolder, Lease, Leases, LeasesOptions } from "./types.js";

export function keyFolderOf(directory: string, key: string, options: LeasesOptions): KeyFolder {
  checkText("key", key);
  const { clock = systemClock, disk = systemDisk } = options;
  return { key, path: join(directory, directoryNameOf(key)), clock, disk };
}

export function absolute(name: string, path: string): string {
  checkText(name, path);
  return resolve(path);
}

/** The leases kept in `directory`, which is made when the first one is acquired. */
export function openLeases(directory: string, edges: LeasesOptions = {}): Leases {
  const root = absolute("directory", directory);
  return {
    tryAcquire: async (key, options = {}) => tryAcquire(keyFolderOf(root, key, edges), termsOf(options)),
    async acquire(key, options = {}): Promise<Lease> {
      const folder = keyFolderOf(root, key, edges);
      const wait = { waitMs: waitOf(options), since: workTime(folder.clock), signal: options.signal };
      return acquire(folder, termsOf(options), wait);
    },
    inspect: async (key) => (await readBaton(keyFolderOf(root, key, edges)))?.holder,
  };
}

/** The holder of each key in `directory` that has one, whatever its state. Throws `lease-corrupt`. */
export async function holdersIn(directory: string, options: LeasesOptions = {}): Promise<Holder[]> {
  const { clock = systemClock, disk = systemDisk } = options;
  const holders: Holder[] = [];
  for (const name of ((await unlessMissing(disk.list(directory))) ?? []).filter(isDirectoryName)) {
    const holder = (await readBaton({ key: name, path: join(directory, name), clock, disk }))?.holder;
    if (holder) holders.push(holder);
  }
  return holders;
}
