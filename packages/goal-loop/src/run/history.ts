import { combined, type RunState, type Runtime, readChanges, readSnapshots, UNDO_STEP } from "@dogged/core";
import { DoggedError, PROGRAM } from "@dogged/errors";
import type { Change, TreePair } from "@dogged/workspace";
import type { GoalState } from "../machine/state.js";

export async function goalState(runtime: Runtime, id: string, verb: string): Promise<RunState<GoalState>> {
  const state = await runtime.state(id);
  if (state.kind === "goal") return state as RunState<GoalState>;
  throw new DoggedError("unsupported-command", `\`${verb}\` applies to goals, and ${id} is a ${state.kind} run.`, {
    hint: `${PROGRAM} report ${id}`,
  });
}

/** A step of the goal's history: `3` or `turn-3`, `rewind-1`, or `start` (also `0`) for the files before any turn. */
export function historyEntry(run: RunState<GoalState>, step: string): GoalState["history"][number] {
  const { history, baseline } = run.data;
  const name = /^\d+$/.test(step) ? `turn-${Number(step)}` : step;
  const start = history[0]?.before ?? baseline?.tree;
  if ((name === "start" || name === "turn-0") && start !== undefined)
    return { step: "start", before: start, after: start };
  const entry = history.find((candidate) => candidate.step === name);
  if (entry) return entry;
  const known = [...(start === undefined ? [] : ["start"]), ...history.slice(-8).map((candidate) => candidate.step)];
  throw new DoggedError("unknown-step", `Goal ${run.id} has no finished step ${JSON.stringify(step)}.`, {
    hint: known.length > 0 ? `Choose one such as: ${known.join(", ")}` : `${PROGRAM} status ${run.id}`,
  });
}

export interface GoalDiff {
  readonly from: string | undefined;
  readonly to: string | undefined;
  readonly changes: Change[];
  readonly patch: string;
}

/** What one step changed; without `step`, all from the first turn to the last. Edits between steps are left out. */
export async function goalChanges(runtime: Runtime, id: string, step?: string): Promise<TreePair | undefined> {
  const run = await goalState(runtime, id, "diff");
  const { start, base, removed } = run.worktree ?? {};
  // What was committed may hold more than the turns made, such as a hook's formatting.
  if (step === undefined && removed && start && base) return { before: start, after: base };
  const snapshots = await readSnapshots(runtime.host, id);
  const entries = step === undefined ? run.data.history : [historyEntry(run, step)];
  // Neither an artifact folder nor an older run has its steps' own changes on record.
  if (run.data.rules.readOnly || snapshots.rules.version === 1) return combined(snapshots, entries);
  const names = new Set(entries.map((entry) => entry.step));
  const changes = await readChanges(runtime.host, id);
  const lastTurn = Math.max(0, ...entries.map((entry) => Number(/^turn-(\d+)$/.exec(entry.step)?.[1] ?? 0)));
  const isBetweenTurns = (name: string): boolean => {
    const turn = Number(/^(?:checks|judge|compact)-(\d+)$/.exec(name)?.[1] ?? 0);
    return name === UNDO_STEP || (turn > 0 && turn < lastTurn);
  };
  const [first] = entries;
  const chosen = changes.filter(
    (change) => names.has(change.step) || (step === undefined && isBetweenTurns(change.step)),
  );
  return (await combined(snapshots, chosen)) ?? (first && { before: first.before, after: first.before });
}

/** The same as an exact patch, with nothing masked. */
export async function diffGoal(runtime: Runtime, id: string, step?: string): Promise<GoalDiff> {
  const { before: from, after: to } = (await goalChanges(runtime, id, step)) ?? {};
  if (from === undefined || to === undefined) return { from, to, changes: [], patch: "" };
  const snapshots = await readSnapshots(runtime.host, id);
  return { from, to, changes: await snapshots.diff(from, to), patch: await snapshots.patch(from, to) };
}
