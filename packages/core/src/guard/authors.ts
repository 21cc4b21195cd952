// Who else may have made the changes that lie between a step's two snapshots.
import { pathSet } from "@dogged/path-set";
import { inspectProcess } from "@dogged/supervisor";
import { livenessOf } from "@dogged/system";
import { type FileSource, pathsBetween, type Snapshots } from "@dogged/workspace";
import { isPacked } from "../executor/packed-calls.js";
import { activityIn, type Work, type Write } from "../store/activity.js";
import { hashOf, type Span, type Spans } from "./spans.js";

export interface Authors {
  /** The files at the opening, with what Dogged itself wrote until the closing. What differs from this is not Dogged's. */
  readonly before: string;
  /** The name of another step that was at work too, and was free to change this path. */
  rivalFor(path: string): string | undefined;
}

export const pathsOf = (files: readonly { readonly path: string }[]): string[] => files.map(({ path }) => path);

/** For `snapshots.edit`: these paths, as `tree` has them. */
export const asIn = (tree: string, paths: readonly string[]): Map<string, FileSource> =>
  new Map(paths.map((path) => [path, { tree }]));

async function withWrites(snapshots: Snapshots, { opening, closing }: Span, writes: readonly Write[]): Promise<string> {
  const sources = new Map<string, { tree: string }>();
  for (const { before, after, since = 0, to } of writes) {
    // A repair by a step that began later may bring back what this one had written by then.
    if (since > opening.position || !(await snapshots.has(after))) continue;
    const differing = new Set(await pathsBetween(snapshots, after, closing.tree));
    for (const path of await pathsBetween(snapshots, before, after))
      if (to !== undefined || !differing.has(path)) sources.set(path, { tree: after });
  }
  return sources.size > 0 ? snapshots.edit(opening.tree, sources) : opening.tree;
}

/** Work with no end on record may have been cut off long ago. */
async function wasAtWork({ to, from, process }: Work, { opening }: Span): Promise<boolean> {
  if (from >= opening.position) return true;
  if (typeof process !== "string") return to !== undefined || livenessOf(process) === "alive";
  const found = await inspectProcess(process);
  if (found.state === "absent") return to !== undefined && isPacked(process);
  if (found.state !== "finished") return found.state === "running";
  return found.result.outcome !== "lost" && (to !== undefined || found.result.endedAt >= opening.at);
}

export type GuardedStep = Pick<Spans, "snapshots" | "policy" | "log" | "directory">;

/** Goes by the activity log from the position `start` on. */
export async function authorsOf(span: Span, step: GuardedStep, start: number): Promise<Authors> {
  const { snapshots, policy, log, directory } = step;
  const { opening, closing } = span;
  const activity = await activityIn(log, snapshots.root, { start, from: opening.position, to: closing.position });
  const writes = activity.filter((entry) => entry.type === "write");
  const protection = policy.protection && hashOf(policy.protection);
  const rivals: { name: string; mayChange(path: string): boolean }[] = [];
  for (const work of (policy.protection ?? policy.writes ?? policy.readOnly) ? activity : []) {
    if (work.type !== "work" || work.attempt === directory || !(await wasAtWork(work, span))) continue;
    const allowed = work.writes && pathSet(work.writes);
    const isHeldAlike = protection !== undefined && work.protection === protection;
    if (!isHeldAlike) rivals.push({ name: work.name, mayChange: (path) => allowed?.has(path) ?? true });
  }
  return {
    before: await withWrites(snapshots, span, writes),
    rivalFor: (path) => rivals.find(({ mayChange }) => mayChange(path))?.name,
  };
}
