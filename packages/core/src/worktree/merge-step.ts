import { listed } from "@dogged/text";
import {
  changeSchema,
  headMarkSchema,
  markHead,
  nestedRepositories,
  pathsBetween,
  replacedByCheckout,
  type Snapshots,
} from "@dogged/workspace";
import { z } from "zod";
import type { Attempt, StepSummary, StepType } from "../contracts/step-type.js";
import { asIn, pathsOf } from "../guard/authors.js";
import { inWorkspaceTurn } from "../store/workspace-turn.js";
import { objectionSchema, summarizeObjection } from "../verify/recheck.js";
import { mergeChecksSchema, recordMerged, tryMerge } from "./merge-checks.js";
import { type Resolution, resolutionOf } from "./resolution.js";

/** `base` is its tree when it was ready for work. */
export const worktreeSchema = z.object({ directory: z.string(), base: z.string() });

export const conflictSchema = z.object({
  path: z.string(),
  reason: z.string(),
  /** A copy of the worktree's version, unless it deleted the file. The workspace keeps its own. */
  theirsAt: z.string().optional(),
  /** Only in stored results. Nothing goes by it. */
  touchedAt: z.number().optional(),
});
type Conflict = z.infer<typeof conflictSchema>;

const MOST_NAMED = 10;

export function describeConflicts(conflicts: readonly Conflict[]): string {
  const sides = conflicts
    .slice(0, MOST_NAMED)
    .map(({ path, reason, theirsAt }) => `${path} (${reason})${theirsAt ? `: its version is ${theirsAt}` : ""}`);
  return [`Could not merge ${listed(pathsOf(conflicts))}.`, ...sides].join("\n");
}

const mergeSchema = z.object({
  /** The workspace around the merge. */
  before: z.string(),
  after: z.string(),
  /** The worktree's tree. Absent if nothing was merged, as it holds a changed file that cannot be read. */
  theirs: z.string().optional(),
  applied: z.array(changeSchema),
  conflicts: z.array(conflictSchema),
  /** With conflicts: the workspace before the merge in which they arose. */
  arose: z
    .object({ tree: z.string(), head: headMarkSchema.optional(), paths: z.array(z.string()).optional() })
    .optional(),
  /** Why nothing was merged: the checks did not pass on the merged files. */
  objection: objectionSchema.optional(),
});
export type WorktreeMerge = z.infer<typeof mergeSchema>;

const inputSchema = z.object({
  worktree: worktreeSchema,
  /** Default: where the run works. */
  into: z.string().optional(),
  /** A merge of the same base that had conflicts. */
  earlier: mergeSchema.optional(),
  /** Accepted, and without effect. */
  editedAfter: z.number().optional(),
  /** A person's word that the workspace's files are right as they are. */
  settled: z.boolean().optional(),
  /** What must pass on the merged files. */
  checks: mergeChecksSchema.optional(),
});
type Input = z.infer<typeof inputSchema>;

/** The files that hold what a step of this run, or a git command, has left in them. */
async function notByHand(snapshots: Snapshots, now: string, merge: WorktreeMerge, attempt: Attempt): Promise<string[]> {
  const paths = pathsOf(merge.conflicts);
  const found = [...(await replacedByCheckout(snapshots.root, merge.arose?.head, paths))];
  for (const { root, before, after } of attempt.reports()) {
    const changed = root === snapshots.root ? await pathsBetween(snapshots, before, after) : [];
    const candidates = changed.filter((path) => paths.includes(path));
    const since = candidates.length > 0 ? await pathsBetween(snapshots, after, now) : [];
    found.push(...candidates.filter((path) => !since.includes(path)));
  }
  return found;
}

/** The files that are to be merged again: the conflicts that no person has resolved, and what has been taken back since. */
async function planAgain(
  snapshots: Snapshots,
  { worktree: { base }, settled }: Input,
  earlier: WorktreeMerge & { theirs: string },
  attempt: Attempt,
): Promise<{ paths: string[]; preferOurs: string[] }> {
  const { theirs, conflicts } = earlier;
  const { tree: now } = await snapshots.take();
  const arose = earlier.arose?.tree ?? earlier.before;
  const sinceBase = new Set(await pathsBetween(snapshots, base, now));
  const sinceMerge = new Set(await pathsBetween(snapshots, arose, now));
  const inConflict = new Set(pathsOf(conflicts));
  const resolved = new Set(earlier.arose?.paths?.filter((path) => !inConflict.has(path)));
  const takenBack = (await pathsBetween(snapshots, base, theirs)).filter(
    (path) => !inConflict.has(path) && (!sinceBase.has(path) || (!sinceMerge.has(path) && !resolved.has(path))),
  );
  const plan = { paths: takenBack, preferOurs: [] as string[] };
  if (settled) return plan;
  const byOthers = await notByHand(snapshots, now, earlier, attempt);
  const trial = await snapshots.merge({ base, theirs, paths: [...inConflict], dryRun: true });
  const resolve = async (path: string): Promise<Resolution> => {
    if (!sinceMerge.has(path) || !sinceBase.has(path) || byOthers.includes(path)) return "open";
    const read = (tree: string): Promise<Buffer | undefined> => snapshots.read(tree, path);
    const places = await snapshots.conflictingLines({ base, ours: arose, theirs }, path);
    return resolutionOf({ base: await read(base), theirs: await read(theirs), now: await read(now), places });
  };
  for (const { path, theirsAt } of conflicts) {
    const resolution = await resolve(path);
    if (resolution !== "merged") plan.paths.push(path);
    if (resolution !== "decided" || !trial.conflicts.some((conflict) => conflict.path === path)) continue;
    plan.preferOurs.push(path);
    attempt.host.warn(
      `In ${path}, the lines in conflict stay as you have written them. The other version is kept as ${theirsAt}`,
    );
  }
  return plan;
}

