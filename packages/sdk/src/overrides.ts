import { applyRun, isActive, type KindOverrides, PROGRAM, type RunView, rewindRun, runChanges } from "@dogged/core";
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
