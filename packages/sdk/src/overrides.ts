import {
  applyRun,
  combined,
  isActive,
  type KindOverrides,
  PROGRAM,
  type RunView,
  readSnapshots,
  rewindRun,
  runChanges,
} from "@dogged/core";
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

/** All that the steps of a run and of its lineage have changed. A worktree holds the earlier work already. */
export async function wholeChange(session: Session, id: string): Promise<TreePair | undefined> {
  const { runtime } = session;
  const [{ overview }, { worktree }] = [await runtime.status(id), await runtime.state(id)];
  const pairs: TreePair[] = [];
  for (const run of [...(worktree ? [] : (overview.lineage ?? [])).toReversed(), id]) {
    const pair = await (await handlingOf(session, run)).changes(runtime, run);
    if (pair) pairs.push(pair);
  }
  return combined(await readSnapshots(runtime.host, id), pairs);
}

type RunFacts = Pick<RunView, "id" | "kind" | "status" | "createdAt">;

export async function successorOf(session: Session, run: RunFacts): Promise<string | undefined> {
  return isActive(run.status) ? undefined : handlingFor(session, run.kind).successor(session.runtime, run);
}

/** A run's own view knows nothing of its rerun, as its journal is never touched for one. */
export async function withSuccessor(session: Session, view: RunView): Promise<RunView> {
  const child = await successorOf(session, view);
  if (child === undefined) return view;
  const overview = { ...view.overview, approvals: [], questions: [], actions: [] };
  return { ...view, child, hint: `It was rerun: ${PROGRAM} status ${child}`, overview };
}