/** A file that has become unreadable looks deleted, and merging that would delete the user's. */
async function theirSide(worktree: Snapshots, base: string): Promise<{ theirs: string; unsaved: Conflict[] }> {
  const { tree, skipped } = await worktree.takeWith(base);
  const gone = (await worktree.diff(base, tree)).filter(({ kind }) => kind === "deleted");
  const unsaved = skipped
    .filter((skip) => gone.some(({ path }) => path === skip.path || path.startsWith(`${skip.path}/`)))
    .map(({ path, reason }) => ({ path, reason, theirsAt: `${worktree.root}/${path}` }));
  return { theirs: tree, unsaved };
}

const sidesSchema = z.object({
  before: z.string(),
  theirs: z.string(),
  unsaved: z.array(conflictSchema),
  paths: z.array(z.string()).optional(),
  preferOurs: z.array(z.string()).optional(),
});

async function merge(snapshots: Snapshots, input: Input, attempt: Attempt): Promise<WorktreeMerge> {
  const { directory, base } = input.worktree;
  const earlier = input.earlier?.theirs === undefined ? undefined : { ...input.earlier, theirs: input.earlier.theirs };
  const findSides = async (): Promise<z.infer<typeof sidesSchema>> => {
    const { tree: before } = await snapshots.take();
    if (!earlier) return { before, ...(await theirSide(attempt.snapshots(directory), base)) };
    return { before, theirs: earlier.theirs, unsaved: [], ...(await planAgain(snapshots, input, earlier, attempt)) };
  };
  const { before, theirs, unsaved, paths, preferOurs } = await attempt.once("sides", sidesSchema, findSides);
  if (unsaved.length > 0) return { before, after: before, applied: [], conflicts: unsaved };
  const sides = { base, theirs, paths, preferOurs, theirFolder: directory };
  const { checks, into = attempt.root } = input;
  // A task that is only a command has judged no work of its own.
  const hasVerdict = input.into !== undefined || checks?.own.some(({ command }) => !command);
  const { objection, passedOn } =
    checks && hasVerdict ? await tryMerge(attempt, { checks, into, directory, sides }) : {};
  if (objection) return { before, after: before, applied: [], conflicts: [], objection };
  await attempt.assertOwner();
  const result = await snapshots.merge(sides);
  const { after, conflicts } = result;
  // A merge that a crash cut short has written some of its files already.
  const merged = new Set(attempt.resumed ? (paths ?? (await pathsBetween(snapshots, base, theirs))) : []);
  for (const { path } of conflicts) merged.delete(path);
  const applied = attempt.resumed
    ? (await snapshots.diff(before, after)).filter(({ path }) => merged.has(path))
    : result.applied;
  if (applied.length > 0) {
    const start = await snapshots.edit(after, asIn(before, pathsOf(applied)));
    await attempt.report({ root: snapshots.root, before: start, after });
  }
  if (conflicts.length === 0) {
    recordMerged(attempt, checks?.own ?? [], into, passedOn);
    return { before, after, theirs, applied, conflicts };
  }
  const head = await markHead(snapshots.root, nestedRepositories(snapshots.rules));
  // A save during the merge is the person's side of the conflict, and no resolution of it.
  const tree = await snapshots.edit(before, asIn(after, pathsOf(conflicts)));
  const arose = earlier ? (earlier.arose ?? { tree: earlier.before }) : { tree, head, paths: pathsOf(conflicts) };
  return { before, after, theirs, applied, conflicts, arose };
}

/**
 * Merges a worktree into the workspace, one merge at a time. What merges cleanly is applied; a pause lets it finish.
 * After conflicts, a further attempt goes by what each file holds then. With `checks`, the merged files are tried first.
 */
export const worktreeMergeStep: StepType<Input, WorktreeMerge> = {
  name: "worktree-merge",
  input: inputSchema,
  result: mergeSchema,
  run(input, attempt): Promise<WorktreeMerge> {
    const snapshots = attempt.snapshots(input.into);
    return inWorkspaceTurn(snapshots.root, () => merge(snapshots, input, attempt));
  },
  summarize({ applied, conflicts, objection }): StepSummary {
    if (objection) return summarizeObjection(objection, "merged-files-fail");
    const changed = pathsOf(applied);
    if (conflicts.length === 0) return { status: "succeeded", changed };
    return { status: "blocked", category: "merge-conflict", message: describeConflicts(conflicts), changed };
  },
};
