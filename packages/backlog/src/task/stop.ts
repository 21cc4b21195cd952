// Why a task is parked, in words that name the backlog and the task rather than the goal inside it.
import {
  type ChildResult,
  clip,
  faultText,
  innerApprovalSchema,
  PROGRAM,
  requestsOf,
  StepFailure,
  setUpAdvice,
  shellWord,
} from "@dogged/core";
import { z } from "zod";
import type { Stop } from "../run/state.js";
import type { GoalStopped, TaskTry } from "./try.js";

const rejectedSchema = z.object({
  turns: z.number(),
  noProgress: z.number(),
  lastClaim: z.object({ checks: z.array(z.object({ command: z.string(), passed: z.boolean() })) }),
});

/** Work that fails only its own task's checks has a cause of its own. An agent that changes nothing has not. */
function ownFailure({ run }: TaskTry, { reason, view }: ChildResult): string | undefined {
  const { data: goal } = rejectedSchema.safeParse(view);
  if (!goal || reason !== "max-rejections" || goal.noProgress >= goal.turns) return undefined;
  const failing = goal.lastClaim.checks.flatMap(({ command, passed }) => (passed ? [] : [command]));
  const isOwn = failing.length > 0 && !failing.some((command) => run.state.data.terms.checks?.includes(command));
  return isOwn ? clip(failing.join("\n"), 1000) : undefined;
}

export function stopOf(work: TaskTry, error: GoalStopped | StepFailure): Stop {
  const { run, entry } = work;
  const { id } = run.state;
  const resume = `${PROGRAM} resume ${id}`;
  if (error instanceof StepFailure)
    return { reason: error.code, message: clip(error.message, 4000), hint: `${error.hint} Then: ${resume}` };
  const { child, fault } = error;
  const { questions, approvals } = requestsOf(child);
  const task = shellWord(entry.task.id);
  const asked = child.hint ?? resume;
  const cannotRun = child.reason === "check-cannot-run";
  const advice = (cannotRun && setUpAdvice(run.host)) || (!child.id && asked);
  const hint = advice
    ? `${advice} Then: ${resume}`
    : asked
        .replaceAll(`send ${child.id} "…"`, `send ${id} "…" --task ${task}`)
        .replace(/(approve|reject) \S+\+[\w.+-]*\w/g, `$1 ${id} ${task}`)
        .replace(/, or allow another claim with .*/, ".");
  const message = [
    child.message ?? `Its goal is ${child.status}.`,
    fault && `It was to mend this: ${faultText(fault)}`,
  ];
  const approval = approvals[0] && innerApprovalSchema.parse(approvals[0]);
  return {
    reason: child.reason ?? child.status,
    message: clip(message.filter(Boolean).join("\n"), 4000),
    hint,
    detail: questions[0]?.body ?? ownFailure(work, child),
    question: questions[0]?.body,
    approval,
    setup: cannotRun ? run.host.defaults.worktree?.setup : undefined,
  };
}
