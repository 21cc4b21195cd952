import { createHash, randomUUID } from "node:crypto";
import { currentProcess } from "@dogged/system";

/**
 * The one directory whose name says who holds a key: `<epoch>.<token>` or `<epoch>.free`, then any marks.
 * No name is ever used twice, so renaming it is a compare-and-swap.
 */
export interface Baton {
  readonly name: string;
  readonly epoch: number;
  /** `undefined` while the lease is free. */
  readonly token: string | undefined;
}

const BATON = /^(0|[1-9]\d{0,14})\.(?:free$|([0-9a-f]{32})(?:\.[a-z0-9-]+)*$)/;
const ABANDONED = ".abandoned";
const UNSYNCED = ".boot-";

const digest = (text: string): string => createHash("sha256").update(text).digest("hex");
let bootMark: string | undefined;

function thisBoot(): string {
  bootMark ??= UNSYNCED + digest(currentProcess().boot).slice(0, 12);
  return bootMark;
}

/** JSON keeps lone surrogates apart, which UTF-8 would merge. */
export const directoryNameOf = (key: string): string => digest(JSON.stringify(key)).slice(0, 32);

export const isDirectoryName = (name: string): boolean => /^[0-9a-f]{32}$/.test(name);

/** Added to the name of a key's directory, it is where the baton lies while that directory is being removed. */
export const REMOVED = ".removed";

export const newToken = (): string => randomUUID().replaceAll("-", "");

export function parseBaton(name: string): Baton | undefined {
  const match = BATON.exec(name);
  return match ? { name, epoch: Number(match[1]), token: match[2] } : undefined;
}

export const freeBaton = (epoch: number): Baton => ({ name: `${epoch}.free`, epoch, token: undefined });

export function heldBaton(epoch: number, token: string, durable: boolean): Baton {
  return { name: `${epoch}.${token}${durable ? "" : thisBoot()}`, epoch, token };
}

export const boundBaton = (baton: Baton): Baton => ({
  ...baton,
  name: `${baton.name}.bound-${newToken().slice(0, 8)}`,
});

/** Given up by an acquire that failed half way. It reads as a dead holder, so that its binding lives on. */
export const abandonedBaton = (baton: Baton): Baton => ({ ...baton, name: baton.name + ABANDONED });

export const isAbandoned = (baton: Baton): boolean => baton.name.endsWith(ABANDONED);

export const isHeldDurably = (baton: Baton): boolean => baton.token !== undefined && !baton.name.includes(UNSYNCED);

/** Whether the baton's record was never synced and the machine has restarted since, so that it may be gone. */
export const mayHaveLostRecord = (baton: Baton): boolean => !isHeldDurably(baton) && !baton.name.includes(thisBoot());

const recordPrefix = (baton: Baton): string => `${baton.name.replace(ABANDONED, "")}@`;

/** A record's name carries the time of the last heartbeat, so a heartbeat is one rename and needs no free space. */
export const recordName = (baton: Baton, beatAt: number): string => recordPrefix(baton) + Math.floor(beatAt);

export function findRecord(baton: Baton, entries: readonly string[]): { name: string; beatAt: number } | undefined {
  const prefix = recordPrefix(baton);
  const name = entries.find((entry) => entry.startsWith(prefix) && /^-?\d+$/.test(entry.slice(prefix.length)));
  return name === undefined ? undefined : { name, beatAt: Number(name.slice(prefix.length)) };
}

/** Whether an entry of a newly taken baton is from the past. Those of a later epoch belong to the next contender. */
export function isLeftover(baton: Baton, entry: string): boolean {
  return !(entry.startsWith(recordPrefix(baton)) || Number.parseInt(entry, 10) > baton.epoch);
}
