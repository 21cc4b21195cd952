import type { ErrorData } from "@dogged/errors";
import type { RunSummary, UnreadableRun } from "@dogged/sdk";
import type { ListChange } from "../../server/all-runs.js";
import type { ListedProject } from "../../server/projects.js";
import { isActive, isFinal } from "./status.js";

/** `project` is a key, in a dashboard of all projects. */
export type InProject<Run> = Run & { readonly project?: string | undefined };

export interface ProjectState extends ListedProject {
  /** As much of the end of its path as tells it from the others. */
  readonly name: string;
  readonly isLoaded?: boolean | undefined;
  readonly error?: ErrorData | undefined;
}

export interface Runs {
  /** The folder of a dashboard's only project. It and `projects` are absent until the first change has come. */
  readonly root?: string | undefined;
  readonly projects?: ReadonlyMap<string, ProjectState> | undefined;
  readonly byId: ReadonlyMap<string, InProject<RunSummary | UnreadableRun>>;
}

export const NO_RUNS: Runs = { byId: new Map() };

/** Runs of two projects may have the same id. */
export const runKey = (project: string | undefined, id: string): string => (project ? `${project} ${id}` : id);

function shortName(root: string, all: readonly ListedProject[]): string {
  const parts = root.split("/");
  const endings = parts.map((_, index) => parts.slice(-1 - index).join("/"));
  return endings.find((end) => all.every((other) => other.root === root || !other.root.endsWith(`/${end}`))) ?? root;
}

export function foldRuns(runs: Runs, changes: readonly ListChange[]): Runs {
  const byId = new Map(runs.byId);
  let { root } = runs;
  let projects = runs.projects && new Map(runs.projects);
  const forget = (isGone: (project: string | undefined) => boolean): void => {
    for (const [key, run] of byId) if (isGone(run.project)) byId.delete(key);
  };
  for (const { project, error, projects: listed, ...change } of changes) {
    if (listed) {
      const stateOf = (each: ListedProject): ProjectState => ({
        ...projects?.get(each.key),
        ...each,
        name: shortName(each.root, listed),
      });
      projects = new Map(listed.map((each) => [each.key, stateOf(each)]));
      forget((key = "") => !projects?.has(key));
    }
    // A new connection lists every run, and not those that were removed meanwhile.
    if (change.root !== undefined || error) {
      forget((key) => key === project);
      const known = projects?.get(project ?? "");
      if (known) projects?.set(known.key, { ...known, isLoaded: true, error });
      else root = change.root;
    }
    for (const run of change.changed) byId.set(runKey(project, run.id), { ...run, project });
    for (const id of change.removed) byId.delete(runKey(project, id));
  }
  return { root, projects, byId };
}

export interface RunGroups {
  readonly needy: InProject<RunSummary>[];
  readonly active: InProject<RunSummary>[];
  readonly ended: InProject<RunSummary>[];
  readonly unreadable: InProject<UnreadableRun>[];
}

/** The runs that hold every word of `search`, the latest first. One that was rerun needs nobody, and has passed its work on. */
export function groupRuns({ byId, projects }: Runs, search: string, project?: string): RunGroups {
  const groups: RunGroups = { needy: [], active: [], ended: [], unreadable: [] };
  const all = [...byId.values()].filter((run) => !project || run.project === project);
  const rerun = new Set(all.flatMap((run) => ("status" in run && run.rerunOf ? runKey(run.project, run.rerunOf) : [])));
  const wanted = search.toLowerCase().split(/\s+/);
  for (const run of all) {
    const about = "status" in run ? `${run.kind} ${run.status} ${run.title}` : "unreadable";
    const text = `${projects?.get(run.project ?? "")?.name ?? ""} ${run.id} ${about}`.toLowerCase();
    if (!wanted.every((word) => text.includes(word))) continue;
    if ("status" in run) {
      const isRerun = rerun.has(runKey(run.project, run.id));
      const isOver = isFinal(run.status) || run.status === "failed" || run.imported || isRerun;
      const shown = isRerun ? { ...run, outstanding: { ...run.outstanding, work: undefined } } : run;
      groups[isOver ? "ended" : isActive(run.status) && run.asks === undefined ? "active" : "needy"].push(shown);
    } else {
      groups.unreadable.push(run);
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
