import {
  collectEvidence,
  combined,
  type Evidence,
  isActive,
  loadRun,
  type RunView,
  readSnapshots,
  savedView,
  saveMeasures,
  verifiedBy,
  type WorkSize,
  workOf,
} from "@dogged/core";
import { ignoring, isDoggedError } from "@dogged/errors";
import type { TreePair } from "@dogged/workspace";
import { handlingFor } from "../overrides.js";
import type { Session } from "../session.js";

const MOST_PATHS = 20;
const MOST_EVIDENCE = 100;

/** All that a run has changed. A rerun has reused the work of the runs before it, or their worktree. */
export async function wholeChange(session: Session, { id, kind, overview }: RunView): Promise<TreePair | undefined> {
  const { runtime } = session;
  const { changes } = handlingFor(session, kind);
  const earlier = overview.lineage?.length && !(await runtime.state(id)).worktree ? overview.lineage : [];
  const pairs: (TreePair | undefined)[] = [];
  for (const run of earlier.toReversed()) pairs.push(await changes(runtime, run).catch(ignoring("unknown-run")));
  const own = await changes(runtime, id);
  if (pairs.length === 0) return own;
  const found = [...pairs, own].filter((pair) => pair !== undefined);
  return combined(await readSnapshots(runtime.host, id), found);
}

async function sizeOf(session: Session, view: RunView): Promise<WorkSize> {
  const pair = await wholeChange(session, view);
  if (!pair) return { files: 0, added: 0, removed: 0, paths: [] };
  const snapshots = await readSnapshots(session.runtime.host, view.id);
  const paths = (await snapshots.diff(pair.before, pair.after)).map(({ path }) => path);
  const lines = await snapshots.countLines(pair.before, pair.after);
  return { files: paths.length, ...lines, paths: paths.slice(0, MOST_PATHS) };
}

/** The checks that have passed on a run's work, and the tests that it has mended and added. */
export async function evidenceOf({ runtime: { host } }: Session, id: string): Promise<Evidence> {
  const run = await loadRun(host, id);
  const all = workOf(host, run).branches?.map(({ evidence }) => evidence) ?? [collectEvidence(verifiedBy(host, run))];
  const joined = (name: keyof Evidence): string[] =>
    [...new Set(all.flatMap((evidence) => evidence[name]))].slice(0, MOST_EVIDENCE);
  return { checks: joined("checks"), fixedTests: joined("fixedTests"), newTests: joined("newTests") };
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
