import { lstatSync } from "node:fs";
import { join } from "node:path";
import { hasCode } from "@dogged/errors";
import { pathSet } from "@dogged/path-set";
import { type Change, changeSchema, type Snapshots } from "@dogged/workspace";
import { z } from "zod";
import type { Attempt } from "../step/step-type.js";

/** What a task has changed over all its attempts so far. */
export const footprintSchema = z.object({
  before: z.string(),
  after: z.string(),
  changes: z.array(changeSchema),
  outside: z.array(z.string()),
});
export type Footprint = z.infer<typeof footprintSchema>;

/** How an attempt is to record its changes. */
export const trackingSchema = z.object({
  writes: z.array(z.string()).optional(),
  earlier: footprintSchema.optional(),
  /** In a worktree, whatever differs from the start is the task's. */
  isolated: z.boolean(),
});
export type Tracking = z.infer<typeof trackingSchema>;

/** When a file was last touched; `undefined` if there is none. */
export function touchedAt(root: string, path: string): number | undefined {
  try {
    return lstatSync(join(root, path)).ctimeMs;
  } catch (error) {
    if (hasCode(error, "ENOENT", "ENOTDIR", "EACCES")) return undefined;
    throw error;
  }
}

const treeOf = async (snapshots: Snapshots): Promise<string> => (await snapshots.take()).tree;

/** Call it just before the process starts. */
export async function noteBefore(attempt: Attempt, cwd: string): Promise<void> {
  await attempt.once("before", z.string(), () => treeOf(attempt.snapshots(cwd)), { withNextCall: true });
}

/** The footprint once this attempt's processes have ended. `changed`: this attempt added to it. */
export async function measure(
  attempt: Attempt,
  cwd: string,
  { writes, earlier, isolated }: Tracking,
  endedAt: number,
): Promise<{ footprint: Footprint | undefined; changed: boolean }> {
  const start = await attempt.recall("before", z.string());
  if (start === undefined) return { footprint: earlier, changed: false };
  const snapshots = attempt.snapshots(cwd);
  const after = await treeOf(snapshots);
  const allowed = writes && pathSet(writes);
  const isOutside = ({ path }: Change): boolean => allowed?.has(path) === false;
  // A result may be collected long after the work ended, and a person's edit since then must not fail it.
  const isLate = (change: Change): boolean =>
    attempt.resumed && isOutside(change) && (touchedAt(cwd, change.path) ?? 0) > endedAt + 1;
  const own = (await snapshots.diff(start, after)).filter((change) => !isLate(change));
  const paths = new Set([...(earlier?.changes ?? []), ...own].map(({ path }) => path));
  const net = earlier ? await snapshots.diff(earlier.before, after) : own;
  const changes = net.filter(({ path }) => isolated || paths.has(path));
  const outside = changes.filter(isOutside).map(({ path }) => path);
  return { footprint: { before: earlier?.before ?? start, after, changes, outside }, changed: own.length > 0 };
}
