// From a run's files to a commit on its branch.
import {
  advanceStep,
  type CommitWorktree,
  closeWorktree,
  collectEvidence,
  doOutside,
  hasChecks,
  listed,
  openWorktreeAt,
  outsideStep,
  PROGRAM,
  type RunWork,
  recordWorktree,
  StepFailure,
  setUpAdvice,
  shortCommit,
  subjectOf,
} from "@dogged/core";
import { z } from "zod";
import { type Delivery, updateBranch } from "./data.js";
import { commitMended } from "./mend.js";
import { mergeWith } from "./revise.js";

const UNVERIFIED = {
  code: "unverified",
  message: "No check has passed on this work, so it is delivered as unverified.",
};

/** Brings the changes between two snapshots into a worktree, unless some of them conflict. */
export const takeChangesStep = outsideStep({
  name: "delivery-take-changes",
  input: z.object({ directory: z.string(), before: z.string(), after: z.string(), folder: z.string() }),
  value: z.object({ conflicts: z.array(z.string()) }),
  async run(
    { directory, before: base, after: theirs, folder: theirFolder },
    attempt,
  ): Promise<{ conflicts: string[] }> {
    const snapshots = attempt.snapshots(directory);
    const { conflicts } = await snapshots.merge({ base, theirs, theirFolder, dryRun: true });
    await attempt.assertOwner();
    if (conflicts.length === 0) await snapshots.merge({ base, theirs, theirFolder });
    return { conflicts: conflicts.map(({ path }) => path) };
  },
});

/** Stops a `ship`. The next one begins anew, so its worktree goes. */
async function giveUp(
  { run }: Delivery,
  step: string,
  worktree: CommitWorktree,
  code: string,
  what: string,
): Promise<never> {
  await closeWorktree(run, `${step}~remove`, worktree.directory, worktree.tree);
  const hint =
    (code === "checks-fail" && setUpAdvice(run.host)) ||
    `Commit the files that it builds on, or name the right commit with \`${PROGRAM} ship ${run.state.id} --base REF\`.`;
  throw new StepFailure(code, `The run's own changes, without your uncommitted files, ${what}`, { hint });
}

async function worktreeWithWork(delivery: Delivery, step: string): Promise<CommitWorktree> {
  const { run, data } = delivery;
  const { worktree: own, root: folder } = run.state;
  if (!data.shipped) {
    if (own?.commit && own.start && !own.removed)
      return { directory: own.directory, commit: own.commit, tree: own.start };
    const hint = `To commit its changes all the same: ${PROGRAM} ship ${run.state.id}`;
    throw new StepFailure("no-worktree", "The run's worktree is gone.", { hint });
  }
  const worktree = await openWorktreeAt(run, `${step}~worktree`, data.plan.start);
  const input = { ...data.shipped, directory: worktree.directory, folder };
  const { conflicts } = await doOutside(run, { step: `${step}~changes` }, takeChangesStep, input);
  if (conflicts.length === 0) return worktree;
  return giveUp(
    delivery,
    step,
    worktree,
    "does-not-apply",
    `do not fit ${shortCommit(worktree.commit)}: ${listed(conflicts)}.`,
  );
}

async function commitRun(delivery: Delivery, step: string, work: RunWork): Promise<string> {
  const { data } = delivery;
  const worktree = await worktreeWithWork(delivery, step);
  const subject = subjectOf(work.title);
  const message = { subject, body: work.reason };
  const onFailingChecks =
    data.shipped &&
    ((facts: string, tree: string) =>
      giveUp(delivery, step, { ...worktree, tree }, "checks-fail", `fail the checks.\n${facts}`));
  const { commit, tree, verified } = await commitMended(delivery, { step, worktree, message, onFailingChecks });
  const isVerified = hasChecks(verified);
  const concerns =
    isVerified || commit === worktree.commit ? delivery.data.concerns : [...delivery.data.concerns, UNVERIFIED];
  delivery.update({
    committed: {
      commit,
      verified: isVerified,
      evidence: collectEvidence(verified),
      worktree: { directory: worktree.directory, tree },
    },
    concerns,
  });
  return commit;
}

/** If someone else has moved the branch, the run stops once. A resume then merges their commits with its own. */
async function advance(delivery: Delivery, step: string, made: string): Promise<string> {
  const { run } = delivery;
  const { name } = delivery.data.plan;
  let { found } = delivery.data.plan;
  for (let number = 1, to = made; ; number++) {
    const ref = { step: `${step}~branch-${name}-${number}`, label: "branch" };
    const isReplay = run.finishedAt({ ...ref, attempt: 1 }) !== undefined;
    const { movedTo } = await doOutside(run, ref, advanceStep, { name, found, to });
    if (movedTo === undefined) return to;
    if (number % 2 === 0)
      [to, found] = [await mergeWith(delivery, `${step}-merge-${name}-${number}`, name, to, movedTo), movedTo];
    else if (!isReplay || !delivery.data.resumedAfter.includes("branch-moved")) {
      const message = `The branch ${name} is at ${shortCommit(movedTo)}, which the run did not start from, so it was left there. The run's work is the commit ${shortCommit(to)}.`;
      const hint = `\`${PROGRAM} ship ${run.state.id} --branch NAME\` takes another branch. To have the two merged and verified:`;
      throw new StepFailure("branch-moved", message, { hint });
    }
  }
}

/** Commits the run's work and moves its branch there, unless that has happened. A run that changed nothing gets no branch. */
export async function deliverToBranch(delivery: Delivery, work: RunWork): Promise<void> {
  const { run } = delivery;
  const { plan, version, shipped, branches } = delivery.data;
  const step = `delivery-${version}`;
  const made = delivery.data.committed?.commit ?? (await commitRun(delivery, step, work));
  if (!branches.some(({ name }) => name === plan.name) && (shipped || made !== plan.start)) {
    const commit = await advance(delivery, step, made);
    const branch = {
      name: plan.name,
      commit,
      made: commit,
      since: commit === made ? plan.start : commit,
      pushed: [],
      answered: [],
    };
    updateBranch(delivery, branch, `committed ${shortCommit(commit)} on ${plan.name}`);
  }
  // Until a branch has the commit, the worktree's HEAD is what keeps it.
  const { directory = "", tree = "" } = delivery.data.committed?.worktree ?? {};
  const removed = await closeWorktree(run, `${step}~remove`, directory, tree);
  const { worktree } = run.state;
  if (removed && worktree?.directory === directory && !worktree.removed)
    recordWorktree(run, { ...worktree, base: tree, removed });
}
