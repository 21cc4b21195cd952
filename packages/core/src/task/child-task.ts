import { PROGRAM } from "@dogged/errors";
import { pathSet } from "@dogged/path-set";
import type { Change } from "@dogged/workspace";
import { z } from "zod";
import type { Approval } from "../contracts/approval.js";
import { type Command, type Outcome, outcomeSchema } from "../contracts/events.js";
import { mergeLimits } from "../contracts/limits.js";
import { topRunId } from "../store/run-ids.js";
import { budgetOutcome, budgetStop } from "./budget.js";
import { type ChildInput, type ChildResult, childStatus, childStep } from "./child-step.js";
import { type Progress, type TaskRun, WITHDRAWN } from "./progress.js";
import { runTask } from "./run-task.js";
import { snapshotStep } from "./snapshot-step.js";
import type { Task, TaskFailure, TaskResult } from "./task.js";

/** A whole run as a task. `timeoutMs` bounds the time that it spends working. */
export interface ChildTask extends Task, Omit<ChildInput, "name" | "root" | "env"> {
  /** Names the child among its parent's. Default: `step`. */
  readonly name?: string | undefined;
  /** Has a person answer the child's `number`th request for approval. Again with that number, it gives the same command. */
  readonly ask?: ((approval: Approval, number: number) => Promise<Command>) | undefined;
}

export interface ChildTaskResult extends TaskResult {
  /** Where the child stopped. Absent if its worktree could not be made. */
  readonly child?: ChildResult | undefined;
}

const requestsSchema = z.object({
  approvals: z.array(z.custom<Approval>()).default([]),
  /** `id` tells several questions apart. */
  questions: z.array(z.object({ id: z.string().optional(), body: z.string() })).default([]),
});
/** What a child that stands still wants of a person. Each is answered by one of the task's `commands`. */
export type ChildRequests = z.infer<typeof requestsSchema>;

/** The approvals and the questions that a child has stopped for. */
export function requestsOf({ id, view, reason, message = "" }: ChildResult): ChildRequests {
  const { approvals, questions } = requestsSchema.parse(view);
  const isBlocked = questions.length === 0 && reason === "agent-blocked";
  return {
    approvals: approvals.map((approval) => ({ run: id, ...approval })),
    questions: isBlocked ? [{ body: message }] : questions,
  };
}

/** Drives the child once more. `seen` gathers the changes between the snapshots around its attempts. */
async function attemptChild(
  progress: Progress,
  attempt: number,
  input: ChildInput,
  seen: Map<string, Change>,
): Promise<ChildResult> {
  const { cwd: root, footprint, task } = progress;
  const { tree: since } = await progress.step(progress.ref(attempt, "before"), snapshotStep, { root });
  const child = await progress.step(progress.ref(attempt), childStep, { ...input, root });
  const around = await progress.step(progress.ref(attempt, "after"), snapshotStep, { root, since });
  for (const change of around.changes) seen.set(change.path, change);
  // A person's edit while the child stood still is none of its doing.
  const reported = child.changed && new Set(child.changed);
  const changes = [...seen.values()].filter(({ path }) => reported?.has(path) ?? true);
  const allowed = task.writes && pathSet(task.writes);
  const outside = changes.map(({ path }) => path).filter((path) => allowed?.has(path) === false);
  progress.footprint = { before: footprint?.before ?? since, after: around.tree, changes, outside };
  Object.assign(progress.result, { attempts: 1, usage: child.usage });
  return child;
}

/**
 * Runs a goal, a script or a run of any other kind inside this one, with a task's worktree and `writes`. Called again
 * with the same `step`, it replays what is recorded and drives a child that stands still once more: see `stopFor`.
 */
export async function runChildTask(run: TaskRun, task: ChildTask): Promise<ChildTaskResult> {
  const { kind, name = task.step, request, env, amendments, commands, unattended, timeoutMs } = task;
  const limits = mergeLimits({}, task.limits, { maxTimeMs: timeoutMs });
  const input: ChildInput = { kind, name, request, env, limits, amendments, commands, unattended };
  const seen = new Map<string, Change>();
  let child: ChildResult | undefined;
  const result = await runTask(run, task, async (progress): Promise<TaskFailure | undefined> => {
    for (let attempt = 1; ; attempt++) {
      const isReplay = run.finishedAt(progress.ref(attempt)) !== undefined;
      child = await attemptChild(progress, attempt, input, seen);
      const status = childStatus(child, input);
      if (status === "succeeded") return undefined;
      const [approval] = task.ask && child.status === "awaiting-approval" ? requestsOf(child).approvals : [];
      if (approval && task.ask) {
        const told = input.commands ?? [];
        input.commands = [...told, await task.ask(approval, told.length + 1)];
        continue;
      }
      const { message = `The ${kind} is ${child.status}.`, hint = `${PROGRAM} resume ${topRunId(run.state.id)}` } =
        child;
      if (status === "failed" && child.reason === "max-time" && timeoutMs !== undefined)
        return { category: "timeout", message: "It ran out of time.", hint: "Raise its timeout." };
      const canGoOn = status === "blocked" || child.status === "paused";
      if (!canGoOn) return { category: "crashed", message, hint };
      if (task.signal?.aborted) return WITHDRAWN;
      if (isReplay) continue;
      if (child.status !== "budget-limited") return { category: "child-waits", message, hint };
      return { category: unattended && !budgetStop(run) ? "crashed" : "budget", message, hint };
    }
  });
  return { ...result, child };
}

/** The outcome with which to stop for a task that can carry on after a resume; `undefined` if the task is over. */
export function stopFor(run: TaskRun, { failure, child }: ChildTaskResult): Outcome | undefined {
  if (!failure) return undefined;
  const { category: reason, message, hint } = failure;
  const childStop = child && { ...outcomeSchema.parse(child), message, hint };
  if (reason === "merge-conflict") return { status: "blocked", reason, message, hint };
  if (reason === "budget") return budgetStop(run) ?? childStop ?? budgetOutcome("tokens", run.state);
  return reason === "child-waits" ? childStop : undefined;
}
