import {
  type Approval,
  type ChildResult,
  type ChildTask,
  concernsIn,
  type NodeContext,
  type NodeFacts,
  type NodeResult,
  type Outcome,
  requestsOf,
  runChildTask,
  stopFor,
  type Task,
  type TaskResult,
} from "@dogged/core";
import { DoggedError, isDoggedError, PROGRAM } from "@dogged/errors";
import { normalizePattern } from "@dogged/path-set";
import { graphNodeOf } from "../run/surroundings.js";

/** Linux refuses to start a program with a longer variable. */
const LONGEST_VARIABLE = 128 * 1024 - 1;

/** These recur whatever the node does, until a person acts. */
const PERMANENT: readonly string[] = ["auth", "permission-denied", "setup-failed", "cancelled"];
const OUTAGES: readonly string[] = ["rate-limit", "usage-limit", "unavailable", "network"];

function envOf(node: NodeContext): Record<string, string> {
  const env = { DOGGED_STEP: node.id, DOGGED_TRY: String(node.try), ...node.env };
  for (const [name, value] of Object.entries(env)) {
    const fault = value.includes("\0")
      ? "holds a NUL character"
      : Buffer.byteLength(`${name}=${value}`) > LONGEST_VARIABLE && "is over 128 KB";
    if (fault)
      throw new DoggedError("invalid-env", `The variable ${name} ${fault}.`, { hint: "Pass this value in a file." });
  }
  return env;
}

/** A pattern whose template gives none fails no node: what the node reads is then unknown. */
function readsOf(patterns: readonly string[] | undefined, node: NodeContext): string[] | undefined {
  try {
    return patterns?.map((pattern) => normalizePattern(node.render(pattern)));
  } catch (error) {
    if (!isDoggedError(error)) throw error;
    return undefined;
  }
}

/** Whether a node lies beyond the first hundred items or rounds of a group, where a file for each answer is too many. */
const isLateItem = (id: string): boolean => /\/\d{3,}(\/|$)/.test(id);

export function taskOf(node: NodeContext): Task {
  const { writes, timeoutMs, signal } = node;
  const { isolate = false } = node;
  const { kind, reads, external } = graphNodeOf(node.run, node.id) ?? {};
  return {
    ...{ step: node.stepName(), label: node.id, env: envOf(node), timeoutMs, signal, isolate, snapshot: true },
    ...{ writes, external, reads: kind === "run" ? readsOf(reads, node) : undefined },
    ...(isLateItem(node.id) && { copiesAnswer: false }),
    workspaceLock: (use, work) => node.withWorkspace(use, work),
  };
}

function factsOf(task: TaskResult, node: NodeContext): NodeFacts {
  const { before, after, files, attempts, worktree, agent, failure, undone } = task;
  const unmerged = new Set(task.conflicts.map(({ path }) => path));
  const reached = node.isolate && after === undefined ? [] : task.changes;
  const { stopReason, toolCalls, stderr } = failure ?? {};
  return {
    ...{ before, after },
    changed: reached.flatMap(({ path }) => (unmerged.has(path) ? [] : [path])),
    details: {
      attempts,
      files,
      worktree,
      undone,
      agent: agent?.name,
      model: agent?.model,
      stopReason,
      toolCalls,
      stderr,
    },
  };
}

export function awaitingApproval({ run }: NodeContext, { node, message }: Approval): Outcome {
  const hint = `${PROGRAM} approve ${run.state.id} ${node}, or ${PROGRAM} reject ${run.state.id} ${node}`;
  return { status: "awaiting-approval", reason: "approval", message: `${node}: ${message}`, hint };
}

export function nodeResultOf(task: TaskResult, node: NodeContext, output: unknown): NodeResult {
  const facts = factsOf(task, node);
  if (!task.failure) return { status: "succeeded", ...facts, output };
  const stop = stopFor(node.run, task);
  if (stop) return { status: "waiting", ...facts, outcome: { ...stop, message: `${node.id}: ${stop.message}` } };
  const { category: reason, message, hint } = task.failure;
  // An outage has had its retries already.
  const permanent = PERMANENT.includes(reason) || OUTAGES.includes(reason);
  const kept = task.worktree ? `\nIts work is kept in ${task.worktree}` : "";
  return { status: "failed", ...facts, output, reason, message: message + kept, hint, permanent };
}

/** Runs a goal or a script as the work of a node. A person answers it through the workflow, by the node's id. */
export async function runChildNode(
  node: NodeContext,
  child: Pick<ChildTask, "kind" | "name" | "request" | "limits">,
  outputOf: (view: ChildResult["view"]) => unknown,
): Promise<NodeResult> {
  const { id, run, amendments, commands } = node;
  const task = await runChildTask(run, { ...taskOf(node), ...child, amendments, commands });
  const { child: last, failure } = task;
  const plain = nodeResultOf(task, node, last && outputOf(last.view));
  const concerns = concernsIn(last?.view);
  const result = { ...plain, details: { ...plain.details, child: last?.id, ...(concerns.length > 0 && { concerns }) } };
  if (last && result.status === "failed" && failure?.category === "crashed")
    return { ...result, reason: last.reason ?? last.status };
  if (result.status !== "waiting" || (last?.status !== "blocked" && last?.status !== "awaiting-approval"))
    return result;
  const requests = requestsOf(last);
  const [approval] = requests.approvals;
  const hint = last.hint?.startsWith(`${PROGRAM} send `)
    ? `${PROGRAM} send ${run.state.id} "…" --node ${id}`
    : last.hint;
  const outcome = approval
    ? awaitingApproval(node, { ...approval, node: `${id}/${approval.node}` })
    : { ...result.outcome, hint };
  return { ...result, outcome, details: { ...result.details, requests } };
}
