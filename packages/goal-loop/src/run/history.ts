import { type RunState, type Runtime, readSnapshots } from "@dogged/core";
import { DoggedError } from "@dogged/errors";
import type { Change } from "@dogged/workspace";
import type { GoalState } from "../machine/state.js";

export async function goalState(runtime: Runtime, id: string, verb: string): Promise<RunState<GoalState>> {
  const state = await runtime.state(id);
  if (state.kind === "goal") return state as RunState<GoalState>;
  throw new DoggedError("unsupported-command", `\`${verb}\` applies to goals, and ${id} is a ${state.kind} run.`, {
    hint: `dogged report ${id}`,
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
    hint: known.length > 0 ? `Choose one such as: ${known.join(", ")}` : `dogged status ${run.id}`,
  });
}

export interface GoalDiff {
  readonly from: string | undefined;
  readonly to: string | undefined;
  readonly changes: Change[];
  readonly patch: string;
}

/** What one step changed; without `step`, from before the first turn to after the last step. */
export async function diffGoal(runtime: Runtime, id: string, step?: string): Promise<GoalDiff> {
  const run = await goalState(runtime, id, "diff");
  const { history } = run.data;
  const { before: from, after: to } =
    step === undefined ? { before: history[0]?.before, after: history.at(-1)?.after } : historyEntry(run, step);
  if (from === undefined || to === undefined) return { from, to, changes: [], patch: "" };
  const snapshots = await readSnapshots(runtime.host, id);
  return { from, to, changes: await snapshots.diff(from, to), patch: await snapshots.patch(from, to) };
}
