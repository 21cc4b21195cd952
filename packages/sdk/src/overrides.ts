import { existsSync } from "node:fs";
import {
  applyRun,
  combined,
  followUpOf,
  isActive,
  type KindOverrides,
  PROGRAM,
  type RunView,
  readSnapshots,
  rewindRun,
  runChanges,
} from "@dogged/core";
import { ignoring } from "@dogged/errors";
import type { TreePair } from "@dogged/workspace";
import { reportSteps } from "./report/steps.js";
import type { Session } from "./session.js";

type Handling = Required<Omit<KindOverrides, "kind">>;

const USUAL: Handling = {
  changes: ({ host }, id, step) => runChanges(host, id, step),
  rewind: rewindRun,
  apply: applyRun,
  report: reportSteps,
  successor: async () => undefined,
  drive: (_runtime, handle) => handle,
  wait: (runtime, id, signal) => runtime.wait(id, signal),
};

/** How the operations that apply to every run treat one of this kind. */
export function handlingFor({ plugins }: Session, kind: string): Handling {
  return { ...USUAL, ...plugins.flatMap(({ overrides = [] }) => overrides).findLast((own) => own.kind === kind) };
}

export async function handlingOf(session: Session, id: string): Promise<Handling> {
  return handlingFor(session, (await session.runtime.state(id)).kind);
}

/**
 * All that the steps of a run and of its lineage have changed. `onMissing` hears of an earlier run that was removed.
 * Without it, that is an error.
 */
export async function wholeChange(
  session: Session,
  id: string,
  onMissing?: (run: string) => void,
): Promise<TreePair | undefined> {
  const { runtime } = session;
  const { lineage = [] } = (await runtime.status(id)).overview;
  const pairs: TreePair[] = [];
  let covered: string | undefined;
  for (const run of [id, ...lineage]) {
    const state = await runtime.state(run).catch(ignoring(...(onMissing || covered ? ["unknown-run"] : [])));
    if (!state && !covered) onMissing?.(run);
    if (!state || (covered && state.worktree?.directory === covered)) continue;
    // The change of a run in a worktree is all that this holds, also from the runs that worked there before.
    const { directory = "", removed } = state.worktree ?? {};
    covered = state.isolation?.inherited && (removed || existsSync(directory)) ? directory : undefined;
    const pair = await handlingFor(session, state.kind).changes(runtime, run);
    if (pair) pairs.unshift(pair);
  }
  return combined(await readSnapshots(runtime.host, id), pairs);
}

type RunFacts = Pick<RunView, "id" | "kind" | "status" | "createdAt">;

export async function successorOf(session: Session, run: RunFacts): Promise<string | undefined> {
  const { runtime } = session;
  if (isActive(run.status)) return undefined;
  const followUp = run.status === "succeeded" ? await followUpOf(runtime.host, run.id) : undefined;
  return followUp ?? handlingFor(session, run.kind).successor(runtime, run);
}

/** A run's own view knows nothing of its rerun or follow-up, as its journal is never touched for one. */
export async function withSuccessor(session: Session, view: RunView): Promise<RunView> {
  const child = await successorOf(session, view);
  if (child === undefined) return view;
  const overview = { ...view.overview, approvals: [], questions: [], actions: [] };
  const followedUp = child === (await followUpOf(session.runtime.host, view.id));
  const hint = `It was ${followedUp ? "followed up" : "rerun"}: ${PROGRAM} status ${child}`;
  return { ...view, child, ...(followedUp && { followedUp }), hint, overview };
}
