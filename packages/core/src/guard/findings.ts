import { pathSet } from "@dogged/path-set";
import type { Change, TreePair } from "@dogged/workspace";
import { type Authors, asIn, authorsOf, type GuardedStep, pathsOf } from "./authors.js";
import { type Breaches, findBreaches, type OwnWork } from "./protection.js";
import type { Span } from "./spans.js";

/** What the changes of one span mean under the step's policy. */
export interface Findings extends Authors, Breaches {
  readonly changed: readonly string[];
  /** Outside the step's `writes`, with nobody else to have changed them. */
  readonly outside: readonly string[];
  /** Changed although the step may not, and perhaps by someone else. */
  readonly noticed: readonly string[];
}

/** What was done to files that a step may not change. */
async function findBreach(
  { snapshots, policy: { protection, readOnly } }: GuardedStep,
  pair: TreePair,
  changes: readonly Change[],
  own: OwnWork,
): Promise<Breaches> {
  if (readOnly === "undo") return { breached: asIn(pair.before, pathsOf(changes)), made: [] };
  if (changes.length === 0 || !protection) return { breached: new Map(), made: [] };
  return findBreaches(snapshots, protection, pair, changes, own);
}

/** Goes by the activity log from the position `start` on. */
async function weigh(span: Span, step: GuardedStep, own: OwnWork, start: number): Promise<Findings> {
  const { snapshots, policy } = step;
  const authors = await authorsOf(span, step, start);
  const pair = { before: authors.before, after: span.closing.tree };
  const all = pair.before === pair.after ? [] : await snapshots.diff(pair.before, pair.after);
  const allowed = policy.readOnly ? pathSet([]) : policy.writes && pathSet(policy.writes);
  const changed = all.map(({ path }) => path);
  // A file that has only stopped being ignored may have been there all along.
  const revealed = new Set(await snapshots.unseen(pair.before, allowed || policy.protection ? changed : []));
  const changes = all.filter(({ path }) => path !== policy.exempt && !revealed.has(path));
  const { breached, made } = await findBreach(step, pair, changes, own);
  const strayed = changes.map(({ path }) => path).filter((path) => allowed?.has(path) === false);
  const hasRival = (path: string): boolean => authors.rivalFor(path) !== undefined;
  if (policy.readOnly) for (const path of strayed.filter(hasRival)) breached.delete(path);
  const left = strayed.filter((path) => !breached.has(path));
  const isNoticed = (path: string): boolean => policy.readOnly !== undefined || hasRival(path);
  const outside = left.filter((path) => !isNoticed(path));
  return { ...authors, changed, breached, made, noticed: left.filter(isNoticed), outside };
}

export async function findingsOf(span: Span, step: GuardedStep, own: OwnWork): Promise<Findings> {
  const first = await weigh(span, step, own, span.opening.position);
  const isClean = first.breached.size + first.outside.length + first.noticed.length === 0;
  // Before a step is blamed, the whole log is read for work that had begun before it.
  return isClean ? first : weigh(span, step, own, 0);
}
