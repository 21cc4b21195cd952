import { join } from "node:path";
import { makeDirectory } from "@dogged/system";
import { apply, planEdits, writeDifferences } from "./apply.js";
import type { Context } from "./context.js";
import { type FileConflict, mergeFile } from "./merge-file.js";
import { isInsideGit, toText } from "./names.js";
import { hasNote, keyOf, writeNote } from "./store.js";
import { Survey } from "./survey.js";
import { type Change, changeOf, type Difference, diffTrees, type Edits, type Entry, sameEntry } from "./trees.js";

export interface MergeOptions {
  readonly base: string;
  readonly theirs: string;
  /** Report what would happen, and change no file. */
  readonly dryRun?: boolean | undefined;
}

export interface Conflict {
  readonly path: string;
  /** `obstructed`: a file is where a folder must go, or the reverse, or the place holds what no snapshot can save. */
  readonly reason: FileConflict | "obstructed";
  /** The absolute path of a copy of their version, in the store. Absent in a dry run, and if they deleted the file. */
  readonly theirsAt?: string;
}

export interface MergeResult {
  readonly before: string;
  readonly after: string;
  readonly applied: Change[];
  /** These paths are left as they were. */
  readonly conflicts: Conflict[];
}

interface Plan {
  readonly edits: Edits;
  readonly clashes: (Difference & Pick<Conflict, "reason">)[];
  readonly notes: string[];
}

/** Says that `tree` was merged somewhere without a conflict. */
export const mergedNote = (tree: string): string => `merged/${tree}`;

async function planMerge({ root, objects, coverage }: Context, survey: Survey, changes: Difference[]): Promise<Plan> {
  const plan: Plan = { edits: new Map(), clashes: [], notes: [] };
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
    } else if (sameEntry(ours, base)) {
      plan.edits.set(path, theirs);
    } else if (!sameEntry(ours, theirs) && !hasNote(objects.store, noteFor(ours))) {
      const merged = await mergeFile(objects, { base, ours, theirs });
      if (typeof merged === "string") plan.clashes.push({ ...change, reason: merged });
      else {
        plan.edits.set(path, merged);
        if (merged.id !== ours?.id) plan.notes.push(noteFor(merged));
      }
    }
  }
  plan.clashes.sort((a, b) => (a.path < b.path ? -1 : 1));
  return plan;
}

export async function merge(context: Context, { base, theirs, dryRun }: MergeOptions): Promise<MergeResult> {
  const { objects, scanner } = context;
  const survey = new Survey(context, (await scanner.scan()).tree);
  const { edits, clashes, notes } = await planMerge(context, survey, await diffTrees(objects, base, theirs));
  const before = await survey.before();
  const { tree, differences } = await planEdits(objects, before, edits);
  const applied = differences.map(changeOf);
  const copies = join(objects.store, "conflicts", theirs);
  const conflicts = clashes.map(({ path, reason, to }) => ({
    path: toText(path),
    reason,
    ...(to && !dryRun && { theirsAt: join(copies, toText(path)) }),
  }));
  if (dryRun) return { before, after: tree, applied, conflicts };

  const kept = clashes.filter(({ to }) => to);
  if (kept.length > 0) {
    await makeDirectory(copies);
    await writeDifferences(copies, objects, kept);
  }
  for (const note of notes) await writeNote(objects.store, note);
  const after = await apply(context, before, differences);
  if (conflicts.length === 0) await writeNote(objects.store, mergedNote(theirs));
  return { before, after, applied, conflicts };
}
