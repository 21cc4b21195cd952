import { type CommitMessage, closeWorktree, doOutside, moveOntoStep, openWorktreeAt } from "@dogged/core";
import type { Delivery } from "./data.js";
import { type CommittedWork, commitMended } from "./mend.js";

export interface Revision {
  readonly step: string;
  /** The commit to go on from. */
  readonly head: string;
  /** What the work is compared with: an ancestor of `head`, or else a commit that is merged with it. */
  readonly onto: string;
  readonly isMerge: boolean;
  readonly message: CommitMessage;
  readonly request?: string | undefined;
}

/** Makes a verified commit on top of one that was delivered, in a worktree of its own. Calling it again replays it. */
export async function revise(
  delivery: Delivery,
  { step, head, onto, isMerge, message, request }: Revision,
): Promise<CommittedWork> {
  const { run } = delivery;
  const opened = await openWorktreeAt(run, `${step}~worktree`, onto);
  const { worktree, tree, conflicts } = await doOutside(run, { step: `${step}~merge` }, moveOntoStep, {
    worktree: opened,
    onto,
    more: [head],
  });
  const fault = conflicts.length > 0 ? ({ cause: "conflicts", paths: conflicts } as const) : undefined;
  const parents = isMerge ? [head, onto] : [head];
  const committed = await commitMended(delivery, { step, worktree, tree, fault, parents, message, request });
  await closeWorktree(run, `${step}~remove`, worktree.directory, committed.tree);
  return committed;
}

/** Merges the commits that someone else has put on a branch with Dogged's, and gives the verified result. */
export async function mergeWith(
  delivery: Delivery,
  step: string,
  branch: string,
  ours: string,
  theirs: string,
): Promise<string> {
  const message = { subject: `Merge the other commits of ${branch}` };
  return (await revise(delivery, { step, head: ours, onto: theirs, isMerge: true, message })).commit;
}
