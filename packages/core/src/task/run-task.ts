import { pathSet } from "@dogged/path-set";
import { listed } from "@dogged/text";
import { topRunId } from "../store/run-ids.js";
import { type WorktreeMerge, worktreeMergeStep } from "../worktree/merge-step.js";
import { type Worktree, worktreeOpenStep } from "../worktree/open-step.js";
import { worktreeRemoveStep } from "../worktree/remove-step.js";
import { deadLetterStep } from "./dead-letter.js";
import { describeOutside } from "./footprint.js";
import { Progress, type TaskRun, WITHDRAWN } from "./progress.js";
import type { Task, TaskFailure, TaskResult } from "./task.js";

/** Makes the task's attempts. `undefined` if the last of them succeeded. */
type Work = (progress: Progress) => Promise<TaskFailure | undefined>;

const MOST_NAMED = 10;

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

async function openWorktree(progress: Progress): Promise<{ worktree?: Worktree | undefined; failure?: TaskFailure }> {
  const { task, run } = progress;
  const own = typeof task.isolate === "object" ? task.isolate : {};
  const usual = run.host.defaults.worktree;
  const input = { name: task.step, setup: own.setup ?? usual?.setup, copy: own.copy ?? usual?.copy };
  for (let attempt = 1; ; attempt++) {
    const {
      status,
      worktree,
      message = "",
    } = await progress.step(progress.ref(attempt, "worktree"), worktreeOpenStep, input);
    if (status === "ready") return { worktree };
    if (status === "withdrawn") return { worktree, failure: WITHDRAWN };
    if (status === "failed") {
      return { worktree, failure: { category: "setup-failed", message, hint: "Check `worktree` in the config." } };
    }
  }
}

/** Replays the merges on record, and makes at most one more. */
async function mergeBack(progress: Progress, worktree: Worktree): Promise<WorktreeMerge> {
  const { run, task, result } = progress;
  let earlier: WorktreeMerge | undefined;
  for (let attempt = 1; ; attempt++) {
    const ref = progress.ref(attempt, "merge");
    const isRecorded = run.finishedAt(ref) !== undefined;
    const input = { worktree, earlier, settled: task.settled ?? run.keepsFiles };
    const merge = (): Promise<WorktreeMerge> => progress.step(ref, worktreeMergeStep, input);
    const lock = task.mergeLock ?? task.mergeGate;
    earlier = await (lock && !isRecorded ? lock(merge) : merge());
    Object.assign(result, {
      before: result.before ?? earlier.before,
      after: earlier.after,
      conflicts: earlier.conflicts,
    });
    if (earlier.conflicts.length === 0 || !isRecorded) return earlier;
  }
}

async function inWorktree(progress: Progress, work: Work): Promise<TaskFailure | undefined> {
  const { result, run } = progress;
  let { worktree, failure } = await openWorktree(progress);
  if (!worktree) return failure;
  const { directory, base } = worktree;
  result.worktree = directory;
  progress.cwd = directory;
  progress.footprint = { before: base, after: base, changes: [], outside: [] };
  failure ??= await checkedWork(progress, work);
  if (failure?.category === "budget") return failure;
  const merge = failure ? undefined : await mergeBack(progress, worktree);
  if (merge?.conflicts.length) {
    const resume = `dogged resume ${topRunId(run.state.id)}`;
    const sides = merge.conflicts
      .slice(0, MOST_NAMED)
      .map(({ path, reason, theirsAt }) => `${path} (${reason})${theirsAt ? `: its version is ${theirsAt}` : ""}`);
    return {
      category: "merge-conflict",
      message: [`Could not merge ${listed(merge.conflicts.map(({ path }) => path))}.`, ...sides].join("\n"),
      hint: `Merge each of these files by hand, then \`${resume}\`. To keep yours as they are: ${resume} --keep`,
    };
  }
  const removal = { directory, spent: merge?.theirs ?? base };
  if ((await progress.step(progress.ref(1, "remove"), worktreeRemoveStep, removal)).removed) delete result.worktree;
  return failure;
}

/** What surrounds the attempts of any task: the worktree, the check of `writes` and the dead letter. */
export async function runTask(run: TaskRun, task: Task, work: Work): Promise<TaskResult> {
  // A bad pattern is refused before anything is spent.
  if (task.writes) pathSet(task.writes);
  const progress = new Progress(run, task);
  const failure = await (task.isolate ? inWorktree : inWorkspace)(progress, work);
  if (!failure) return { ...progress.result, ok: true };
  return { ...progress.result, failure: { ...failure, message: run.host.redact(failure.message) } };
}
