import { pathSet } from "@dogged/path-set";
import type { Change, FileSource, TreePair } from "@dogged/workspace";
import { type Authors, authorsOf, type GuardedStep } from "./authors.js";
import { repairManifest } from "./manifests.js";
import { guardingOf } from "./protection.js";
import type { Span } from "./spans.js";

/** What the changes of one span mean under the step's policy. */
export interface Findings extends Authors {
  readonly changed: readonly string[];
  /** To be undone, with what each should hold. Of a manifest, only a part may have to be put back. */
  readonly breached: Map<string, FileSource>;
  /** New tests and manifests, which are no breach. */
  readonly made: readonly string[];
  /** Outside the step's `writes`, with nobody else to have changed them. */
  readonly outside: readonly string[];
  /** Changed although the step may not, and perhaps by someone else. */
  readonly noticed: readonly string[];
}

/** What was done to files that a step may not change. */
async function findBreach(
  { snapshots, policy: { protection, readOnly } }: GuardedStep,
  { before, after }: TreePair,
  changes: readonly Change[],
  own: ReadonlySet<string>,
): Promise<Pick<Findings, "breached" | "made">> {
  const found = { breached: new Map<string, FileSource>(), made: [] as string[] };
  if (changes.length === 0 || (!protection && readOnly !== "undo")) return found;
  const guarding = protection && guardingOf(protection, snapshots.root, await snapshots.links(before));
  for (const { path, kind } of changes) {
    const how = readOnly === "undo" ? "whole" : guarding?.(path);
    if (!how) continue;
    const isOwn = how !== "whole" && (kind === "added" || own.has(path));
    if (isOwn && !own.has(path)) found.made.push(path);
    if (how !== "part") {
      if (!isOwn) found.breached.set(path, { tree: before });
      continue;
    }
    const [was, is] = [await snapshots.read(before, path), await snapshots.read(after, path)].map((b) => b?.toString());
    const text = repairManifest(path, was, is, protection?.packageScripts === true && !isOwn);
    if (text !== is) found.breached.set(path, text === was || text === undefined ? { tree: before } : { text });
  }
  return found;
}

/** Goes by the activity log from the position `start` on. */
async function weigh(span: Span, step: GuardedStep, own: ReadonlySet<string>, start: number): Promise<Findings> {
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

/** `own`: the tests and manifests that the run made earlier, and may change. */
export async function findingsOf(span: Span, step: GuardedStep, own: ReadonlySet<string>): Promise<Findings> {
  const first = await weigh(span, step, own, span.opening.position);
  const isClean = first.breached.size + first.outside.length + first.noticed.length === 0;
  // Before a step is blamed, the whole log is read for work that had begun before it.
  return isClean ? first : weigh(span, step, own, 0);
}
