import { type ErrorData, hasCode, isDoggedError } from "@dogged/errors";
import { markLog } from "@dogged/event-log";
import { ifPresent } from "@dogged/system";
import type { Host } from "../contracts/host.js";
import type { RunView } from "../contracts/run-view.js";
import { readRun } from "../run/checkpoint.js";
import type { Fold } from "../run/fold.js";
import { runnerPid } from "../run/run-lease.js";
import { viewOf } from "../run/view.js";
import { runPaths } from "../store/paths.js";
import { runIds, topRunId } from "../store/run-ids.js";
import { newestFirst, savedViews, saveView } from "../store/saved-view.js";

export async function inspectRun(host: Host, id: string, earlier?: Fold): Promise<{ view: RunView; fold: Fold }> {
  let fold = await readRun(host, id, earlier);
  let pid: number | undefined;
  // A runner that is gone may have just finished, so a run is interrupted only if nothing was added meanwhile.
  for (let seen = -1; !fold.state.outcome && pid === undefined && fold.seq !== seen; ) {
    seen = fold.seq;
    pid = await runnerPid(host, id);
    if (pid === undefined) fold = await readRun(host, id, fold);
  }
  return { view: viewOf(host, fold.state, pid), fold };
}

export interface RunList {
  /** Newest first, without the runs inside other runs. */
  readonly runs: RunView[];
  readonly unreadable: { readonly id: string; readonly error: ErrorData }[];
}

/** Saves the view of a run that has stopped, for the next list. */
async function viewAnew(host: Host, id: string): Promise<RunView> {
  const { view, fold } = await inspectRun(host, id);
  if (!fold.state.outcome) return view;
  const mark = ifPresent(() => markLog(runPaths(host.project, id).journal));
  if (!mark) return view;
  const marked = await inspectRun(host, id, fold);
  if (marked.fold.state.outcome)
    saveView(host.project, mark, marked.view, host.registry.runKind(view.kind).stateVersion);
  return marked.view;
}

export async function listRuns(host: Host, only?: readonly string[]): Promise<RunList> {
  const list: RunList = { runs: [], unreadable: [] };
  const ids = only ?? (await runIds(host.project)).filter((id) => topRunId(id) === id);
  const saved = savedViews(host.project, ids, host.registry.runKinds);
  for (const [at, id] of ids.entries()) {
    try {
      list.runs.push(saved[at] ?? (await viewAnew(host, id)));
    } catch (error) {
      if (!isDoggedError(error)) throw error;
      if (!hasCode(error, "unknown-run")) list.unreadable.push({ id, error: error.toJSON() });
    }
  }
  list.runs.sort(newestFirst);
  return list;
}

/** Whether any run that may write to `root` has been at work there since `since`, or still may be. */
export async function hadWriter(host: Host, root: string, since: number): Promise<boolean> {
  const { runs, unreadable } = await listRuns(host);
  for (const { id } of runs) {
    const { state } = await readRun(host, id);
    const recent = !state.outcome || state.updatedAt >= since;
    if (state.root === root && state.writes && recent) return true;
  }
  return unreadable.length > 0;
}
