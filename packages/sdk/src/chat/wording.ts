import {
  clip,
  concernLines,
  dollars,
  formatDuration,
  isActive,
  listed,
  oneLine,
  type PendingApproval,
  PROGRAM,
  partsText,
  plainText,
  type RunView,
  statusText,
} from "@dogged/core";

const MOST_LISTED = 10;

const plainLine = (text: string, max: number): string => oneLine(plainText(text), max);

export function approvalsOf(run: RunView): PendingApproval[] {
  return [...run.overview.approvals];
}

/** A run in one line, safe for a terminal. */
export function runLine(run: RunView): string {
  const steps = isActive(run.status) ? run.openSteps.map(({ step, label }) => label ?? step) : [];
  const facts = [run.overview.progress, steps.length > 0 && `now: ${plainLine(steps.join(", "), 60)}`].filter(Boolean);
  const reason = run.reason && run.status !== "succeeded" ? ` (${run.reason})` : "";
  return `${run.id} ${statusText({ ...run, status: run.status + reason })}: ${plainLine(run.title, 80)}${facts.length > 0 ? ` [${facts.join("; ")}]` : ""}`;
}

function fileLines({ id, worktree, undone = [], noticed = [] }: RunView): string[] {
  return [
    undone.length > 0 ? `Dogged undid changes to: ${listed(undone, MOST_LISTED)}` : "",
    noticed.length > 0
      ? `Changed during a step that may not change them, and left as they are: ${listed(noticed, MOST_LISTED)}`
      : "",
    worktree ? `The work is in ${worktree}. Merge it with \`${PROGRAM} apply ${id}\`.` : "",
  ];
}

export function approvalLine({ node, message }: PendingApproval): string {
  return `Node ${node} needs the user's approval: ${plainLine(message, 1000)}`;
}

/** Empty if the run has none. */
export function concernsText({ concerns }: RunView): string {
  const lines = concernLines(concerns, MOST_LISTED).map((line) => `- ${line}`);
  return lines.length > 0
    ? ["Tell the user of these concerns. They may quote the project's files:", ...lines].join("\n")
    : "";
}

export const ASK_THE_USER = "Ask the user, then call dogged_approve or dogged_reject.";

function nextStep(run: RunView): string {
  if (typeof run.child === "string")
    return `Next: it was rerun as ${run.child}. dogged_wait with that id gives the result.`;
  const hint = run.hint ? ` In a terminal: ${run.hint}` : "";
  if (run.status === "blocked" && run.overview.parts?.some(({ status }) => status === "blocked"))
    return `Next: for each blocked task, call dogged_send, dogged_retry or dogged_skip with its id as \`task\`.${hint}`;
  if (run.status === "blocked") return `Next: answer it with dogged_send, or call dogged_resume.${hint}`;
  if (run.status === "budget-limited") return `Next: if the user agrees, dogged_resume with higher limits.${hint}`;
  if (run.status === "paused" || run.status === "interrupted") return "Next: dogged_resume carries on.";
  return run.status === "failed" ? `Next: dogged_logs shows what happened.${hint}` : "";
}

/** Where a run stands. While it works, nothing that its agents said is in here. */
export function runReport(run: RunView): string {
  const approvals = approvalsOf(run).slice(0, MOST_LISTED).map(approvalLine);
  const concerns = isActive(run.status) && approvals.length === 0 ? "" : concernsText(run);
  const lines = [
    runLine(run),
    concerns,
    clip(run.message ?? "", 2000),
    partsText(run.overview.parts, !isActive(run.status)),
    ...approvals,
    approvals.length > 0 ? ASK_THE_USER : "",
  ];
  const [Part, part] = run.overview.parts ? ["Task", "task"] : ["Node", "node"];
  for (const { node, body } of run.overview.questions.filter(({ node }) => node).slice(0, MOST_LISTED))
    lines.push(`${Part} ${node} asks, and dogged_send with that ${part} answers: ${plainLine(body, 1000)}`);
  if (!isActive(run.status) && run.status !== "paused") {
    const results = run.overview.facts.filter(({ isResult }) => isResult);
    const cost = run.usage.cost ? `, ${dollars(run.usage.cost, run.usage.estimated)}` : "";
    lines.push(...results.map(({ name, text = "" }) => `${name}: ${clip(text, 4000)}`), ...fileLines(run));
    lines.push(
      `Used: ${formatDuration(run.timeMs)}, ${run.tokens} tokens${cost}${run.usage.partial ? ", and more that could not be seen" : ""}. Artifacts: ${run.artifacts}`,
    );
  }
  return [...lines, nextStep(run)].filter(Boolean).join("\n");
}

/** The few fields that a host may pass on to its model beside the text. */
export function runData(run: RunView): Record<string, unknown> {
  const { id, kind, title, status, reason, artifacts } = run;
  const concerns = run.concerns.length > 0 && { concerns: run.concerns.slice(0, MOST_LISTED) };
  return { id, kind, title: plainLine(title, 200), status, ...concerns, ...(reason && { reason }), artifacts };
}
