import { apply, planEdits } from "./apply.js";
import type { Context } from "./context.js";
import { type RawPath, toText } from "./names.js";
import { blocked } from "./root-writer.js";
import { Survey } from "./survey.js";
import { type Change, changeOf, diffTrees, type Edits, finderIn } from "./trees.js";

export interface RestoreResult {
  /** The files as they were, with any ignored ones that were in the way. Restore this to undo. */
  readonly before: string;
  readonly after: string;
  readonly changes: Change[];
}

export async function restore(context: Context, tree: string, paths: RawPath[] | undefined): Promise<RestoreResult> {
  const { objects, coverage, scanner } = context;
  const now = (await scanner.scan()).tree;
  const wanted: Edits = new Map();
  if (paths) {
    const find = finderIn(objects, tree);
    for (const path of paths) wanted.set(path, await find(path));
  } else {
    for (const { path, to } of await diffTrees(objects, now, tree)) wanted.set(path, to);
  }

  const survey = new Survey(context, now);
  const edits: Edits = new Map();
  for (const [path, entry] of wanted) {
    if (coverage.isOffLimits(path)) {
      if (paths) throw blocked(path, "it is excluded from snapshots, or belongs to a repository's own files");
      continue;
    }
    const { inTheWay, blocker } = await survey.inspect(path, entry !== undefined);
    if (blocker)
      throw blocked(path, `${JSON.stringify(toText(blocker.path))} cannot be saved first (${blocker.reason})`);
    for (const obstacle of inTheWay) if (!edits.has(obstacle)) edits.set(obstacle, undefined);
    edits.set(path, entry);
  }
  const before = await survey.before();
  const { differences } = await planEdits(objects, before, edits);
  return { before, after: await apply(context, before, differences), changes: differences.map(changeOf) };
}
