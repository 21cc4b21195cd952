import { randomUUID } from "node:crypto";
import {
  type GrowthListener,
  openSnapshots,
  type SnapshotRules,
  type Snapshots,
  type WriteListener,
} from "@dogged/workspace";
import type { Project } from "../contracts/project.js";
import { logActivity } from "./activity.js";
import { projectPaths } from "./paths.js";

/** Snapshots in the project's store, whose restores and merges are on record as Dogged's own. `since` is for a repair. */
export function openRunSnapshots(
  project: Project,
  root: string,
  rules: SnapshotRules,
  { since, onGrowth }: { since?: number; onGrowth?: GrowthListener } = {},
): Snapshots {
  const { snapshots: store, activity } = projectPaths(project);
  const onWrite: WriteListener = (write) => {
    const id = randomUUID();
    logActivity(activity, { type: "write", id, root: snapshots.root, since, ...write });
    return () => logActivity(activity, { type: "end", id });
  };
  const snapshots = openSnapshots({ root, store, rules, onWrite, onGrowth });
  return snapshots;
}

/** Each worktree's stat cache is kept only while it is among the latest. */
const MOST_ROOTS = 32;

/** Returns a function that gives the snapshots of a root under `rules`, also covering the patterns of `include`. */
export function snapshotsCache(
  project: Project,
  rules: SnapshotRules,
  onGrowth: GrowthListener,
): (root: string, include?: readonly string[]) => Snapshots {
  const opened = new Map<string, Snapshots>();
  return (root, include = []) => {
    const more = include.filter((pattern) => !rules.include.includes(pattern));
    const key = [root, ...more].join("\0");
    const snapshots =
      opened.get(key) ??
      openRunSnapshots(project, root, { ...rules, include: [...more, ...rules.include] }, { onGrowth });
    opened.delete(key);
    opened.set(key, snapshots);
    const [oldest] = opened.keys();
    if (oldest && opened.size > MOST_ROOTS) opened.delete(oldest);
    return snapshots;
  };
}
