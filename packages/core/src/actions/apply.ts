import { existsSync } from "node:fs";
import { DoggedError, PROGRAM } from "@dogged/errors";
import { isRunEvent, type RunWorktree } from "../contracts/events.js";
import type { RunContext } from "../contracts/run-kind.js";
import type { StepRef } from "../contracts/run-state.js";
import type { Verified } from "../contracts/verified.js";
import { loadRun } from "../run/read.js";
import { isFinal } from "../run/status.js";
import type { OperateOptions, Runtime } from "../runtime/runtime.js";
import { runPaths } from "../store/paths.js";
import { openPayloads } from "../store/payloads.js";
import { verifiedBy } from "../verify/verified.js";
import { recordWorktree } from "../worktree/isolation.js";
import { type MergeChecks, mayTryAgain } from "../worktree/merge-checks.js";
import { type WorktreeMerge, worktreeMergeStep } from "../worktree/merge-step.js";
import { worktreeRemoveStep } from "../worktree/remove-step.js";

export interface Application extends Pick<WorktreeMerge, "applied" | "conflicts"> {
  /** Absent once it has been removed. */
  readonly worktree: string | undefined;
  /** What the worktree stays for: no merge brings these over. */
  readonly onlyCopies?: string[] | undefined;
  /** Why the rest of the work was not merged: the checks did not pass on the merged files. */
  readonly refused?: string | undefined;
}

export interface ApplyOptions extends Pick<OperateOptions, "signal" | "watch"> {
  /** The person's word that the files in conflict are right as they are. */
  readonly keep?: boolean | undefined;
  /** Merge without running any check. */
  readonly force?: boolean | undefined;
}

/** A step of this name that has not run yet. */
export function freshStep(run: Pick<RunContext, "finishedAt">, name: string): StepRef {
  let number = 1;
  while (run.finishedAt({ step: `${name}-${number}`, attempt: 1 }) !== undefined) number++;
  return { step: `${name}-${number}`, attempt: 1 };
}

/** A step that cannot enter its folder would stay open, and hold up every later command on the run. */
export function assertWorktreeKept(id: string, worktree: RunWorktree | undefined): void {
  if (!worktree || worktree.removed || existsSync(worktree.directory)) return;
  throw new DoggedError("no-worktree", `The worktree of ${id} is gone: ${worktree.directory}`, {
    hint: `${PROGRAM} diff ${id}`,
  });
}

/** The base of the latest merge that was no second look at conflicts. */
async function baseOfConflicts(runtime: Runtime, id: string): Promise<string | undefined> {
  const payloads = openPayloads(runPaths(runtime.host.project, id));
  let base: string | undefined;
  for await (const { event } of runtime.events(id)) {
    if (!isRunEvent(event) || event.type !== "step.started" || event.stepType !== worktreeMergeStep.name) continue;
    const { worktree, earlier } = worktreeMergeStep.input.parse(await payloads.load(event.input));
    if (!earlier && event.step.startsWith("apply-")) base = worktree.base;
  }
  return base;
}

/** What must pass on the merged files: the run's own checks, and those of the runs that have come in since it began. */
async function checksFor(
  runtime: Runtime,
  { state, input }: Applying,
  directory: string,
): Promise<MergeChecks | undefined> {
  const { host } = runtime;
  const own = verifiedBy(host, { state, input }).filter(({ root }) => root === directory || root === state.workspace);
  if (own.length === 0) return undefined;
  // A rerun has the worktree of a run that began before it.
  const since = own.reduce((earliest, { at }) => Math.min(earliest, at), state.createdAt);
  const others: Verified[] = [];
  for (const { id, updatedAt } of (await runtime.list()).runs) {
    const other = id !== state.id && Date.parse(updatedAt) >= since ? await loadRun(host, id) : undefined;
    if (other && !other.state.imported) others.push(...verifiedBy(host, other));
  }
  return { own, since, others: others.filter(({ root, at }) => root === state.workspace && at >= since) };
}

type Applying = Pick<RunContext, "state" | "step" | "finishedAt"> & { readonly input?: unknown };

/**
 * Merges a run's worktree into the workspace, unless the merged files fail its checks. A conflict leaves both sides; a run that is over loses its worktree.
 * `record` puts on record where that stands.
 */
