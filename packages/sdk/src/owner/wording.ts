import { clip, clipTail, formatDuration, isActive, listed, plainText, type RunView } from "@dogged/core";
import type { GoalView } from "@dogged/goal-loop";
import { z } from "zod";

const approvalsSchema = z.array(
  z.object({ node: z.string(), message: z.string(), tree: z.string().optional(), requestedAt: z.number() }),
);
export type PendingApproval = z.infer<typeof approvalsSchema>[number];

const nodesSchema = z.record(z.string(), z.object({ status: z.string(), message: z.string().optional() }));

const LONGEST_RESULT = 4000;
const MOST_LISTED = 10;

const oneLine = (text: string, max: number): string => clip(plainText(text).replace(/\s+/g, " ").trim(), max);
const goalOf = (run: RunView): GoalView | undefined => (run.kind === "goal" ? (run as RunView & GoalView) : undefined);
const nodesOf = (run: RunView): [string, z.infer<typeof nodesSchema>[string]][] =>
  Object.entries(nodesSchema.safeParse(run.nodes).data ?? {});

export function approvalsOf(run: RunView): PendingApproval[] {
  return approvalsSchema.safeParse(run.approvals).data ?? [];
}

function progressOf(run: RunView): string[] {
  const goal = goalOf(run);
  if (goal) return [`turns: ${goal.turns}`, ...(goal.rejections ? [`rejected claims: ${goal.rejections}`] : [])];
  const nodes = nodesOf(run);
  const done = nodes.filter(([, { status }]) => status === "succeeded" || status === "skipped");
  return nodes.length > 0 ? [`nodes: ${done.length}/${nodes.length}`] : [];
}

/** A run in one line, safe for a terminal. */
export function runLine(run: RunView): string {
  const steps = isActive(run.status) ? run.openSteps.map(({ step, label }) => label ?? step) : [];
  const facts = [...progressOf(run), ...(steps.length > 0 ? [`now: ${oneLine(steps.join(", "), 60)}`] : [])];
  const reason = run.reason && run.status !== "succeeded" ? ` (${run.reason})` : "";
  return `${run.id} ${run.status}${reason}: ${oneLine(run.title, 80)}${facts.length > 0 ? ` [${facts.join("; ")}]` : ""}`;
}

function goalLines(goal: GoalView, run: RunView): string[] {
  const checks = (goal.lastClaim?.checks ?? []).slice(0, MOST_LISTED);
  const failed = run.status === "succeeded" ? undefined : checks.find(({ passed }) => !passed);
  const output = failed && clipTail(`${failed.stdout}\n${failed.stderr}`.trim(), 600);
  return [
    goal.lastAnswer ? `The worker's last answer:\n${clipTail(goal.lastAnswer, LONGEST_RESULT)}` : "",
    goal.forced ? "A person forced this outcome; the checks did not decide it." : "",
    ...checks.map(({ command, passed }) => `Check ${passed ? "passed" : "failed"}: ${oneLine(command, 200)}`),
    output ? `Its output:\n${output}` : "",
  ];
}

function fileLines({ id, worktree, undone = [], noticed = [] }: RunView): string[] {
  return [
    undone.length > 0 ? `Dogged undid changes to: ${listed(undone, MOST_LISTED)}` : "",
    noticed.length > 0
      ? `Changed during a step that may not change them, and left as they are: ${listed(noticed, MOST_LISTED)}`
      : "",
    worktree ? `The work is in ${worktree}. Merge it with \`dogged apply ${id}\`.` : "",
  ];
}

function workflowLines(run: RunView): string[] {
  const failed = nodesOf(run).filter(([, { status }]) => status === "failed");
  const { result } = run;
  const shown = result === undefined || typeof result === "string" ? result : JSON.stringify(result);
  return [
    ...failed.slice(0, MOST_LISTED).map(([id, { message = "" }]) => `Node ${id} failed: ${oneLine(message, 300)}`),
    shown ? `Result:\n${clip(shown, LONGEST_RESULT)}` : "",
  ];
}

export function approvalLine({ node, message }: PendingApproval): string {
  return `Node ${node} needs the user's approval: ${oneLine(message, 1000)}`;
}

export const ASK_THE_USER = "Ask the user, then call dogged_approve or dogged_reject.";

function nextStep(run: RunView): string {
  if (typeof run.child === "string")
    return `Next: it was rerun as ${run.child}. dogged_wait with that id gives the result.`;
  const hint = run.hint ? ` In a terminal: ${run.hint}` : "";
  if (run.status === "blocked") return `Next: answer it with dogged_send, or call dogged_resume.${hint}`;
  if (run.status === "budget-limited") return `Next: if the user agrees, dogged_resume with higher limits.${hint}`;
  if (run.status === "paused" || run.status === "interrupted") return "Next: dogged_resume carries on.";
  return run.status === "failed" ? `Next: dogged_logs shows what happened.${hint}` : "";
}

/** Where a run stands. While it works, nothing that its agents said is in here. */
export function runReport(run: RunView): string {
  const approvals = approvalsOf(run).slice(0, MOST_LISTED).map(approvalLine);
  const lines = [runLine(run), clip(run.message ?? "", 2000), ...approvals, approvals.length > 0 ? ASK_THE_USER : ""];
  if (!isActive(run.status) && run.status !== "paused") {
    const goal = goalOf(run);
    const cost = run.usage.cost ? `, $${run.usage.cost.toFixed(2)}` : "";
    lines.push(...(goal ? goalLines(goal, run) : workflowLines(run)), ...fileLines(run));
    lines.push(`Used: ${formatDuration(run.timeMs)}, ${run.tokens} tokens${cost}. Artifacts: ${run.artifacts}`);
  }
  return [...lines, nextStep(run)].filter(Boolean).join("\n");
}

/** The few fields that a host may pass on to its model beside the text. */
export function runData(run: RunView): Record<string, unknown> {
  const { id, kind, title, status, reason, artifacts } = run;
  return { id, kind, title: oneLine(title, 200), status, ...(reason && { reason }), artifacts };
}
