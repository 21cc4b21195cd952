import { join } from "node:path";
import { makeDirectory } from "@dogged/system";
import { apply, planEdits, writeDifferences } from "./apply.js";
import type { Context } from "./context.js";
import { type FileConflict, mergeFile, mergeModes } from "./merge-file.js";
import { isFileMode, UNSTORED } from "./modes.js";
import { isInsideGit, parsePath, toText } from "./names.js";
import { hasNote, keyOf, writeNote } from "./store.js";
import { Survey } from "./survey.js";
import { type Change, changeOf, type Difference, diffTrees, type Edits, type Entry, sameContent } from "./trees.js";

export interface MergeOptions {
  readonly base: string;
  readonly theirs: string;
  /** Report what would happen, and change no file. */
  readonly dryRun?: boolean | undefined;
  /** Merge only these files. */
  readonly paths?: readonly string[] | undefined;
  /** In these files our lines stand where they conflict, and the rest of their change is merged. */
  readonly preferOurs?: readonly string[] | undefined;
  /** The folder of which `theirs` is a snapshot. New files that are too large to store are copied from there. */
  readonly theirFolder?: string | undefined;
}

export interface Conflict {
  readonly path: string;
  /**
   * `obstructed`: a file is where a folder must go, or the reverse, or the place holds what no snapshot can save.
   * `oversized`: a version is too large to store, so that a merge could not be undone.
   */
  readonly reason: FileConflict | "obstructed" | "oversized";
  /** The absolute path of their version: a copy in the store, unless it is too large. Absent in a dry run, and if they deleted the file. */
  readonly theirsAt?: string;
}

export interface MergeResult {
  readonly before: string;
  readonly after: string;
  readonly applied: Change[];
  /** These paths are left as they were. */
  readonly conflicts: Conflict[];
}

type Clash = Difference & Pick<Conflict, "reason">;

interface MergePlan {
  readonly edits: Edits;
  readonly clashes: Clash[];
  readonly notes: string[];
}

/** Says that `tree` was merged somewhere without a conflict. */
export const mergedNote = (tree: string): string => `merged/${tree}`;

/** Their version in place of ours, which has the base's content. */
function taken(base: Entry | undefined, ours: Entry | undefined, theirs: Entry | undefined): Entry | undefined {
  const areFiles = base && ours && theirs && isFileMode(base.mode) && isFileMode(theirs.mode);
  return areFiles ? { id: theirs.id, mode: mergeModes(base, ours, theirs) } : theirs;
}

async function planMerge(
  context: Context,
  survey: Survey,
  changes: Difference[],
  { theirFolder, preferOurs = [] }: MergeOptions,
): Promise<MergePlan> {
  const { root, objects, coverage } = context;
  const plan: MergePlan = { edits: new Map(), clashes: [], notes: [] };
  // Deletions go first, because they make room.
  for (const change of [...changes.filter(({ to }) => !to), ...changes.filter(({ to }) => to)]) {
    const { path, from: base, to: theirs } = change;
    // Each checkout has its own git directory, so a difference there is nobody's work.
    if (isInsideGit(path)) continue;
    if (coverage.isOffLimits(path)) {
      plan.clashes.push({ ...change, reason: "obstructed" });
      continue;
    }
    const { entry: ours, inTheWay, blocker } = await survey.inspect(path, theirs !== undefined);
    // Merging lines into their own result can repeat them or conflict, so each result is noted before it is written.
    const noteFor = (result: Entry | undefined): string =>
      `merged-files/${keyOf(root, path, base, theirs, result?.id)}`;
    if (blocker || inTheWay.some((obstacle) => !plan.edits.has(obstacle) || plan.edits.get(obstacle))) {
      plan.clashes.push({ ...change, reason: "obstructed" });
    } else if ([base, ours, theirs].some((entry) => entry?.mode === UNSTORED)) {
      if (!base && !ours && theirFolder) plan.edits.set(path, theirs);
      else if (!sameContent(ours, theirs)) plan.clashes.push({ ...change, reason: "oversized" });
    } else if (sameContent(ours, base)) {
      plan.edits.set(path, taken(base, ours, theirs));
    } else if (!sameContent(ours, theirs) && !hasNote(objects.store, noteFor(ours))) {
      const merged = await mergeFile(objects, { base, ours, theirs }, preferOurs.includes(toText(path)));
      if (typeof merged === "string") plan.clashes.push({ ...change, reason: merged });
      else {
        plan.edits.set(path, merged);
        if (merged.id !== ours?.id) plan.notes.push(noteFor(merged));
      }
    }
  }
  return plan;
}

/** Keeps a copy of their side of each clash where a person can open it. */
async function keepTheirs({ objects, rules }: Context, clashes: Clash[], options: MergeOptions): Promise<Conflict[]> {
  const { theirs, theirFolder, dryRun } = options;
  const copies = join(objects.store, "conflicts", theirs);
  const kept = dryRun ? [] : clashes.filter(({ to }) => to);
  if (kept.length > 0) {
    await makeDirectory(copies);
    await writeDifferences(copies, objects, kept, { exact: rules.version > 1 });
  }
  return clashes.map(({ path, reason, to }) => {
    const folder = to?.mode === UNSTORED ? theirFolder : copies;
    return { path: toText(path), reason, ...(to && folder && !dryRun && { theirsAt: join(folder, toText(path)) }) };
  });
}

export async function merge(context: Context, options: MergeOptions): Promise<MergeResult> {
  const { objects, scanner } = context;
  const { base, theirs, dryRun, theirFolder } = options;
  const chosen = options.paths && new Set(options.paths.map(parsePath));
  const changes = (await diffTrees(objects, base, theirs)).filter(({ path }) => chosen?.has(path) ?? true);
  const survey = new Survey(context, (await scanner.scan()).tree);
  const { edits, clashes, notes } = await planMerge(context, survey, changes, options);
  const plan = await planEdits(objects, await survey.before(), edits);
  for (const note of dryRun ? [] : notes) await writeNote(objects.store, note);
  const { after, written, missed } = dryRun
    ? { after: plan.tree, written: plan.differences, missed: [] }
    : await apply(context, plan, theirFolder);
  const savedMeanwhile = new Set(missed.map(({ path }) => path));
  for (const change of changes)
    if (savedMeanwhile.has(change.path)) clashes.push({ ...change, reason: "both-modified" });
  clashes.sort((a, b) => (a.path < b.path ? -1 : 1));
  const conflicts = await keepTheirs(context, clashes, options);
  if (conflicts.length === 0 && !dryRun && !chosen) await writeNote(objects.store, mergedNote(theirs));
  return { before: plan.before, after, applied: written.map(changeOf), conflicts };
}