export async function applyWorktree(
  runtime: Runtime,
  run: Applying,
  worktree: RunWorktree,
  { keep, force, record }: Pick<ApplyOptions, "keep" | "force"> & { record(now: Omit<RunWorktree, "directory">): void },
): Promise<Application> {
  const { id, workspace: into, outcome } = run.state;
  const { directory, conflicted } = worktree;
  assertWorktreeKept(id, worktree);
  if (worktree.removed) return { applied: [], conflicts: [], worktree: undefined };
  const merge = async (base: string, earlier?: WorktreeMerge): Promise<WorktreeMerge & { theirs: string }> => {
    const due = force ? undefined : await checksFor(runtime, run, directory);
    const checks = due && { ...due, overruled: keep && conflicted !== undefined, byHand: conflicted !== undefined };
    const input = { worktree: { directory, base }, into, earlier, settled: keep, checks };
    for (let trials = 1; ; trials++) {
      const ref = freshStep(run, "apply");
      const result = await run.step(ref, worktreeMergeStep, input);
      const { theirs = base, conflicts, objection } = result;
      if (objection && mayTryAgain(objection, trials)) continue;
      if (!objection) record({ base: theirs, conflicted: conflicts.length > 0 ? ref.step : undefined, removed: false });
      return { ...result, theirs };
    }
  };
  const earlier = conflicted && (await run.step({ step: conflicted, attempt: 1 }, worktreeMergeStep, { worktree }));
  const reviewed = earlier ? await merge((await baseOfConflicts(runtime, id)) ?? worktree.base, earlier) : undefined;
  const last =
    reviewed && (reviewed.conflicts.length > 0 || reviewed.objection)
      ? reviewed
      : await merge(reviewed?.theirs ?? worktree.base);
  const applied = last === reviewed ? last.applied : [...(reviewed?.applied ?? []), ...last.applied];
  const { conflicts, theirs, objection } = last;
  if (objection) return { applied, conflicts, worktree: directory, refused: objection.message };
  if (!force && applied.length > 0 && !isFinal(outcome?.status) && verifiedBy(runtime.host, run).length === 0)
    runtime.host.warn(`Run ${id} has not succeeded, so its work was merged unchecked.`);
  if (conflicts.length > 0 || !isFinal(outcome?.status)) return { applied, conflicts, worktree: directory };
  const removal = { directory, source: into, spent: theirs };
  const { removed, onlyCopies } = await run.step(freshStep(run, "remove-worktree"), worktreeRemoveStep, removal);
  record({ base: theirs, removed });
  return { applied, conflicts, worktree: removed ? undefined : directory, ...(onlyCopies && { onlyCopies }) };
}

/** A rerun works in the worktree of the run before it, so only the latest may change or remove that. */
export async function assertLatestIn(runtime: Runtime, id: string, verb: string): Promise<void> {
  const { worktree, createdAt } = await runtime.state(id);
  if (!worktree) return;
  for (const view of (await runtime.list()).runs) {
    const isLater = view.id !== id && Date.parse(view.createdAt) >= createdAt && view.parent === undefined;
    if (!isLater || (await runtime.state(view.id)).worktree?.directory !== worktree.directory) continue;
    throw new DoggedError("worktree-taken-over", `The rerun ${view.id} has taken over the worktree of ${id}.`, {
      hint: `${PROGRAM} ${verb} ${view.id}`,
    });
  }
}

/** Applies a run that was started with `worktree`. */
export async function applyRun(runtime: Runtime, id: string, options: ApplyOptions = {}): Promise<Application> {
  await assertLatestIn(runtime, id, "apply");
  const none = new DoggedError("no-worktree", `Run ${id} has no worktree: its work is in the workspace already.`, {
    hint: `${PROGRAM} diff ${id}`,
  });
  if (!(await runtime.state(id)).worktree) throw none;
  return runtime.operate(id, { ...options, writes: true }, async (run) => {
    const { worktree } = run.state;
    if (!worktree) throw none;
    const record = (now: Omit<RunWorktree, "directory">): void =>
      recordWorktree(run, { directory: worktree.directory, start: worktree.start, commit: worktree.commit, ...now });
    return applyWorktree(runtime, run, worktree, { ...options, record });
  });
}
