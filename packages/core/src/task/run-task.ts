import { PROGRAM } from "@dogged/errors";
import { pathSet } from "@dogged/path-set";
import { topRunId } from "../store/run-ids.js";
import { inWorktree, type WorkspaceLock } from "../worktree/life-cycle.js";
import { describeConflicts, type WorktreeMerge } from "../worktree/merge-step.js";
import { deadLetterStep } from "./dead-letter.js";
import { describeOutside } from "./footprint.js";
import { Progress, type TaskRun, WITHDRAWN } from "./progress.js";
import type { Task, TaskFailure, TaskResult } from "./task.js";

/** Makes the task's attempts. `undefined` if the last of them succeeded. */
type Work = (progress: Progress) => Promise<TaskFailure | undefined>;

async function checkedWork(progress: Progress, work: Work): Promise<TaskFailure | undefined> {
  const { task, result } = progress;
  const failure = await work(progress);
  const { changes = [], outside = [], undone } = progress.footprint ?? {};
  Object.assign(result, { changes, outside }, undone && { undone });
  if (failure?.deadLetter) {
    const letter = { step: task.step, attempts: result.attempts, category: failure.category, message: failure.message };
    await progress.step(progress.ref(1, "dead-letter"), deadLetterStep, letter);
  }
  if (failure || outside.length === 0) return failure;
  return {
    category: "outside-writes",
    message: describeOutside(outside, Boolean(task.isolate)),
    hint: "Add these paths to `writes`, or keep the task from changing them.",
  };
}

async function inWorkspace(progress: Progress, work: Work): Promise<TaskFailure | undefined> {
  const failure = await checkedWork(progress, work);
  const { before, after } = progress.footprint ?? {};
  if (before) Object.assign(progress.result, { before, after });
  return failure;
}

function conflictFailure({ conflicts }: WorktreeMerge, runId: string): TaskFailure {
  const resume = `${PROGRAM} resume ${topRunId(runId)}`;
  const hint = `Merge each of these files by hand, then \`${resume}\`. To keep yours as they are: ${resume} --keep`;
  return { category: "merge-conflict", message: describeConflicts(conflicts), hint };
}

async function isolated(progress: Progress, work: Work): Promise<TaskFailure | undefined> {
  const { task, result, run } = progress;
  const own = typeof task.isolate === "object" ? task.isolate : {};
  const usual = run.host.defaults.worktree;
  const mergeLock = task.mergeLock ?? task.mergeGate;
  const lock: WorkspaceLock = (use, step) => (mergeLock && use === "exclusive" ? mergeLock(step) : step());
  const plan = {
    step: task.step,
    options: { setup: own.setup ?? usual?.setup, copy: own.copy ?? usual?.copy },
    settled: task.settled ?? run.keepsFiles,
    lock: task.workspaceLock ?? lock,
  };
  const steps = { step: progress.step.bind(progress), finishedAt: run.finishedAt.bind(run) };
  let failure: TaskFailure | undefined;
  const { opened, merge, kept } = await inWorktree(steps, plan, async ({ directory, base }) => {
    progress.cwd = directory;
    progress.footprint = { before: base, after: base, changes: [], outside: [] };
    failure = await checkedWork(progress, work);
    if (!failure) return "merge";
    return failure.category === "budget" || failure.category === "child-waits" ? "keep" : "discard";
  });
  if (kept) result.worktree = kept;
  if (opened.status === "withdrawn") return WITHDRAWN;
  if (opened.status === "failed")
    return { category: "setup-failed", message: opened.message ?? "", hint: "Check `worktree` in the config." };
  if (merge) Object.assign(result, { before: merge.before, after: merge.after, conflicts: merge.conflicts });
  return merge?.conflicts.length ? conflictFailure(merge, run.state.id) : failure;
}

/** What surrounds the attempts of any task: the worktree, the check of `writes` and the dead letter. */
export async function runTask(run: TaskRun, task: Task, work: Work): Promise<TaskResult> {
  // A bad pattern is refused before anything is spent.
  if (task.writes) pathSet(task.writes);
  const progress = new Progress(run, task);
  const failure = await (task.isolate ? isolated : inWorkspace)(progress, work);
  if (!failure) return { ...progress.result, ok: true };
  return { ...progress.result, failure: { ...failure, message: run.host.redact(failure.message) } };
}
