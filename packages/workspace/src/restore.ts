import { apply, planEdits } from "./apply.js";
import type { Context } from "./context.js";
import { unseenBy } from "./ignore-changes.js";
import { UNSTORED } from "./modes.js";
import { type PathsOption, parsePath, type RawPath, toText } from "./names.js";
import { blocked } from "./root-writer.js";
import { Survey } from "./survey.js";
import { type Change, changeOf, diffTrees, type Edits, finderIn, parseTree, sameEntry } from "./trees.js";

export interface KeptFile {
  readonly path: string;
  /**
   * `changed`: it no longer held what was expected. `oversized`: one of its versions is too large to store.
   * `ignored`: the tree lacks it only because it was ignored then.
   */
  readonly reason: "changed" | "oversized" | "ignored";
}

export interface RestoreResult {
  /** The files as they were, with any ignored ones that were in the way. Restore this to undo. */
  readonly before: string;
  readonly after: string;
  readonly changes: Change[];
  /** What was left as it is, if anything. */
  readonly kept?: KeptFile[];
}

export interface RestoreOptions extends PathsOption {
  /** A snapshot. A file that no longer holds what that says is kept as it is. */
  readonly expected?: string | undefined;
}

export async function restore(context: Context, tree: string, options: RestoreOptions): Promise<RestoreResult> {
  const { objects, coverage, scanner } = context;
  const paths = options.paths?.map(parsePath);
  const expected = options.expected && parseTree(options.expected);
  const now = (await scanner.scan()).tree;
  const wanted: Edits = new Map(paths ? [] : (await diffTrees(objects, now, tree)).map(({ path, to }) => [path, to]));
  const find = finderIn(objects, tree);
  for (const path of paths ?? []) wanted.set(path, await find(path));
  const absent = [...wanted].flatMap(([path, entry]) => (entry ? [] : [path]));
  const unseen = new Set(await unseenBy(context, tree, absent));
  const changed = new Set(expected ? (await diffTrees(objects, expected, now)).map(({ path }) => path) : []);

  const survey = new Survey(context, now);
  const edits: Edits = new Map();
  const kept: KeptFile[] = [];
  const keep = (path: RawPath, reason: KeptFile["reason"]): void => void kept.push({ path: toText(path), reason });
  for (const [path, entry] of wanted) {
    if (coverage.isOffLimits(path)) {
      if (paths) throw blocked(path, "it is excluded from snapshots, or belongs to a repository's own files");
      continue;
    }
    const { entry: present, inTheWay, blocker } = await survey.inspect(path, entry !== undefined);
    if (blocker)
      throw blocked(path, `${JSON.stringify(toText(blocker.path))} cannot be saved first (${blocker.reason})`);
    if (sameEntry(present, entry)) continue;
    if ([path, ...inTheWay].some((file) => changed.has(file))) keep(path, "changed");
    else if (present?.mode === UNSTORED || entry?.mode === UNSTORED) keep(path, "oversized");
    else if (unseen.has(path)) keep(path, "ignored");
    else {
      for (const obstacle of inTheWay) if (!edits.has(obstacle)) edits.set(obstacle, undefined);
      edits.set(path, entry);
    }
  }
  const plan = await planEdits(objects, await survey.before(), edits);
  const { after, written, missed } = await apply(context, plan);
  for (const { path } of missed) keep(path, "changed");
  return { before: plan.before, after, changes: written.map(changeOf), ...(kept.length > 0 && { kept }) };
}
