import type { Snapshots } from "./snapshots.js";

/** The paths in which two snapshots differ. */
export async function pathsBetween(snapshots: Snapshots, from: string, to: string): Promise<string[]> {
  return from === to ? [] : (await snapshots.diff(from, to)).map(({ path }) => path);
}
