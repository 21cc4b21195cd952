import { pathSet } from "@dogged/path-set";
import type { FileSource } from "@dogged/workspace";
import { type Authors, authorsOf, type GuardedStep } from "./authors.js";
import { findBreach } from "./breach.js";
import type { Span } from "./spans.js";

/** What the changes of one span mean under the step's policy. */
export interface Findings extends Authors {
  readonly changed: readonly string[];
  /** To be undone, with what each should hold. */
  readonly breached: ReadonlyMap<string, FileSource>;
  readonly made: readonly string[];
  /** Outside the step's `writes`, with nobody else to have changed them. */
  readonly outside: readonly string[];
  /** Changed although the step may not, and perhaps by someone else. */
  readonly noticed: readonly string[];
}

async function weigh(span: Span, step: GuardedStep, own: ReadonlySet<string>, authors: Authors): Promise<Findings> {
  const { snapshots, policy } = step;
  const pair = { before: authors.before, after: span.closing.tree };
  const all = pair.before === pair.after ? [] : await snapshots.diff(pair.before, pair.after);
  const allowed = policy.readOnly ? pathSet([]) : policy.writes && pathSet(policy.writes);
  const changed = all.map(({ path }) => path);
  // A file that has only stopped being ignored may have been there all along.
  const revealed = new Set(await snapshots.unseen(pair.before, allowed || policy.protection ? changed : []));
  const changes = all.filter(({ path }) => path !== policy.exempt && !revealed.has(path));
  const { files: breached, made } = await findBreach(snapshots, pair, changes, policy, own);
  const strayed = changes.map(({ path }) => path).filter((path) => allowed?.has(path) === false);
  const hasRival = (path: string): boolean => authors.rivalFor(path) !== undefined;
  if (policy.readOnly) for (const path of strayed.filter(hasRival)) breached.delete(path);
  const left = strayed.filter((path) => !breached.has(path));
  const isNoticed = (path: string): boolean => policy.readOnly !== undefined || hasRival(path);
  return {
    ...authors,
    changed,
    breached,
    made,
    noticed: left.filter(isNoticed),
    outside: left.filter((path) => !isNoticed(path)),
  };
}

/** `own`: the tests and manifests that the run made earlier. */
export async function findingsOf(span: Span, step: GuardedStep, own: ReadonlySet<string>): Promise<Findings> {
  const first = await weigh(span, step, own, await authorsOf(span, step, span.opening.position));
  const isClean = first.breached.size + first.outside.length + first.noticed.length === 0;
  // Before a step is blamed, the whole log is read for work that had begun before it.
  return isClean ? first : weigh(span, step, own, await authorsOf(span, step, 0));
}
