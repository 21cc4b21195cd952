import { budgetStop, counted, type Outcome, PROGRAM, shellWord } from "@dogged/core";
import { createSemaphore } from "@dogged/scheduler";
import { awaitPlan } from "../list/planner.js";
import { workOn } from "../task/work-on.js";
import { recheckEarlierTasks } from "./recheck.js";
import { haltingStops, nextTask } from "./schedule.js";
import type { BacklogRun, Entry, Start } from "./state.js";
import { nextStepFor, progressOf } from "./view.js";

/** Works on tasks until none can start. Gives the outcome of a budget that has run out. */
async function workThrough(run: BacklogRun): Promise<Outcome | undefined> {
  const { data } = run.state;
  const queue = createSemaphore(1);
  const errors: unknown[] = [];
  let atWork = 0;
  let spent: Outcome | undefined;
  let wake = (): void => undefined;
  const begin = async ({ task }: Entry, start?: Start): Promise<void> => {
    run.record({ type: "task.started", task: task.id, title: task.title, start });
    atWork++;
    try {
      spent = (await workOn(run, queue, task.id)) ?? spent;
    } catch (error) {
      errors.push(error);
    }
    atWork--;
    wake();
  };
  const mayStart = (): boolean => !run.signal.aborted && !spent && errors.length === 0 && !haltingStops(data);
  const cutOff = data.entries.filter(({ status }) => status === "running");
  const others = cutOff.filter(({ isLanding }) => !isLanding);
  // One that was cut off as it moved the branch still has its turn in the queue.
  await Promise.all(cutOff.filter(({ isLanding }) => isLanding).map((entry) => begin(entry)));
  for (const entry of others) void begin(entry);
  for (;;) {
    while (atWork < data.parallel && mayStart()) {
      const next = nextTask(data, atWork === 0);
      // A try that has begun may have nothing left to do that costs anything.
      spent = next?.start && budgetStop(run);
      if (!next || spent) break;
      void begin(next.entry, next.start);
    }
    for (const { goal } of data.entries) if (goal?.told.length) run.tellChild(goal.step, goal.told);
    if (atWork === 0) break;
    // Until a task ends, or a person's answer lets another start.
    await new Promise<void>((resolve) => {
      wake = resolve;
      if (!run.signal.aborted) void run.nextCommand().then(resolve);
    });
  }
  if (errors.length > 0) throw errors[0];
  run.signal.throwIfAborted();
  return spent;
}

function ending(run: BacklogRun): Outcome {
  const { id, data } = run.state;
  const progress = `${progressOf(data)}.`;
  const halting = haltingStops(data);
  const parked = data.entries.filter(({ status }) => status === "blocked");
  const last = halting?.at(-1);
  if (halting && last && data.entries.some(({ status }) => status === "pending")) {
    const how =
      halting.length > 1
        ? `${counted(halting.length, "task")} in a row stopped for the same cause`
        : "Every task would stop for the same cause";
    const message = `${how}, so no more were started. ${progress}\n${last.message}`;
    return { status: "blocked", reason: "same-cause", message, hint: last.hint ?? `${PROGRAM} resume ${id}` };
  }
  const [first] = parked;
  if (first) {
    const status = parked.every(({ stop }) => stop?.approval) ? "awaiting-approval" : "blocked";
    return { status, reason: "tasks-need-you", message: progress, hint: nextStepFor(id, first) };
  }
  const hint =
    data.perTask || data.tip === run.input.branch.baseCommit ? undefined : `git merge ${shellWord(data.branch)}`;
  return { status: "succeeded", reason: "all-done", message: progress, hint };
}

export async function drive(run: BacklogRun): Promise<Outcome> {
  const { source } = run.input;
  if (source.type === "plan" && run.state.data.entries.length === 0) return awaitPlan(run, source.objective);
  for (;;) {
    const spent = await workThrough(run);
    if (spent) return { ...spent, message: `${spent.message} ${progressOf(run.state.data)}.` };
    await recheckEarlierTasks(run);
    // An answer may have come meanwhile.
    if (haltingStops(run.state.data) || !nextTask(run.state.data, true)) return ending(run);
  }
}
