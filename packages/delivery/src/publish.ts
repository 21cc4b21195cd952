// From a branch to the remote, and to a pull request.
import {
  advanceStep,
  concernsOf,
  doOutside,
  type MadeBranch,
  type RunWork,
  StepFailure,
  shortCommit,
} from "@dogged/core";
import { type Delivered, type Delivery, type Destination, updateBranch } from "./data.js";
import { pushStep } from "./remote/git-remote.js";
import { pullRequestStep } from "./remote/pull-request.js";
import { mergeWith } from "./revise.js";

/** Follows the remote with the user's own branch, unless they have checked that out or committed to it. */
export async function moveLocalBranch(
  { run }: Delivery,
  { name, commit: found }: Delivered,
  to: string,
): Promise<void> {
  const ref = { step: `branch-${name}-${shortCommit(to)}`, attempt: 1 };
  const isReplay = run.finishedAt(ref) !== undefined;
  const { done, error } = await run.step(ref, advanceStep, { name, found, to });
  if (isReplay || (done && !done.movedTo)) return;
  run.host.warn(
    `Your own branch ${name} was not moved to ${shortCommit(to)}, so pull it later. ${error?.message ?? ""}`.trim(),
  );
}

/**
 * Pushes a branch's commit. What someone else has pushed is never overwritten: it is merged in and verified. Before the
 * first push that takes a resume, as the remote's branch may be another piece of work of the same name.
 */
export async function push(delivery: Delivery, destination: Destination, given: Delivered): Promise<Delivered> {
  const { run } = delivery;
  let branch = given;
  for (let number = 1; !branch.pushed.includes(branch.commit); number++) {
    const { name, commit, pushed } = branch;
    const ref = { step: `push-${name}-${shortCommit(commit)}-${number}`, label: "push" };
    const isReplay = run.finishedAt({ ...ref, attempt: 1 }) !== undefined;
    const { divergedAt } = await doOutside(run, ref, pushStep, { destination, branch: name, commit });
    if (divergedAt === undefined)
      return updateBranch(
        delivery,
        { ...branch, pushed: [...pushed, commit] },
        `pushed ${name} to ${destination.remote}`,
      );
    if (pushed.length > 0 || number > 1) {
      const merged = await mergeWith(
        delivery,
        `merge-${shortCommit(commit)}-${shortCommit(divergedAt)}`,
        name,
        commit,
        divergedAt,
      );
      await moveLocalBranch(delivery, branch, merged);
      branch = updateBranch(delivery, { ...branch, commit: merged, since: merged });
      // A replay begins with the merged commit, and must find the same steps.
      number = 0;
    } else if (!isReplay || !delivery.data.resumedAfter.includes("remote-diverged")) {
      const message = `The remote ${destination.remote} has other commits on ${name}, so nothing was pushed.`;
      throw new StepFailure("remote-diverged", message, {
        hint: "Rename or delete that branch if it is other work. If you leave it, the two are merged and verified.",
      });
    }
  }
  return branch;
}

/** The run's branches: those that its kind has made, or else the one that was made of its files. */
export function madeBranches(delivery: Delivery, work: RunWork): readonly MadeBranch[] {
  const { run, data } = delivery;
  if (work.branches || !data.committed) return work.branches ?? [];
  const { state, host } = run;
  const { goalTerms: _terms, ...description } = work;
  const concerns = [...concernsOf(state, host.registry.runKind(state.kind).view?.(state)), ...data.concerns];
  const facts = { ...description, evidence: data.committed.evidence, concerns, usage: state.usage };
  return data.branches.flatMap(({ name, made: commit }) =>
    name === data.plan.name ? [{ ...facts, name, commit }] : [],
  );
}

/** Pushes one of the run's branches and opens its pull request, as far as that has not happened. */
export async function publish(delivery: Delivery, destination: Destination, made: MadeBranch): Promise<void> {
  const { run, data } = delivery;
  const { name, commit, onto } = made;
  const known = data.branches.find((branch) => branch.name === name);
  const fresh = { pushed: [], answered: [], ...known, name, commit, made: commit, since: commit };
  const branch = await push(delivery, destination, known?.made === commit ? known : fresh);
  const { forge } = destination;
  if (!forge || branch.pullRequest?.describes === commit) return;
  const { calls, timeMs } = run.state;
  const facts = { ...made, spent: name === data.plan.name ? { calls, timeMs } : undefined };
  const from = data.branches.find((other) => other.name === onto)?.made ?? data.plan.baseCommit;
  const input = { destination: { ...destination, forge }, base: onto ?? data.plan.base, from, facts };
  const ref = { step: `pull-request-${name}-${shortCommit(commit)}`, label: "pull request" };
  const pullRequest = { ...(await doOutside(run, ref, pullRequestStep, input)), describes: commit };
  const sort = made.concerns.length > 0 ? "draft pull request" : "pull request";
  updateBranch(delivery, { ...branch, pullRequest }, `${sort}: ${pullRequest.url}`);
}
