// The merge queue: a finished task is put on top of the branch, verified there, ticked and committed.
import {
  advanceStep,
  type CommitMessage,
  closeWorktree,
  collectEvidence,
  commitWork,
  doOutside,
  type Fault,
  faultText,
  hasChecks,
  StepFailure,
  snapshotStep,
  subjectFrom,
  type Verified,
} from "@dogged/core";
import { inertText } from "@dogged/forge";
import type { Release, Semaphore } from "@dogged/scheduler";
import { EMPTY_TREE } from "@dogged/workspace";
import { branchOfTask, keyOf, trailersFor } from "../list/history.js";
import { lastingChecks } from "../night/recheck.js";
import type { Entry } from "../night/state.js";
import { tipStep } from "./steps.js";
import type { TaskTry } from "./try.js";

const MOST_MENDS = 3;
const NO_CHECK = { code: "unproven", message: "It has no check, so nothing shows that it is done." };

/** With a branch for each task: the commits that it stands on, and the branch of the first. */
export interface Stack {
  readonly parents: string[];
  readonly onto: string | undefined;
}

/** A list's text may be anyone's, so only Dogged's own line closes an issue. */
function messageOf({ run, entry, carried }: TaskTry): CommitMessage {
  const tasks = [...carried, entry].map(({ task }) => task);
  const others = carried.map(
    ({ task }) => `It also holds ${task.id}, which could not pass the checks alone: ${task.title}`,
  );
  const reason = [entry.task.text || entry.task.title, ...others].join("\n\n").slice(0, 3000);
  const closes = tasks.flatMap(({ closes }) => (closes ? [`Closes #${closes}`] : []));
  const body = [inertText(reason), closes.join("\n")].join("\n\n");
  return { subject: inertText(entry.task.title), body, trailers: trailersFor(run.input.source, tasks) };
}

/** The task's own verdict, and the checks of the tasks that land with it or have landed meanwhile. */
function dueChecks({ verified, arrived, carried }: TaskTry): Verified[] {
  const [own] = verified;
  const ofOthers = [...carried, ...arrived].flatMap((other): Verified[] => {
    const checks = lastingChecks(other).filter(
      (check) => check.includes("DOGGED_TASK") || !own?.checks.includes(check),
    );
    if (!own || checks.length === 0) return [];
    const { run, root, directory, at, allowFailing } = own;
    return [
      {
        step: other.task.id,
        run,
        root,
        directory,
        at,
        allowFailing,
        tree: EMPTY_TREE,
        checks,
        env: { DOGGED_TASK: other.task.id },
      },
    ];
  });
  return [...verified.map((work) => ({ ...work, step: work.env?.DOGGED_TASK ?? work.step })), ...ofOthers];
}

async function lookAtBranch(work: TaskTry, turn: number): Promise<{ tip: string; found?: string | undefined }> {
  const { run, arrived } = work;
  const { data } = run.state;
  const input = {
    branch: data.branch,
    known: data.tip,
    since: work.worktree.commit,
    hasLanded: data.landed.length > 0,
  };
  const { arrived: keys, ...branch } = await doOutside(run, { step: work.step(`tip-${turn}`) }, tipStep, input);
  const hasArrived = (other: Entry): boolean =>
    other.task.checks.length > 0 && keys.includes(keyOf(data.source, other.task));
  if (keys.length > 0) arrived.push(...data.entries.filter((other) => other !== work.entry && hasArrived(other)));
  return branch;
}

/** One go at landing. Gives what is in the way: a fault, or that the branch has moved again. */
async function landOnce(
  work: TaskTry,
  turn: number,
  subject: string | undefined,
  stack?: Stack,
): Promise<Fault | "moved" | undefined> {
  const { run, entry } = work;
  const { branch: stem } = run.state.data;
  const branch = stack ? branchOfTask(stem, entry.task.id) : stem;
  const { tip, found } = stack ? { tip: work.worktree.commit, found: undefined } : await lookAtBranch(work, turn);
  const conflicts = tip === work.worktree.commit ? undefined : await work.moveOnto(`move-${turn}`, tip);
  if (conflicts) return conflicts;
  const { worktree, carried } = work;
  await work.mark(`tick-${turn}`, [...carried, entry]);
  const verified = dueChecks(work);
  const message = { ...messageOf(work), ...(subject && { subject: inertText(subject) }) };
  const step = work.step(`land-${turn}`);
  const result = await commitWork(run, {
    step,
    worktree,
    verified,
    message,
    parents: stack?.parents ?? [tip],
    evenIfEmpty: true,
  });
  if ("fault" in result) return result.fault;
  const { commit, tree } = result;
  const { movedTo } = await doOutside(run, { step: `${step}~branch` }, advanceStep, {
    name: branch,
    found,
    to: commit,
  });
  if (movedTo && stack)
    throw new StepFailure("branch-moved", `The branch ${branch} has other commits already.`, {
      hint: "Rename or delete it, and retry the task.",
    });
  if (movedTo) return "moved";
  const kept = carried.flatMap(({ held }) => held ?? []);
  const concerns = hasChecks(verified) ? work.concerns : [...work.concerns, NO_CHECK];
  const landing = {
    commit,
    branch,
    onto: stack?.onto,
    change: { before: worktree.tree, after: tree },
    evidence: collectEvidence(work.verified),
  };
  // First, so that a crash leaves no worktree of a task that is on record as done.
  for (const [index, spent] of [{ directory: worktree.directory, tree }, ...kept].entries())
    await closeWorktree(run, work.step(`remove-${index + 1}`), spent.directory, spent.tree);
  run.record({
    type: "task.landed",
    task: entry.task.id,
    with: carried.map(({ task }) => task.id),
    landing,
    summary: work.summary,
    concerns,
  });
  return undefined;
}

/** Lands a task, and has its agent mend what is in the way. Throws `GoalStopped` or a `StepFailure`. */
export async function land(work: TaskTry, queue: Semaphore, stack?: Stack): Promise<void> {
  const { run, entry } = work;
  let release: Release | undefined;
  let subject: string | undefined;
  try {
    for (let turn = 1, faults = 0; ; turn++) {
      if (!stack) release ??= await queue.acquire({ signal: run.signal });
      const isReplay = run.finishedAt({ step: work.step(`mend-${turn}-files`), attempt: 1 }) !== undefined;
      const fault = await landOnce(work, turn, subject, stack);
      if (!fault) break;
      if (fault === "moved") continue;
      // The second time, the others wait, so that the branch cannot keep running away from it.
      if (++faults === 1) {
        release?.();
        release = undefined;
      }
      if (faults % (MOST_MENDS + 1) === 0) {
        await run.step({ step: work.step(`mend-${turn}-files`), attempt: 1 }, snapshotStep, {
          root: work.worktree.directory,
        });
        const hint = `Mend it in ${work.worktree.directory}.`;
        if (!isReplay)
          throw new StepFailure("does-not-land", `It still cannot be committed. ${faultText(fault)}`, { hint });
        if (fault.cause !== "conflicts") continue;
      }
      if (!isReplay)
        run.record({
          type: "task.sent-back",
          task: entry.task.id,
          why: run.host.redact(faultText(fault)).slice(0, 1000),
        });
      const child = await work.goal(`mend-${turn}`, { fault, earlier: "unfinished" });
      if (fault.cause === "message") subject = subjectFrom(run, child) ?? subject;
    }
  } finally {
    release?.();
  }
}
