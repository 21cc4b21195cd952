import { changeSchema } from "@dogged/workspace";
import { z } from "zod";
import type { Attempt, StepType } from "../step/step-type.js";
import { touchedAt } from "./footprint.js";
import { inWorkspaceTurn } from "./workspace-turn.js";

/** `base` is its tree when it was ready for work. */
export const worktreeSchema = z.object({ directory: z.string(), base: z.string() });

export const conflictSchema = z.object({
  path: z.string(),
  reason: z.string(),
  /** A copy of the worktree's version, unless it deleted the file. The workspace keeps its own. */
  theirsAt: z.string().optional(),
  /** When the workspace's version was last touched, as of the conflict. */
  touchedAt: z.number().optional(),
});
type Conflict = z.infer<typeof conflictSchema>;

const mergeSchema = z.object({
  /** The workspace around the merge. */
  before: z.string(),
  after: z.string(),
  /** The worktree's tree. Absent if nothing was merged, as it holds a changed file that no snapshot can. */
  theirs: z.string().optional(),
  applied: z.array(changeSchema),
  conflicts: z.array(conflictSchema),
});
export type WorktreeMerge = z.infer<typeof mergeSchema>;

const inputSchema = z.object({
  worktree: worktreeSchema,
  /** A merge that had conflicts. Each is settled once its file has been saved or deleted in the workspace. */
  earlier: mergeSchema.optional(),
  /** Only a save after this time settles one: before it, the run's other steps were at work. */
  editedAfter: z.number().optional(),
  /** Settles them all. */
  settled: z.boolean().optional(),
});
type Input = z.infer<typeof inputSchema>;

/** File times come from a clock that ticks this coarsely. */
const TICK_MS = 10;

async function review(earlier: WorktreeMerge, input: Input, attempt: Attempt): Promise<WorktreeMerge> {
  const { settled, editedAfter = 0 } = input;
  const isOpen = (conflict: Conflict): boolean => {
    const now = touchedAt(attempt.root, conflict.path);
    return now === conflict.touchedAt || (now !== undefined && now < editedAfter - TICK_MS);
  };
  const { tree } = await attempt.snapshots().take();
  return {
    ...earlier,
    before: tree,
    after: tree,
    applied: [],
    conflicts: settled ? [] : earlier.conflicts.filter(isOpen),
  };
}

async function merge({ directory, base }: Input["worktree"], attempt: Attempt): Promise<WorktreeMerge> {
  const snapshots = attempt.snapshots();
  const schema = z.object({ before: z.string(), theirs: z.string(), unsaved: z.array(conflictSchema) });
  const { before, theirs, unsaved } = await attempt.once("sides", schema, async () => {
    const { tree, skipped } = await attempt.snapshots(directory).take();
    // A file that has become too large or unreadable looks deleted, and merging that would delete the user's.
    const gone = (await snapshots.diff(base, tree)).filter(({ kind }) => kind === "deleted");
    const unsaved = skipped
      .filter((skip) => gone.some(({ path }) => path === skip.path || path.startsWith(`${skip.path}/`)))
      .map(({ path, reason }) => ({ path, reason, theirsAt: `${directory}/${path}` }));
    return { before: (await snapshots.take()).tree, theirs: tree, unsaved };
  });
  if (unsaved.length > 0) return { before, after: before, applied: [], conflicts: unsaved };
  await attempt.assertOwner();
  const { after, conflicts, applied } = await snapshots.merge({ base, theirs });
  return {
    ...{ before, after, theirs },
    applied: attempt.resumed ? await snapshots.diff(before, after) : applied,
    conflicts: conflicts.map((conflict) => ({ ...conflict, touchedAt: touchedAt(attempt.root, conflict.path) })),
  };
}

/** Merges a worktree into the workspace, one merge at a time. What merges cleanly is applied; a pause lets it finish. */
export const worktreeMergeStep: StepType<Input, WorktreeMerge> = {
  name: "worktree-merge",
  input: inputSchema,
  result: mergeSchema,
  run: (input, attempt) =>
    inWorkspaceTurn(attempt.snapshots().root, () =>
      input.earlier?.theirs ? review(input.earlier, input, attempt) : merge(input.worktree, attempt),
    ),
};
