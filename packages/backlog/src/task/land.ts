// The merge queue: a finished task is put on top of the branch, verified there, ticked and committed.
import {
  advanceStep,
  type ChildResult,
  type CommitMessage,
  type CommitTry,
  closeWorktree,
  collectEvidence,
  commitOrMend,
  commitWork,
  doOutside,
  type Fault,
  faultText,
  hasChecks,
  StepFailure,
  snapshotStep,
  type Verified,
} from "@dogged/core";
import { inertText } from "@dogged/forge";
import type { Release, Semaphore } from "@dogged/scheduler";
import { EMPTY_TREE } from "@dogged/workspace";
import { branchOfTask, keyOf, trailersFor } from "../list/history.js";
import { lastingChecks } from "../run/recheck.js";
import type { Entry } from "../run/state.js";
import { releaseStep, tipStep } from "./steps.js";
import type { TaskTry } from "./try.js";

const NO_CHECK = { code: "unproven", message: "It has no check, so nothing shows that it is done." };

/** With a branch for each task: the commits that it stands on, and the branch of the first. */
export interface Stack {
  readonly parents: string[];
  readonly onto: string | undefined;
  /** The tasks that those commits have done, whose ticks a merge of them may have lost. */
  readonly done: readonly Entry[];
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

/** The task's own verdict, any of the project's checks that it lacks, and those of tasks that land with it or just have. */
function dueChecks({ run, entry, worktree, verified, arrived, carried }: TaskTry): Verified[] {
  const { id, data, updatedAt: at } = run.state;
  const { checks: project = [], checkDir: directory, allowFailing } = data.terms;
  const [own] = verified;
  const beside = ({ task }: Entry, checks: readonly string[]): Verified[] => {
    const place = { run: own?.run ?? id, root: worktree.directory, directory: own?.directory ?? directory };
    const work = { step: task.id, at, tree: EMPTY_TREE, checks: [...checks], env: { DOGGED_TASK: task.id } };
    return checks.length > 0 ? [{ ...place, ...work, allowFailing: own?.allowFailing ?? allowFailing }] : [];
  };
  const isMissing = (check: string): boolean => !own?.checks.includes(check);
  const dependsOnTask = (check: string): boolean => check.includes("DOGGED_TASK");
  return [
    ...verified.map((work) => ({ ...work, step: work.env?.DOGGED_TASK ?? work.step })),
    ...beside(entry, [...project, ...(own ? [] : entry.task.checks)].filter(isMissing)),
    ...[...new Set([...carried, ...arrived])].flatMap((other) =>
      beside(
        other,
        lastingChecks(other).filter((check) => dependsOnTask(check) || isMissing(check)),
      ),
    ),
  ];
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

/** One try at landing. It must be repeated if the branch has moved meanwhile. */
async function landOnce(
  work: TaskTry,
  turn: number,
  subject: string | undefined,
  stack?: Stack,
): Promise<CommitTry<undefined>> {
  const { run, entry } = work;
  const { branch: stem } = run.state.data;
  const branch = stack ? branchOfTask(stem, entry.task.id) : stem;
  const { tip, found } = stack ? { tip: work.worktree.commit, found: undefined } : await lookAtBranch(work, turn);
  const conflicts = tip === work.worktree.commit ? undefined : await work.moveOnto(`move-${turn}`, tip);
  if (conflicts) return { fault: conflicts };
  const { worktree, carried } = work;
  await work.mark(`tick-${turn}`, [...(stack?.done ?? []), ...carried, entry]);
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
  if ("fault" in result) return result;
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
  if (movedTo) return "again";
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
  await closeWorktree(run, work.step("remove"), worktree.directory, tree);
  for (const [index, { directory, tree: spent }] of kept.entries()) {
    await run.step({ step: work.step(`release-${index + 1}`), attempt: 1 }, releaseStep, { directory, commit });
    await closeWorktree(run, work.step(`remove-${index + 1}`), directory, spent);
  }
  run.record({
    type: "task.landed",
    task: entry.task.id,
    with: carried.map(({ task }) => task.id),
    landing,
    summary: work.summary,
    concerns,
  });
  return { done: undefined };
}

/** Throws the first time that a turn comes here. After that a person has looked at the files, and the task goes on. */
async function parkOnce(work: TaskTry, turn: number, fault: Fault): Promise<void> {
  const { run, worktree } = work;
  const ref = { step: work.step(`stuck-${turn}`), attempt: 1 };
  if (run.finishedAt(ref) !== undefined) return;
  await run.step(ref, snapshotStep, { root: worktree.directory });
  const hint = `Mend it in ${worktree.directory}.`;
  throw new StepFailure("does-not-land", `It still cannot be committed. ${faultText(fault)}`, { hint });
}

/** Lands a task, and has its agent mend what is in the way. Throws `GoalStopped` or a `StepFailure`. */
export async function land(work: TaskTry, queue: Semaphore, stack?: Stack): Promise<void> {
  const { run, entry } = work;
  let release: Release | undefined;
  let hasGivenWay = false;
  try {
    await commitOrMend(run, {
      async commit(turn, subject): Promise<CommitTry<undefined>> {
        if (!stack) release ??= await queue.acquire({ signal: run.signal });
        return landOnce(work, turn, subject, stack);
      },
      mend(turn, fault): Promise<ChildResult> {
        // From the second time on, the others wait, so that the branch cannot keep running away from it.
        if (!hasGivenWay) {
          release?.();
          [release, hasGivenWay] = [undefined, true];
        }
        const why = run.host.redact(faultText(fault)).slice(0, 1000);
        if (!entry.goals?.includes(work.step(`mend-${turn}`)))
          run.record({ type: "task.sent-back", task: entry.task.id, why });
        return work.goal(`mend-${turn}`, { fault, earlier: "unfinished" });
      },
      stopOnce: (turn, fault) => parkOnce(work, turn, fault),
    });
  } finally {
    release?.();
  }
}
