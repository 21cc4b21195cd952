import { parentOf, withParents } from "../run/state.js";
import type { Edit } from "./inheritance.js";
import type { Stretch } from "./stretches.js";

/** An edit in one run. For a hand edit, `at` is the position in the journal by which it had been made. */
export interface TimedEdit extends Edit {
  readonly at: number;
}

export type Differ = (from: string, to: string) => Promise<readonly string[]>;

/** Stretches that overlap, in the order in which they began. `last` is the one that ended last. */
interface Burst {
  readonly first: Stretch;
  last: Stretch;
  readonly writers: Stretch[];
}

function burstsOf(stretches: readonly Stretch[]): Burst[] {
  const bursts: Burst[] = [];
  for (const stretch of stretches.toSorted((a, b) => a.from - b.from)) {
    const latest = bursts.at(-1);
    const burst = latest && stretch.from <= latest.last.to ? latest : { first: stretch, last: stretch, writers: [] };
    if (burst !== latest) bursts.push(burst);
    if (stretch.to > burst.last.to) burst.last = stretch;
    if (stretch.changed.length > 0) burst.writers.push(stretch);
  }
  return bursts;
}

/** Snapshots of nodes that ran side by side are not taken in the journal's order, so each writer is asked itself. */
async function editsBetween(earlier: Burst, later: Burst, differ: Differ): Promise<string[]> {
  const [from, to] = [earlier.last.after, later.first.before];
  const paths = new Set(await differ(from, to));
  const acquit = async ({ changed }: Stretch, ownFrom: string, ownTo: string): Promise<void> => {
    if ((ownFrom === from && ownTo === to) || !changed.some((path) => paths.has(path))) return;
    const differing = new Set(await differ(ownFrom, ownTo));
    for (const path of changed) if (!differing.has(path)) paths.delete(path);
  };
  for (const writer of earlier.writers) await acquit(writer, writer.after, to);
  for (const writer of later.writers) await acquit(writer, from, writer.before);
  return [...paths];
}

/** A path that several nodes saw change belongs to them all. */
function editsWithin({ writers, last }: Burst): TimedEdit[] {
  const witnesses = new Map<string, [Stretch, ...Stretch[]]>();
  for (const writer of writers) {
    for (const path of writer.changed) witnesses.get(path)?.push(writer) ?? witnesses.set(path, [writer]);
  }
  const edits = new Map<string, TimedEdit & { paths: string[] }>();
  for (const [path, stretches] of witnesses) {
    const key = stretches.map(({ from }) => from).join();
    const nodes = [...new Set(stretches.map(({ node }) => node))];
    const undeclared = stretches.some((stretch) => stretch.undeclared) || undefined;
    const edit = { nodes, paths: [path], before: stretches[0].before, undeclared, at: last.to };
    edits.get(key)?.paths.push(path) ?? edits.set(key, edit);
  }
  return [...edits.values()];
}

function moment(tree: string, at: number): Burst {
  const stretch = { node: "", from: at, to: at, before: tree, after: tree, changed: [] };
  return { first: stretch, last: stretch, writers: [] };
}

/** Every change from `start` to `now`, in order: those of the nodes, and as hand edits all the rest. */
export async function editsOf(
  stretches: readonly Stretch[],
  start: string,
  now: string,
  differ: Differ,
): Promise<TimedEdit[]> {
  const edits: TimedEdit[] = [];
  const byHand = (paths: readonly string[], before: string, at: number): void => {
    if (paths.length > 0) edits.push({ nodes: [], paths, before, at });
  };
  let earlier = moment(start, 0);
  for (const burst of [...burstsOf(stretches), moment(now, Infinity)]) {
    const { first, last } = burst;
    byHand(await editsBetween(earlier, burst, differ), earlier.last.after, first.from);
    const within = editsWithin(burst);
    const owned = new Set(within.flatMap(({ paths }) => paths));
    const others = (await differ(first.before, last.after)).filter((path) => !owned.has(path));
    for (const edit of within) edits.push(edit);
    byHand(others, first.before, last.to);
    earlier = burst;
  }
  return edits;
}

/**
 * Marks what a rollback undoes: for each path, the changes of reset nodes back to the last change that must stay.
 * `kept` has the paths where such a change leaves some work of a reset node in place.
 */
export function markRollback(
  history: readonly Edit[],
  reset: ReadonlySet<string>,
): { history: Edit[]; kept: string[] } {
  const [fixed, fixedFolders, kept] = [new Set<string>(), new Set<string>(), new Set<string>()];
  // Bringing back a file would remove a folder of the same name, and the other way round.
  const isFree = (path: string): boolean => !fixedFolders.has(path) && !withParents(path).some((at) => fixed.has(at));
  const marked = history.toReversed().map((edit): Edit => {
    const owners = edit.nodes.filter((node) => reset.has(node));
    const isTheirs = owners.length > 0 && owners.length === edit.nodes.length && !edit.undeclared;
    const undo = isTheirs ? edit.paths.filter(isFree) : [];
    const undone = new Set(undo);
    for (const path of edit.paths.filter((each) => !undone.has(each))) {
      if (owners.length > 0) kept.add(path);
      fixed.add(path);
      for (const folder of withParents(parentOf(path))) fixedFolders.add(folder);
    }
    return undo.length > 0 ? { ...edit, undo } : edit;
  });
  return { history: marked.reverse(), kept: [...kept].sort() };
}

/** What to restore, in this order: each path once, to what it was before the oldest change that is undone. */
export function rollbackTargets(history: readonly Edit[]): { tree: string; paths: string[] }[] {
  const seen = new Set<string>();
  const targets = history.map(({ before, undo = [] }) => ({
    tree: before,
    paths: undo.filter((path) => !seen.has(path) && seen.add(path)),
  }));
  return targets.filter(({ paths }) => paths.length > 0).reverse();
}

/** The history as it stands once its rollback is done, or as it was if it never began. */
export function afterRollback(history: readonly Edit[], done: boolean): Edit[] {
  return history.flatMap(({ undo, ...edit }) => {
    const undone = new Set(done ? undo : []);
    const paths = edit.paths.filter((path) => !undone.has(path));
    return paths.length > 0 ? [{ ...edit, paths }] : [];
  });
}
