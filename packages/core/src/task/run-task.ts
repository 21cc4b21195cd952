import { PROGRAM } from "@dogged/errors";
import { pathSet } from "@dogged/path-set";
import { topRunId } from "../store/run-ids.js";
import type { Objection } from "../verify/recheck.js";
import { mayTryAgain } from "../worktree/merge-checks.js";
import { describeConflicts, type WorktreeMerge, worktreeMergeStep } from "../worktree/merge-step.js";
import { type Opened, type Worktree, worktreeOpenStep } from "../worktree/open-step.js";
import { worktreeRemoveStep } from "../worktree/remove-step.js";
import { deadLetterStep } from "./dead-letter.js";
import { describeOutside } from "./footprint.js";
import { Progress, type TaskRun, WITHDRAWN } from "./progress.js";
import type { Task, TaskFailure, TaskResult, WorkspaceLock } from "./task.js";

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

function lockOf({ workspaceLock, mergeGate, mergeLock = mergeGate }: Task): WorkspaceLock {
  return workspaceLock ?? ((use, work) => (mergeLock && use === "exclusive" ? mergeLock(work) : work()));
}

/** Makes the worktree and sets it up. One that a pause cut short is made anew, so the status is never `interrupted`. */
async function openWorktree(progress: Progress): Promise<Opened> {
  const { task, run } = progress;
  const usual = run.host.defaults.worktree;
  const { setup = usual?.setup, copy = usual?.copy } = typeof task.isolate === "object" ? task.isolate : {};
  for (let attempt = 1; ; attempt++) {
    const ref = progress.ref(attempt, "worktree");
    const open = (): Promise<Opened> => progress.step(ref, worktreeOpenStep, { name: task.step, setup, copy });
    const opened = await (run.finishedAt(ref) === undefined ? lockOf(task)("read", open) : open());
    if (opened.status !== "interrupted") return opened;
  }
}

/** The workspace has none of the work, unless a merge with conflicts has brought some. Then a person must mend it. */
function refusalFailure({ reason, message }: Objection, afterConflicts: boolean, { run }: Progress): TaskFailure {
  const resume = `${PROGRAM} resume ${topRunId(run.state.id)}`;
  if (reason === "withdrawn") return WITHDRAWN;
  if (afterConflicts)
    return { category: "merge-conflict", message, hint: `Mend the files in the workspace, then: ${resume}` };
  const hint = `To have the work done again, from the files as they are now: ${resume}`;
  return {
    category: "merged-files-fail",
    message: message.replace(/\n|$/, (end) => ` Nothing was merged.${end}`),
    hint,
  };
}

/** Makes at most one merge that comes to a result, beyond those on record. `before` is that of the first. */
async function mergeBack(progress: Progress, worktree: Worktree, since: number): Promise<WorktreeMerge> {
  const { task, run } = progress;
  const settled = task.settled ?? run.keepsFiles;
  let earlier: WorktreeMerge | undefined;
  let before: string | undefined;
  const own = run.state.verified.filter(({ root }) => root === worktree.directory);
  for (let attempt = 1, trials = 0; ; attempt++) {
    const ref = progress.ref(attempt, "merge");
    const isReplay = run.finishedAt(ref) !== undefined;
    const checks = own.length > 0 ? { own, since, overruled: settled && earlier !== undefined } : undefined;
    const merge = (): Promise<WorktreeMerge> =>
      progress.step(ref, worktreeMergeStep, { worktree, earlier, settled, checks });
    const result = await (isReplay ? merge() : lockOf(task)("exclusive", merge));
    const { objection, conflicts } = result;
    if (objection && (objection.reason === "interrupted" || mayTryAgain(objection, ++trials))) continue;
    if (objection && !earlier) return result;
    before ??= result.before;
    const isOpen = objection !== undefined || conflicts.length > 0;
    if (!isOpen || !isReplay) return { ...result, before, arose: result.arose ?? earlier?.arose };
    if (!objection) earlier = result;
  }
}

/** The worktree stays for work that goes on, for a conflict, or as the only copy of something. */
async function inWorktree(progress: Progress, work: Work): Promise<TaskFailure | undefined> {
  const { result, run } = progress;
  const { status, worktree, since = run.state.createdAt, message = "" } = await openWorktree(progress);
  let failure = status === "withdrawn" ? WITHDRAWN : undefined;
  if (status === "failed") failure = { category: "setup-failed", message, hint: "Check `worktree` in the config." };
  if (!worktree) return failure;
  const { directory, base } = worktree;
  result.worktree = directory;
  progress.cwd = directory;
  progress.footprint = { before: base, after: base, changes: [], outside: [] };
  failure ??= await checkedWork(progress, work);
  if (failure?.category === "budget" || failure?.category === "child-waits") return failure;
  const merge = failure ? undefined : await mergeBack(progress, worktree, since);
  const afterConflicts = merge?.arose !== undefined;
  if (merge && (!merge.objection || afterConflicts))
    Object.assign(result, { before: merge.before, after: merge.after, conflicts: merge.conflicts });
  if (merge?.conflicts.length) return conflictFailure(merge, run.state.id);
  if (merge?.objection) failure = refusalFailure(merge.objection, afterConflicts, progress);
  if (failure?.category === "merge-conflict") return failure;
  const removal = { directory, spent: failure ? base : (merge?.theirs ?? base) };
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
