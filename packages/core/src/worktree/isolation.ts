// Runs that do all their work in one worktree.

import { PROGRAM } from "@dogged/errors";
import type { Outcome, RunEvent, RunWorktree } from "../contracts/events.js";
import type { Defaults } from "../contracts/host.js";
import type { RunContext } from "../contracts/run-kind.js";
import type { RunState } from "../contracts/run-state.js";
import { describeLack, missingDependencies } from "./dependencies.js";
import { type Worktree, worktreeOpenStep } from "./open-step.js";

export function recordWorktree(run: Pick<RunContext, "record">, worktree: RunWorktree): void {
  const event: RunEvent = { type: "run.isolated", ...worktree };
  run.record(event);
}

/** An outcome only if the worktree cannot be had. A resume tries again, with the config as it is then. */
export async function openRunWorktree(
  run: Pick<RunContext, "step" | "finishedAt" | "state" | "host">,
  { step, name, commit }: { readonly step: string; readonly name: string; readonly commit?: string | undefined },
  options: Defaults["worktree"],
): Promise<{ worktree: Worktree } | { outcome: Outcome }> {
  for (let attempt = 1; ; attempt++) {
    const ref = { step, attempt, label: "worktree" };
    const isReplay = run.finishedAt(ref) !== undefined;
    const current = attempt > 1 ? run.host.defaults.worktree : undefined;
    const opening = { name, commit, setup: current?.setup ?? options?.setup, copy: current?.copy ?? options?.copy };
    const { status, worktree, message } = await run.step(ref, worktreeOpenStep, opening);
    if (status === "ready" && worktree) return { worktree };
    if (status === "interrupted" || isReplay) continue;
    const hint = `${PROGRAM} resume ${run.state.id}`;
    return { outcome: { status: "blocked", reason: "setup-failed", message, hint } };
  }
}

/** Moves a run that has asked for it into its worktree. It stops once if the project's dependencies are not there. */
export async function isolate(run: RunContext): Promise<Outcome | undefined> {
  const { id, isolation, worktree, workspace } = run.state;
  if (!isolation || worktree) return undefined;
  const { commit } = isolation;
  const usual = run.host.defaults.worktree;
  const opened = await openRunWorktree(run, { step: "~worktree", name: "~run", commit }, usual);
  if ("outcome" in opened) return opened.outcome;
  const { directory, base } = opened.worktree;
  recordWorktree(run, { directory, base, start: base, commit });
  const missing =
    usual?.setup || run.host.executorAbilities.setsUpWorktrees ? [] : missingDependencies(workspace, directory);
  if (missing.length === 0) return undefined;
  const { message, advice } = describeLack(workspace, directory, missing);
  const hint = `${advice} Then, or to go on without them: ${PROGRAM} resume ${id}`;
  return { status: "blocked", reason: "dependencies-missing", message: `${message} Nothing was started.`, hint };
}

export function withApplyHint(outcome: Outcome, { id, worktree }: RunState): Outcome {
  if (!worktree) return outcome;
  if (outcome.status === "succeeded") return { ...outcome, hint: `${PROGRAM} apply ${id}` };
  if (outcome.status !== "failed") return outcome;
  const hint = `Its files are in ${worktree.directory}, so make any fix there. ${outcome.hint ?? ""}`;
  return { ...outcome, hint: hint.trim() };
}
