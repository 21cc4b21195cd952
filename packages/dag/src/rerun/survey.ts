import { type Host, pathsBetween, type Runtime, readSnapshots } from "@dogged/core";
import type { Drift } from "@dogged/dag-rerun-planner";
import { hasCode } from "@dogged/errors";
import type { Snapshots } from "@dogged/workspace";
import type { DagData } from "../run/state.js";
import type { StoredRun } from "./dag-run.js";
import { afterRollback, editsOf, type TimedEdit } from "./history.js";
import type { Edit } from "./inheritance.js";
import type { PlannedFiles } from "./steps.js";
import { readTimeline, type Timeline } from "./stretches.js";

/** What has happened to the files since a run began. */
export interface Survey {
  /** `null` if a snapshot is missing or unreadable. */
  readonly drift: readonly Drift[] | null;
  readonly history: readonly Edit[];
  readonly files: PlannedFiles | undefined;
}

/** Hand edits that were taken back, to files that no node changed, while no node that succeeded looked at them. */
function withoutTrace(edits: readonly TimedEdit[], net: ReadonlySet<string>, looks: readonly number[]): Set<string> {
  const windows = new Map<string, { from: number; to: number }>();
  const owned = new Set(edits.flatMap(({ nodes, paths }) => (nodes.length > 0 ? paths : [])));
  for (const { paths, at } of edits) {
    for (const path of paths) {
      if (!net.has(path) && !owned.has(path)) windows.set(path, { from: windows.get(path)?.from ?? at, to: at });
    }
  }
  const unseen = [...windows].filter(([, { from, to }]) => !looks.some((at) => at >= from && at < to));
  return new Set(unseen.map(([path]) => path));
}

/** The files whose last change is a deletion by hand. */
async function deletedByHand(edits: readonly TimedEdit[], snapshots: Snapshots, now: string): Promise<Set<string>> {
  const deleted = new Set<string>();
  const lastEdits = new Map(edits.flatMap((edit) => edit.paths.map((path) => [path, edit] as const)));
  for (const edit of new Set(lastEdits.values())) {
    if (edit.nodes.length > 0) continue;
    for (const { path, kind } of await snapshots.diff(edit.before, now)) {
      if (kind === "deleted" && lastEdits.get(path) === edit) deleted.add(path);
    }
  }
  return deleted;
}

function driftIn(edits: TimedEdit[], net: Set<string>, { began, stretches }: Timeline, data: DagData): Drift[] {
  const looks = stretches.filter(({ node }) => data.nodes[node]?.status === "succeeded").map(({ from }) => from);
  const gone = withoutTrace(edits, net, looks);
  return edits.flatMap(({ nodes, paths, at }) => {
    if (nodes.length > 0) return [];
    const seenBy = [...began].filter(([, position]) => position >= at).map(([node]) => node);
    return paths.filter((path) => !gone.has(path)).map((path) => ({ path, seenBy }));
  });
}

async function surveyOrThrow(runtime: Runtime, run: StoredRun): Promise<Survey> {
  const { id, data } = run.state;
  const { rerun } = run.input;
  let snapshots = await readSnapshots(runtime.host, id);
  const timeline = await readTimeline(runtime, run, snapshots);
  const ownStart = data.trees.start ?? timeline.beginning?.start;
  // A rerun that never began stands where its plan did.
  const origin = ownStart ? { tree: ownStart, rulesOf: id } : rerun?.files;
  const spared = timeline.beginning?.spared ?? [];
  const inherited = [
    ...afterRollback(rerun?.history ?? [], timeline.beginning !== undefined),
    ...(ownStart && spared.length > 0 ? [{ nodes: [], paths: spared, before: ownStart }] : []),
  ];
  if (!origin) return { drift: timeline.stretches.length > 0 ? null : [], history: inherited, files: undefined };
  if (origin.rulesOf !== id) snapshots = await readSnapshots(runtime.host, origin.rulesOf);
  const { tree } = await snapshots.take();
  const differ = (from: string, to: string): Promise<string[]> => pathsBetween(snapshots, from, to);
  const edits = await editsOf(timeline.stretches, origin.tree, tree, differ);
  const drift = driftIn(edits, new Set(await differ(origin.tree, tree)), timeline, data);
  const deleted = await deletedByHand(edits, snapshots, tree);
  return {
    drift: drift.map((entry) => (deleted.has(entry.path) ? { ...entry, missing: true } : entry)),
    history: [...inherited, ...edits.map(({ at: _at, ...edit }) => edit)],
    files: { tree, rulesOf: origin.rulesOf },
  };
}

export async function surveyFiles(runtime: Runtime, run: StoredRun): Promise<Survey> {
  try {
    return await surveyOrThrow(runtime, run);
  } catch (error) {
    if (!hasCode(error, "snapshot-missing", "snapshot-damaged", "invalid-tree", "unknown-run")) throw error;
    return { drift: null, history: [], files: undefined };
  }
}

export async function hasTrees(host: Host, id: string, wanted: readonly { readonly tree: string }[]): Promise<boolean> {
  const snapshots = await readSnapshots(host, id);
  return (await Promise.all(wanted.map(({ tree }) => snapshots.has(tree)))).every(Boolean);
}
