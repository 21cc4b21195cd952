import {
  type ChildResult,
  childStep,
  type Limits,
  type NodeContext,
  type NodeResult,
  type Progress,
  runTask,
  snapshotStep,
  type TaskFailure,
} from "@dogged/core";
import { pathSet } from "@dogged/path-set";
import { nodeResultOf, taskOf, taskRunOf } from "./task.js";

export interface Child {
  readonly kind: string;
  /** The same name again resumes the child. */
  readonly name: string;
  readonly request: unknown;
  readonly limits?: Limits;
  output(view: ChildResult["view"]): unknown;
}

const isOver = ({ status }: ChildResult): boolean =>
  ["succeeded", "failed", "cancelled", "superseded"].includes(status);

/** Drives the child once more, and adds what it changed to the task's footprint. */
async function attemptChild(
  progress: Progress,
  attempt: number,
  child: Child,
  node: NodeContext,
): Promise<ChildResult> {
  const { cwd: root, footprint, task } = progress;
  const { kind, name, request } = child;
  const limits = { ...child.limits, maxTimeMs: task.timeoutMs };
  const { tree: before } = await progress.step(progress.ref(attempt, "before"), snapshotStep, { root });
  const result = await progress.step(progress.ref(attempt), childStep, {
    kind,
    name,
    request,
    root,
    limits,
    env: task.env,
    amendments: node.amendments,
  });
  const { tree: after, changes: all } = await progress.step(progress.ref(attempt, "after"), snapshotStep, {
    root,
    since: before,
  });
  // A person's edit while the child stood still is none of its doing.
  const reported = result.changed && new Set(result.changed);
  const own = all.filter(({ path }) => reported?.has(path) ?? true);
  const changes = [...new Map([...(footprint?.changes ?? []), ...own].map((change) => [change.path, change])).values()];
  const allowed = task.writes && pathSet(task.writes);
  const outside = changes.map(({ path }) => path).filter((path) => allowed?.has(path) === false);
  progress.footprint = { before: footprint?.before ?? before, after, changes, outside };
  return result;
}

/** Runs a goal or a script as the work of a node, with the node's worktree and `writes`. */
export async function runChild(child: Child, node: NodeContext): Promise<NodeResult> {
  let last: ChildResult | undefined;
  const timedOut = (): boolean =>
    last?.status === "budget-limited" && Number(last.view.timeMs) >= (node.timeoutMs ?? Infinity);
  const task = await runTask(taskRunOf(node), taskOf(node), async (progress): Promise<TaskFailure | undefined> => {
    // A child that stood still under an earlier runner is driven again.
    for (let attempt = 1, replayed = true; replayed && !(last && (isOver(last) || timedOut())); attempt++) {
      replayed = node.run.finishedAt(progress.ref(attempt)) !== undefined;
      last = await attemptChild(progress, attempt, child, node);
    }
    progress.result.attempts = 1;
    if (last?.status === "succeeded") return undefined;
    // Only `budget` leaves a task, and its worktree, ready to carry on.
    return { category: last && (isOver(last) || timedOut()) ? "crashed" : "budget", message: "", hint: "" };
  });
  const plain = nodeResultOf(task, node, last && child.output(last.view));
  const result = { ...plain, details: { ...plain.details, child: last?.id } };
  if (!last || last.status === "succeeded") return result;
  const { status, reason = status, message = `It is ${status}.`, hint } = last;
  if (timedOut())
    return {
      ...result,
      status: "failed",
      reason: "timeout",
      message: "It ran out of time.",
      hint: "Raise its timeout.",
    };
  if (isOver(last)) return { ...result, status: "failed", reason, message, hint };
  return { ...result, status: "waiting", outcome: { status, reason, message: `${node.id}: ${message}`, hint } };
}
