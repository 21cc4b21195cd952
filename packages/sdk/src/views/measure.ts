import {
  type Evidence,
  evidenceOfRun,
  isActive,
  loadRun,
  type RunEvidence,
  type RunView,
  savedView,
  saveMeasures,
  type WorkSize,
  workOf,
} from "@dogged/core";
import { isDoggedError } from "@dogged/errors";
import { uncommittedPaths } from "@dogged/workspace";
import { wholeChange } from "../overrides.js";
import type { Session } from "../session.js";
import { summaryOf } from "./changes.js";

const MOST_PATHS = 20;
const MOST_EVIDENCE = 100;

async function sizeOf(session: Session, view: RunView): Promise<WorkSize> {
  const { id, workspace, worktree, delivery } = view;
  const { files, added, removed } = await summaryOf(session, id, await wholeChange(session, id, () => undefined));
  const first = files.slice(0, MOST_PATHS).map(({ path }) => path);
  const paths = worktree || delivery ? first : await uncommittedPaths(workspace, first);
  return { files: files.length, added, removed, paths };
}

/** The checks that have passed on a run's work, and the tests that it has mended and added. */
async function evidenceOf({ runtime: { host } }: Session, id: string): Promise<RunEvidence> {
  const run = await loadRun(host, id);
  const { branches } = workOf(host, run);
  const all: RunEvidence[] = branches?.map(({ evidence }) => evidence) ?? [await evidenceOfRun(host, run)];
  const joined = (name: keyof Evidence): string[] =>
    [...new Set(all.flatMap((evidence) => evidence[name]))].slice(0, MOST_EVIDENCE);
  return { ...all[0], checks: joined("checks"), fixedTests: joined("fixedTests"), newTests: joined("newTests") };
}

/** Adds the size and the evidence of a run that has stopped. They are worked out once, and kept with its saved view. */
export async function measured(session: Session, view: RunView): Promise<RunView> {
  if (view.size !== undefined || isActive(view.status) || view.status === "interrupted") return view;
  const { project } = session.runtime.host;
  const saved = savedView(project, view.id);
  if (saved?.size !== undefined && saved.updatedAt === view.updatedAt)
    return { ...view, size: saved.size, evidence: saved.evidence };
  let measures: Pick<RunView, "size" | "evidence">;
  try {
    measures = { size: await sizeOf(session, view), evidence: await evidenceOf(session, view.id) };
  } catch (error) {
    // Its size is shown as unknown, and `diff` tells why.
    if (!isDoggedError(error)) throw error;
    measures = { size: null };
  }
  saveMeasures(project, view, measures);
  return { ...view, ...measures };
}
