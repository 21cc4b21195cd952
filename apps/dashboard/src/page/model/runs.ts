import type { RunSummary, RunsChange, UnreadableRun } from "@dogged/sdk";
import { isActive, isFinal } from "./status.js";

export interface Runs {
  /** Absent until the first change has come. */
  readonly root?: string | undefined;
  readonly byId: ReadonlyMap<string, RunSummary | UnreadableRun>;
}

export const NO_RUNS: Runs = { byId: new Map() };

export function foldRuns(runs: Runs, changes: readonly RunsChange[]): Runs {
  const byId = new Map(runs.byId);
  let { root } = runs;
  for (const change of changes) {
    // A new connection lists every run, and not those that were removed meanwhile.
    if (change.root !== undefined) byId.clear();
    root = change.root ?? root;
    for (const run of change.changed) byId.set(run.id, run);
    for (const id of change.removed) byId.delete(id);
  }
  return { root, byId };
}

export interface RunGroups {
  readonly needy: RunSummary[];
  readonly active: RunSummary[];
  readonly ended: RunSummary[];
  readonly unreadable: UnreadableRun[];
}

/** The runs that hold every word of `search`, the latest first. One that was rerun needs nobody. */
export function groupRuns({ byId }: Runs, search: string): RunGroups {
  const groups: RunGroups = { needy: [], active: [], ended: [], unreadable: [] };
  const rerun = new Set([...byId.values()].map((run) => ("status" in run ? run.rerunOf : undefined)));
  const wanted = search.toLowerCase().split(/\s+/);
  const matches = (text: string): boolean => wanted.every((word) => text.toLowerCase().includes(word));
  for (const run of byId.values()) {
    if (!("status" in run)) {
      if (matches(`${run.id} unreadable`)) groups.unreadable.push(run);
    } else if (matches(`${run.id} ${run.kind} ${run.status} ${run.title}`)) {
      const isOver = isFinal(run.status) || run.status === "failed" || run.imported || rerun.has(run.id);
      groups[isOver ? "ended" : isActive(run.status) && run.asks === undefined ? "active" : "needy"].push(run);
    }
  }
  const latest = (a: string, b: string): number => (a < b ? 1 : a > b ? -1 : 0);
  const isPaused = ({ status }: RunSummary): number => Number(status === "paused");
  groups.needy.sort((a, b) => isPaused(a) - isPaused(b) || latest(a.updatedAt, b.updatedAt));
  // By their start, so that rows do not change places with every event.
  groups.active.sort((a, b) => latest(a.createdAt, b.createdAt));
  groups.ended.sort((a, b) => latest(a.updatedAt, b.updatedAt));
  return groups;
}
