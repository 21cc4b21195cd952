// The merged files are tried in the worktree, so that the workspace never holds a merge that fails.
import { isManifest } from "@dogged/verifier";
import { hasPassed } from "@dogged/verifier/schema";
import { type MergeOptions, pathsBetween } from "@dogged/workspace";
import { z } from "zod";
import type { Attempt } from "../contracts/step-type.js";
import { type Verified, verifiedSchema } from "../contracts/verified.js";
import { type Objection, objectionSchema, recheck } from "../verify/recheck.js";
import { identityOf, nameOf, staleIn } from "../verify/verified.js";

export const mergeChecksSchema = z.object({
  /** What was verified in the worktree. */
  own: z.array(verifiedSchema),
  /** When the worktree was made. What this run has verified in the workspace since then must still pass too. */
  since: z.number(),
  /** The same from other runs. */
  others: z.array(verifiedSchema).optional(),
  /** A person has said that their side of a conflict is right. So a failure is a concern, and stops nothing. */
  overruled: z.boolean().optional(),
  /** A person has settled a conflict. That counts the same if nothing is left to merge, as a refusal would spare no file. */
  byHand: z.boolean().optional(),
});
export type MergeChecks = z.infer<typeof mergeChecksSchema>;

export interface Trial {
  readonly checks: MergeChecks;
  readonly into: string;
  readonly directory: string;
  readonly sides: MergeOptions;
}

const outcomeSchema = z.object({
  /** The merged files, if the checks have passed on them. */
  passedOn: z.string().optional(),
  objection: objectionSchema.optional(),
});
type Outcome = z.infer<typeof outcomeSchema>;

const planSchema = z.object({
  before: z.string(),
  tree: z.string(),
  hasConflicts: z.boolean(),
  due: z.array(z.object({ work: verifiedSchema, isOwn: z.boolean() })),
});
type Plan = z.infer<typeof planSchema>;

/** A command that is not plainly a check may have effects, and is never run for a merge. */
export const onlyJudges = ({ command }: Verified): boolean => !command || command.isCheck;

async function planTrial(attempt: Attempt, { checks, into, sides }: Trial): Promise<Plan> {
  const snapshots = attempt.snapshots(into);
  const { before, after: tree, conflicts } = await snapshots.merge({ ...sides, dryRun: true });
  const hasConflicts = conflicts.length > 0;
  const own = hasConflicts ? [] : await staleIn(snapshots, checks.own.filter(onlyJudges), tree);
  const isMeant = (work: Verified): boolean =>
    work.root === into && work.at >= checks.since && (!work.command || (work.merged === true && onlyJudges(work)));
  const known = new Set(checks.own.map(identityOf));
  const all = [...(checks.others ?? []), ...attempt.verified].filter(isMeant);
  const others = own.length > 0 ? await staleIn(snapshots, all, tree) : [];
  const due = [...own, ...others.filter((work) => !known.has(identityOf(work)))];
  return { before, tree, hasConflicts, due: due.map((work) => ({ work, isOwn: own.includes(work) })) };
}

/** Has the worktree hold the merged files for the length of `work`. Safe to repeat after a crash. */
async function withMergedFiles<Value>(
  attempt: Attempt,
  { directory, sides }: Trial,
  tree: string,
  work: () => Promise<Value>,
): Promise<Value> {
  const worktree = attempt.snapshots(directory);
  const own = await attempt.once("own-files", z.string(), async () => (await worktree.takeWith(sides.base)).tree);
  await attempt.assertOwner();
  await attempt.once("put-in-place", z.string(), async () => (await worktree.restore(tree, { expected: own })).after);
  try {
    return await work();
  } finally {
    await attempt.assertOwner();
    // With no runner, a person may have edited a file here.
    await worktree.restore(own, { expected: attempt.resumed ? tree : undefined });
  }
}

type Rechecked = Awaited<ReturnType<typeof recheck>>;

const failuresIn = ({ checks }: Rechecked): string[] =>
  checks.flatMap((check, index) => {
    const tests = (check.tests?.failing ?? []).map(({ file, name }) => `${index} ${file} ${name}`);
    return hasPassed(check) ? [] : [`${index}`, ...tests];
  });

