// A worktree is opened, worked in, merged and removed. Each part replays what is on record, and then carries on.
import type { Defaults } from "../contracts/host.js";
import type { RunContext } from "../contracts/run-kind.js";
import { type WorktreeMerge, worktreeMergeStep } from "./merge-step.js";
import { type Opened, type Worktree, worktreeOpenStep } from "./open-step.js";
import { worktreeRemoveStep } from "./remove-step.js";

type Steps = Pick<RunContext, "step" | "finishedAt">;

/** Runs `work` when no other work in the workspace is in its way. */
export type WorkspaceLock = <Value>(use: "read" | "exclusive", work: () => Promise<Value>) => Promise<Value>;

const unlocked: WorkspaceLock = (_use, work) => work();

interface Opening {
  readonly step: string;
  readonly label?: string;
  /** Names it among the run's worktrees. */
  readonly name: string;
  optionsFor(attempt: number): Defaults["worktree"];
  /** A failure that is on record is tried again, and not given once more. */
  readonly retriesFailure?: boolean;
  readonly lock?: WorkspaceLock | undefined;
}

/** Makes a worktree and sets it up. One that a pause cut short is made anew, so the status is never `interrupted`. */
export async function openWorktree(run: Steps, opening: Opening): Promise<Opened> {
  const { step, label, name, retriesFailure, lock = unlocked } = opening;
  for (let attempt = 1; ; attempt++) {
    const ref = { step, attempt, label };
    const isReplay = run.finishedAt(ref) !== undefined;
    const { setup, copy } = opening.optionsFor(attempt) ?? {};
    const open = (): Promise<Opened> => run.step(ref, worktreeOpenStep, { name, setup, copy });
    const opened = await (isReplay ? open() : lock("read", open));
    if (opened.status === "ready" || (opened.status !== "interrupted" && !(isReplay && retriesFailure))) return opened;
  }
}

export interface WorktreePlan {
  /** Names the worktree. Its steps add `~worktree`, `~merge` and `~remove`. */
  readonly step: string;
  readonly options: Defaults["worktree"];
  /** After a merge conflict: a person has said that the workspace's files are right as they are. */
  readonly settled?: boolean | undefined;
  readonly lock?: WorkspaceLock | undefined;
}

/** Makes at most one merge beyond those on record. `before` is that of the first. */
async function mergeBack(run: Steps, plan: WorktreePlan, worktree: Worktree): Promise<WorktreeMerge> {
  const { step, settled, lock = unlocked } = plan;
  let earlier: WorktreeMerge | undefined;
  let before: string | undefined;
  for (let attempt = 1; ; attempt++) {
    const ref = { step: `${step}~merge`, attempt };
    const isReplay = run.finishedAt(ref) !== undefined;
    const merge = (): Promise<WorktreeMerge> => run.step(ref, worktreeMergeStep, { worktree, earlier, settled });
    earlier = await (isReplay ? merge() : lock("exclusive", merge));
    before ??= earlier.before;
    if (earlier.conflicts.length === 0 || !isReplay) return { ...earlier, before };
  }
}

export interface WorktreeEnding {
  /** `work` was called only if this is `ready`. */
  readonly opened: Opened;
  readonly merge?: WorktreeMerge | undefined;
  /** Its folder, if that stays: for work that goes on, for a conflict, or as the only copy of something. */
  readonly kept?: string | undefined;
}

/** `work` says what becomes of its changes. To `discard` them removes the worktree only if it holds none. */
export async function inWorktree(
  run: Steps,
  plan: WorktreePlan,
  work: (worktree: Worktree) => Promise<"merge" | "discard" | "keep">,
): Promise<WorktreeEnding> {
  const { step, options, lock } = plan;
  const opened = await openWorktree(run, { step: `${step}~worktree`, name: step, optionsFor: () => options, lock });
  const { worktree } = opened;
  if (!worktree) return { opened };
  const { directory, base } = worktree;
  const fate = opened.status === "ready" ? await work(worktree) : "discard";
  const merge = fate === "merge" ? await mergeBack(run, plan, worktree) : undefined;
  if (fate === "keep" || merge?.conflicts.length) return { opened, merge, kept: directory };
  const removal = { directory, spent: merge?.theirs ?? base };
  const { removed } = await run.step({ step: `${step}~remove`, attempt: 1 }, worktreeRemoveStep, removal);
  return { opened, merge, kept: removed ? undefined : directory };
}
