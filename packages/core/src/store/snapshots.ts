import { readLog } from "@dogged/event-log";
import { openSnapshots, type SnapshotRules, type Snapshots, snapshotRulesSchema } from "@dogged/workspace";
import { journalEventSchema, runEventSchema } from "../contracts/events.js";
import type { Host } from "../contracts/host.js";
import type { Project } from "../contracts/project.js";
import { writeLogger } from "../guard/activity.js";
import { readRun } from "./checkpoint.js";
import { relocationOf } from "./former-places.js";
import { assertNotImported } from "./imported.js";
import { projectPaths, runPaths } from "./paths.js";
import { openPayloads } from "./payloads.js";
import { unknownRun } from "./run-ids.js";

/** Snapshots in the project's store, whose restores and merges are on record as Dogged's own. `since` is for a repair. */
export function openRunSnapshots(project: Project, root: string, rules: SnapshotRules, since?: number): Snapshots {
  const { snapshots: store, activity } = projectPaths(project);
  const snapshots: Snapshots = openSnapshots({
    ...{ root, store, rules },
    onWrite: (write) => writeLogger(activity, snapshots.root, since)(write),
  });
  return snapshots;
}

/** Each worktree's stat cache is kept only while it is among the latest. */
const MOST_ROOTS = 32;

/** Returns a function that gives the snapshots of a root under `rules`, also covering the patterns of `include`. */
export function snapshotsCache(
  project: Project,
  rules: SnapshotRules,
): (root: string, include: readonly string[]) => Snapshots {
  const opened = new Map<string, Snapshots>();
  return (root, include) => {
    const more = include.filter((pattern) => !rules.include.includes(pattern));
    const key = [root, ...more].join("\0");
    const snapshots =
      opened.get(key) ?? openRunSnapshots(project, root, { ...rules, include: [...more, ...rules.include] });
    opened.delete(key);
    opened.set(key, snapshots);
    const [oldest] = opened.keys();
    if (oldest && opened.size > MOST_ROOTS) opened.delete(oldest);
    return snapshots;
  };
}

/** A run's snapshots, under the rules frozen at its start, for a process that does not own it. */
export async function readSnapshots(host: Host, id: string): Promise<Snapshots> {
  const paths = runPaths(host.project, id);
  for await (const { event } of readLog(paths.journal, { schema: journalEventSchema })) {
    const created = runEventSchema.parse(relocationOf(paths)(event));
    if (created.type !== "run.created") break;
    assertNotImported(created);
    const rules = snapshotRulesSchema.parse(await openPayloads(paths).load(created.rules));
    const { root } = created.isolation ? (await readRun(host, id)).state : created;
    return openRunSnapshots(host.project, root, rules);
  }
  throw unknownRun(id, host.project);
}