/** The first objection to the merged files, which `root` holds. */
async function runChecks(attempt: Attempt, { into, sides }: Trial, plan: Plan, root: string): Promise<Outcome> {
  const { before, tree, due } = plan;
  const incoming = await pathsBetween(attempt.snapshots(into), sides.theirs, tree);
  const mayLackDependencies = root !== into && incoming.some(isManifest);
  for (const [index, { work, isOwn }] of due.entries()) {
    const place = { part: `merged-${index + 1}`, root, tree, before };
    const found = await recheck(attempt, work, place);
    let objection: Objection | undefined = found.objection;
    if (objection?.reason === "failed" && mayLackDependencies && !work.command) {
      const copy = { ...place, part: `copy-${index + 1}`, root: into, inCopy: true };
      if (!attempt.host.executorAbilities.copiesFiles && !(await recheck(attempt, work, copy)).objection) continue;
    }
    if (objection?.reason === "failed" && !isOwn) {
      // What fails without the merge too is not its doing.
      const unmerged = await recheck(attempt, work, {
        part: `unmerged-${index + 1}`,
        root: into,
        tree: before,
        before,
      });
      const failedAlready = failuresIn(unmerged);
      if (unmerged.objection?.reason !== "failed") objection = unmerged.objection ?? objection;
      else if (failuresIn(found).every((failure) => failedAlready.includes(failure))) continue;
    }
    const whose = work.run.startsWith(attempt.runId) ? nameOf(work) : `run ${work.run}`;
    const subject = isOwn ? "The merged files fail" : `The merged files fail the checks of ${whose}`;
    if (objection?.reason === "failed")
      return { objection: { ...objection, message: `${subject}: ${objection.message}` } };
    if (objection) return { objection };
  }
  return { passedOn: tree };
}

async function decide(attempt: Attempt, trial: Trial): Promise<Outcome> {
  const { into, sides } = trial;
  const plan = await attempt.once("trial", planSchema, () => planTrial(attempt, trial));
  const { before, tree, hasConflicts, due } = plan;
  if (hasConflicts) return {};
  if (due.length === 0) return { passedOn: tree };
  if (tree === before) return runChecks(attempt, trial, plan, into);
  const outcome = await withMergedFiles(attempt, trial, tree, () => runChecks(attempt, trial, plan, trial.directory));
  if (outcome.objection || (await attempt.snapshots(into).merge({ ...sides, dryRun: true })).after === tree)
    return outcome;
  return {
    objection: { reason: "unsteady", message: "The workspace kept changing while the merged files were checked." },
  };
}

/** Whether the merge may be made. With conflicts there is nothing to judge yet, and so no objection. */
export async function tryMerge(attempt: Attempt, trial: Trial): Promise<Outcome> {
  const known = await attempt.recall("tried", outcomeSchema);
  if (known) return known;
  let outcome = await decide(attempt, trial);
  const plan = await attempt.recall("trial", planSchema);
  const { overruled, byHand } = trial.checks;
  if ((overruled || (byHand && plan?.tree === plan?.before)) && outcome.objection?.reason === "failed") {
    const message = `${outcome.objection.message.split("\n", 1)[0]} The files in conflict stay as a person has settled them.`;
    attempt.concerns(`merge:${trial.directory}`, [{ code: "merged-files-fail", message }]);
    attempt.host.warn(message);
    outcome = {};
  }
  await attempt.note("tried", outcome);
  return outcome;
}

/** Puts on record that the work is in the workspace now. Without `passedOn`, each keeps the tree that it passed on. */
export function recordMerged(attempt: Attempt, own: readonly Verified[], into: string, passedOn?: string): void {
  const at = attempt.host.clock.now();
  const moved = (work: Verified): Verified =>
    passedOn && onlyJudges(work) ? { ...work, root: into, tree: passedOn, at, merged: true } : { ...work, root: into };
  attempt.recordVerified(own.map(moved));
}

const MOST_TRIALS = 3;

/** Whether another attempt of the merge may get a verdict where this one got none. */
export function mayTryAgain({ reason }: Objection, trials: number): boolean {
  return (reason === "lost" || reason === "unsteady") && trials < MOST_TRIALS;
}
