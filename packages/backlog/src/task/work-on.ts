import { budgetStop, commitWorktreeSchema, doOutside, type Fault, type Outcome, StepFailure } from "@dogged/core";
import type { Semaphore } from "@dogged/scheduler";
import { branchOfTask } from "../list/history.js";
import { type BacklogRun, findEntry, needsOf } from "../run/state.js";
import { land, type Stack } from "./land.js";
import { holdStep, independentStep, tipStep } from "./steps.js";
import { stopOf } from "./stop.js";
import { GoalStopped, TaskTry } from "./try.js";

/** With a branch for each task, it stands on the tasks that it and the held ones need, and on nothing else. */
async function stackOf(work: TaskTry): Promise<Stack> {
  const { run, entry } = work;
  const { data } = run.state;
  const needed = [...work.carried, entry].flatMap((each) => needsOf(data, each)).reverse();
  const commits = [...needed.flatMap(({ commit }) => commit ?? []), run.input.branch.baseCommit];
  const parents = await doOutside(run, { step: work.step("needs") }, independentStep, commits);
  const group = data.entries.filter(({ commit }) => commit === parents[0]);
  const first = group.find(({ landing }) => landing) ?? group.at(-1);
  const below = new Set(needed);
  for (const each of below) for (const further of needsOf(data, each)) below.add(further);
  const done = [...below].filter(({ commit }) => commit !== undefined);
  return { parents, onto: first && branchOfTask(data.branch, first.task.id), done };
}

/** Makes the worktree, with all the work that the task starts from. Gives the fault if some of that conflicts. */
async function prepareFiles(work: TaskTry, stack: Stack | undefined): Promise<Fault | undefined> {
  const { run, entry, start } = work;
  const { branch, tip: known, landed } = run.state.data;
  const look = { branch, known, hasLanded: landed.length > 0 };
  const [from = (await doOutside(run, { step: work.step("tip") }, tipStep, look)).tip, ...further] =
    stack?.parents ?? [];
  const more = [...further, ...start.commits];
  const { earlierPlace: earlier } = entry;
  if (earlier) Object.assign(work, { worktree: commitWorktreeSchema.parse(earlier), has: earlier.has });
  else await work.open(from);
  // The config may have gained a set-up command since an earlier try made this worktree.
  const move = { more, joinsTicks: further.length > 0, setsUp: earlier !== undefined };
  const fault = earlier || more.length > 0 ? await work.moveOnto("start", from, move) : undefined;
  const paths = [...(earlier?.conflicts ?? []), ...(fault?.cause === "conflicts" ? fault.paths : [])];
  return paths.length > 0 ? { cause: "conflicts", paths } : undefined;
}

/** Has the work judged on all its checks, with no agent. If it fails them and may be held, it is, and this gives `true`. */
async function holdIfFailing(work: TaskTry): Promise<boolean> {
  const { run, entry, start } = work;
  await work.mark("trial-marks", []);
  if (await work.passes("trial")) return false;
  const input = { worktree: work.worktree, has: work.has, ifOnlyTests: start.mayHold === "if-only-tests" };
  const { held } = await doOutside(run, { step: work.step("hold") }, holdStep, input);
  if (!held) {
    await work.goal("verdict", { earlier: "claimed" });
    return false;
  }
  const { id: task } = entry.task;
  const kept = { ...held, directory: work.worktree.directory, group: [...start.carries, task] };
  run.record({ type: "task.held", task, held: kept, summary: work.summary, concerns: work.concerns });
  return true;
}

async function doTask(work: TaskTry, queue: Semaphore): Promise<void> {
  const { run, entry, start } = work;
  const stack = run.state.data.perTask ? await stackOf(work) : undefined;
  const fault = await prepareFiles(work, stack);
  const isCarrying = start.carries.length > 0;
  const earlier = start.finishes && !fault ? "claimed" : entry.earlierPlace || fault ? "unfinished" : undefined;
  await work.goal("goal", { isLenient: start.mayHold !== undefined, earlier, fault });
  if (start.mayHold && (await holdIfFailing(work))) return;
  // The held work was in the files when that goal began, so nothing has judged it yet.
  if (!start.mayHold && isCarrying && !earlier) await work.goal("verdict", { earlier: "claimed" });
  await land(work, queue, stack);
}

/** Takes a task as far as it goes, from where its try stands. Gives the outcome of a budget that has run out. */
export async function workOn(run: BacklogRun, queue: Semaphore, task: string): Promise<Outcome | undefined> {
  const entry = findEntry(run.state.data, task);
  if (!entry?.start) throw new Error(`the task ${task} has not been started`);
  const work = new TaskTry(run, entry, entry.start);
  try {
    await doTask(work, queue);
  } catch (error) {
    if (!(error instanceof GoalStopped || error instanceof StepFailure)) throw error;
    if (error instanceof GoalStopped && error.child.status === "budget-limited") {
      run.record({ type: "task.paused", task });
      const { status, reason, message, hint } = error.child;
      return budgetStop(run) ?? { status, reason, message, hint };
    }
    run.record({ type: "task.parked", task, stop: stopOf(work, error) });
  }
  return undefined;
}
