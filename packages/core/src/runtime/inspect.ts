import { type ErrorData, hasCode, isDoggedError } from "@dogged/errors";
import { type Cursor, type Entry, markLog } from "@dogged/event-log";
import { sleepUnlessAborted, systemClock } from "@dogged/system";
import type { JournalEvent } from "../contracts/events.js";
import type { Host } from "../contracts/host.js";
import type { StepRef } from "../contracts/run-state.js";
import type { RunView } from "../contracts/run-view.js";
import { readRun } from "../run/checkpoint.js";
import type { Fold } from "../run/fold.js";
import { readEvents } from "../run/read.js";
import { runnerPid } from "../run/run-lease.js";
import { isActive, viewOf } from "../run/view.js";
import { runPaths } from "../store/paths.js";
import { matchRunId, runIds, topRunId, unmatchedRun } from "../store/run-ids.js";
import { newestFirst, savedViews, saveView } from "../store/saved-view.js";
import { readWhereabouts } from "../store/whereabouts.js";

const POLL_MS = 100;

export interface Inspection {
  readonly view: RunView;
  readonly fold: Fold;
}

export async function inspectRun(host: Host, id: string, earlier?: Fold): Promise<Inspection> {
  let fold = await readRun(host, id, earlier);
  let pid: number | undefined;
  // A runner that is gone may have just finished, so a run is interrupted only if nothing was added meanwhile.
  for (let seen = -1; !fold.state.outcome && pid === undefined && fold.seq !== seen; ) {
    seen = fold.seq;
    pid = await runnerPid(host, id);
    if (pid === undefined) fold = await readRun(host, id, fold);
  }
  const { artifacts, attempt } = runPaths(host.project, id);
  const whereabouts = (step: StepRef): string | undefined => readWhereabouts(attempt(step));
  const facts = { pid, now: host.clock.now(), artifacts, whereabouts };
  return { view: viewOf(fold.state, host.registry.runKind(fold.state.kind), facts), fold };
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
  try {
    const mark = markLog(runPaths(host.project, id).journal);
    const marked = await inspectRun(host, id, fold);
    if (marked.fold.state.outcome)
      saveView(host.project, mark, marked.view, host.registry.runKind(view.kind).stateVersion);
    return marked.view;
  } catch (error) {
    if (hasCode(error, "ENOENT")) return view;
    throw error;
  }
}

export async function listRuns(host: Host): Promise<RunList> {
  const list: RunList = { runs: [], unreadable: [] };
  const ids = (await runIds(host.project)).filter((id) => topRunId(id) === id);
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

/** Takes an id, a unique prefix of one, or `last`. */
export async function resolveRunId(host: Host, text: string): Promise<string> {
  if (text !== "last") return matchRunId(text, await runIds(host.project), host.project);
  const [newest] = (await listRuns(host)).runs;
  if (!newest) throw unmatchedRun(text, host.project);
  return newest.id;
}

export interface EventOptions {
  /** Go on until the run's present runner stops. */
  readonly follow?: boolean | undefined;
  readonly from?: Cursor | undefined;
  /** Aborting ends the stream quietly. */
  readonly signal?: AbortSignal | undefined;
}

/** Whether a follower should go on is asked of the run's state, so an old `run.stopped` never ends it. */
export async function* runEvents(host: Host, id: string, options: EventOptions): AsyncGenerator<Entry<JournalEvent>> {
  const { follow, signal } = options;
  let { from } = options;
  for (let seen = await inspectRun(host, id); ; seen = await inspectRun(host, id, seen.fold)) {
    for await (const entry of readEvents(host, id, from)) {
      if (signal?.aborted) return;
      from = entry.cursor;
      yield entry;
    }
    if (!follow || !isActive(seen.view.status) || !(await pause(signal))) return;
  }
}

/** The run once no runner is at work on it; or as it stands, if `signal` fires first. */
export async function waitForRun(host: Host, id: string, signal: AbortSignal | undefined): Promise<RunView> {
  let seen = await inspectRun(host, id);
  while (isActive(seen.view.status) && (await pause(signal))) {
    seen = await inspectRun(host, id, seen.fold);
  }
  return seen.view;
}

/** Other processes are watched in real time, whatever the injected clock does. */
async function pause(signal: AbortSignal | undefined): Promise<boolean> {
  await sleepUnlessAborted(systemClock, POLL_MS, { signal });
  return !signal?.aborted;
}
