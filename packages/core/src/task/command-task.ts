import { PROGRAM } from "@dogged/errors";
import type { CommandResult } from "../contracts/executor.js";
import { DEFAULT_LIMITS } from "../contracts/limits.js";
import { describeCommand } from "../step/describe-command.js";
import { topRunId } from "../store/run-ids.js";
import { commandStep } from "./command-step.js";
import { budgetFailure, type Progress, type TaskRun, WITHDRAWN } from "./progress.js";
import { runTask } from "./run-task.js";
import type { Task, TaskFailure, TaskResult } from "./task.js";

export interface CommandTask extends Task {
  /** Run with `sh`, with an empty stdin. */
  readonly command: string;
  /** It also fails if an earlier line does, or the left side of a pipe such as `| tail`. */
  readonly strict?: boolean | undefined;
  /** Tells launch wrappers that it judges work, and does none. */
  readonly purpose?: "check" | undefined;
}

function failureOf(result: CommandResult, runId: string): TaskFailure | undefined {
  const { outcome, exitCode, stderr } = result;
  if (outcome === "exited" && exitCode === 0) return undefined;
  const failure = { message: `The command ${describeCommand(result)}`, stderr };
  if (outcome === "timeout") return { ...failure, category: "timeout", hint: "Raise its timeout, or --check-timeout." };
  if (outcome !== "lost") return { ...failure, category: "command-failed", hint: `${PROGRAM} logs ${runId}` };
  const hint = result.loss
    ? `Mend the cause, then: ${PROGRAM} resume ${topRunId(runId)}`
    : "Something keeps ending Dogged's processes.";
  return { ...failure, category: "crashed", hint, deadLetter: true };
}

async function work(task: CommandTask, progress: Progress): Promise<TaskFailure | undefined> {
  const { run } = progress;
  const { id, limits } = run.state;
  const { command, env, maxFailures = limits.maxFailures ?? DEFAULT_LIMITS.maxFailures } = task;
  const { timeoutMs = limits.checkTimeoutMs ?? DEFAULT_LIMITS.checkTimeoutMs } = task;
  for (let number = 1; ; number++) {
    const ref = progress.ref(number);
    // A command spends no calls or tokens, so only time can hold it back.
    if (!progress.hasBegun(ref) && (run.allowance().time ?? 1) <= 0) return budgetFailure("time", run);
    const { result, text, next, footprint, files } = await progress.step(ref, commandStep, {
      ...{ command, env, timeoutMs, purpose: task.purpose, cwd: progress.cwd, setup: progress.setup },
      strict: task.strict,
      tracking: progress.tracking(),
      ...{ reads: task.reads?.slice(), external: task.external, copiesAnswer: task.copiesAnswer },
      mayRetry: progress.result.attempts + 1 < maxFailures,
    });
    progress.footprint = footprint ?? progress.footprint;
    progress.count(result, next, { text, files, command: result });
    if (next === "end") return failureOf(result, id);
    if (next === "withdrawn") return WITHDRAWN;
  }
}

/** Like `runAgentTask`, for a shell command. It runs again only if a pause ended it or its keeper was lost. */
export function runCommandTask(run: TaskRun, task: CommandTask): Promise<TaskResult> {
  return runTask(run, task, (progress) => work(task, progress));
}
