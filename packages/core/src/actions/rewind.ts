import { DoggedError, PROGRAM } from "@dogged/errors";
import type { Change } from "@dogged/workspace";
import { assertPart, assertReports, type Entry, historyOf, isPartOf } from "../history/changes.js";
import { rewindStep } from "../history/rewind.js";
import { readSnapshots } from "../run/read.js";
import type { OperateOptions, Runtime } from "../runtime/runtime.js";
import { assertLatestIn, assertWorktreeKept, freshStep } from "./apply.js";

export interface Rewind {
  readonly changes: Change[];
  /** The step to rewind to in order to undo this. */
  readonly undo: string;
}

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
        hint: `${PROGRAM} status ${id}`,
      });
    }
    const ref = freshStep(run, "rewind");
    return { changes: (await run.step(ref, rewindStep, { tree })).changes, undo: ref.step };
  });
}
