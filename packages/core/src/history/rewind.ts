import { DoggedError } from "@dogged/errors";
import { type Change, changeSchema, type Snapshots } from "@dogged/workspace";
import { z } from "zod";
import type { OperateOptions, Runtime } from "../runtime/runtime.js";
import type { Attempt, StepType } from "../step/step-type.js";
import { readSnapshots } from "../store/snapshots.js";
import { listed } from "../text/listed.js";
import { assertLatestIn, assertWorktreeKept, freshStep } from "../worktree/apply.js";
import { assertPart, assertReports, type Entry, historyOf, isPartOf } from "./changes.js";

export const rewoundSchema = z.object({ before: z.string(), after: z.string(), changes: z.array(changeSchema) });
export type Rewound = z.infer<typeof rewoundSchema>;

export interface Rewind {
  readonly changes: Change[];
  /** The step to rewind to in order to undo this. */
  readonly undo: string;
}

const WHY_KEPT = {
  changed: "they were saved meanwhile",
  oversized: "a file of over 100 MiB is watched, but not stored",
  ignored: "they were ignored at that time",
} as const;

/** The work of a step that puts the files back as they were at `tree`. Restoring `before` undoes it. */
export async function rewindFiles(snapshots: Snapshots, tree: string, attempt: Attempt): Promise<Rewound> {
  const now = (await snapshots.take()).tree;
  // A rewind that a crash cut short is not finished behind the user's back.
  if (attempt.signal.aborted) return { before: now, after: now, changes: [] };
  await attempt.assertOwner();
  const { before, after, changes, kept = [] } = await snapshots.restore(tree);
  for (const [reason, why] of Object.entries(WHY_KEPT)) {
    const paths = kept.filter((file) => file.reason === reason).map(({ path }) => path);
    if (paths.length > 0) attempt.host.warn(`These files stay as they are, as ${why}: ${listed(paths)}.`);
  }
  await attempt.report({ root: snapshots.root, before, after });
  return { before, after, changes };
}

export const rewindStep: StepType<{ tree: string }, Rewound> = {
  name: "rewind",
  input: z.object({ tree: z.string() }),
  result: rewoundSchema,
  run: ({ tree }, attempt) => rewindFiles(attempt.snapshots(), tree, attempt),
};

function treeAt(history: readonly Entry[], part: string, start: string | undefined): string | undefined {
  const until = history.slice(0, history.findLastIndex((entry) => isPartOf(entry.part, part)) + 1);
  const last = until.findLast(({ change }) => change)?.change;
  if (!last)
    return (part === "start" ? start : undefined) ?? history.find(({ change }) => change)?.change?.before ?? start;
  return /^rewind-\d+$/.test(part) ? last.before : last.after;
}

/** Puts the files back as they were after one part of a run; for `start` or an earlier rewind, as they were before it. */
export async function rewindRun(
  runtime: Runtime,
  id: string,
  part: string,
  options: Pick<OperateOptions, "signal" | "watch"> = {},
): Promise<Rewind> {
  assertReports(await readSnapshots(runtime.host, id), id);
  await assertLatestIn(runtime, id, "rewind");
  const { root, workspace } = await runtime.state(id);
  return runtime.operate(id, { ...options, writes: root === workspace }, async (run) => {
    const { state } = run;
    assertWorktreeKept(id, state.worktree);
    const history = await historyOf(run.host, state);
    assertPart(id, part, history);
    const tree = treeAt(history, part, state.worktree?.start);
    if (tree === undefined) {
      throw new DoggedError("nothing-to-rewind", `No step of run ${id} has changed a file.`, {
        hint: `dogged status ${id}`,
      });
    }
    const ref = freshStep(run, "rewind");
    return { changes: (await run.step(ref, rewindStep, { tree })).changes, undo: ref.step };
  });
}
