import { type Change, changeSchema, type Snapshots } from "@dogged/workspace";
import { z } from "zod";
import type { OperateOptions, Runtime } from "../runtime/runtime.js";
import type { Attempt, StepType } from "../step/step-type.js";
import { readSnapshots } from "../store/snapshots.js";
import { listed } from "../text/listed.js";
import { assertLatestIn, assertWorktreeKept, freshStep } from "../worktree/apply.js";
import { assertReports, changesByPart, isPartOf, unknownPart } from "./changes.js";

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
    const changes = await changesByPart(run.host, state);
    const last = changes.findLast((change) => isPartOf(change.part, part));
    const start = part === "start" ? (state.worktree?.start ?? changes[0]?.before) : undefined;
    const tree = start ?? (/^rewind-\d+$/.test(part) ? last?.before : last?.after);
    if (tree === undefined)
      throw unknownPart(
        id,
        part,
        changes.map((change) => change.part),
      );
    const ref = freshStep(run, "rewind");
    return { changes: (await run.step(ref, rewindStep, { tree })).changes, undo: ref.step };
  });
}
