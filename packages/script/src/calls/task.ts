// The calls that are one of the core's tasks, and what they share with an agent's call.
import {
  type ChildTask,
  type ChildTaskResult,
  concernsIn,
  runChildTask,
  runCommandTask,
  stopFor,
  type TaskResult,
  warnOfUnmatchedProtect,
} from "@dogged/core";
import type { z } from "zod";
import type { Call, Halt, Outcome, Work, WorkContext } from "../replay/call.js";
import type { ScriptInput } from "../run/events.js";
import type { Pass } from "../run/pass.js";
import type { CallFacts, GoalResult, RunResult } from "../types.js";
import type { goalSchema, runSchema } from "./options.js";
import { passOnApproval } from "./waits.js";

export function factsOf({ text, usage, durationMs, files, changes, undone }: TaskResult): CallFacts {
  return {
    ...{ text, usage, durationMs, changedFiles: changes.map(({ path }) => path) },
    ...(files.answer && { artifactPath: files.answer }),
    ...(undone && { undone }),
    ...(files.patch && { patchPath: files.patch }),
  };
}

/** A task's result as the outcome of a call. The script gets `facts`, with `ok` and `error`. */
export function outcomeOfTask(pass: Pass, result: TaskResult, facts: object): Outcome | Halt {
  const halt = stopFor(pass.run, result);
  if (halt) return { halt };
  const { ok, failure, changes, after } = result;
  const paths = changes.map(({ path }) => path);
  const error = failure?.message;
  return { value: { ok, ...facts, error }, error, wrote: after ? { paths, tree: after } : undefined };
}

type Who = Pick<ScriptInput, "agent" | "agentCmd" | "model">;

/** A call that names an agent leaves the run's agent and model behind. */
export function whoFor(input: ScriptInput, { agent, model }: Who): Who {
  const isOther = agent !== undefined && agent !== input.agent;
  return isOther ? { agent, model } : { agent: input.agent, agentCmd: input.agentCmd, model: model ?? input.model };
}

export function commandCall(pass: Pass, command: string, given: z.output<typeof runSchema>): Call<RunResult> {
  const { description, ...options } = given;
  const { env, timeout: timeoutMs, worktree: isolate, strict } = options;
  const label = pass.label(description ?? command);
  const perform = async ({ step }: WorkContext): Promise<Outcome | Halt> => {
    const task = { step, label, command, strict, env, timeoutMs, isolate, snapshot: true };
    const result = await runCommandTask(pass.run, task);
    const { exitCode = null, stdout = "", stderr = "", truncated = false } = result.command ?? {};
    return outcomeOfTask(pass, result, { ...factsOf(result), exitCode, stdout, stderr, truncated });
  };
  const prepare = async (): Promise<Work> => ({ writes: true, perform });
  return { kind: "run", label, fields: { command, ...options }, effort: "process", readsWorkspace: true, prepare };
}

export function goalCall(pass: Pass, { description, ...fields }: z.output<typeof goalSchema>): Call<GoalResult> {
  const { run } = pass;
  const { limits, worktree: isolate, ...goal } = fields;
  const label = pass.label(description ?? goal.objective);
  const request = { ...goal, ...whoFor(run.input, goal) };
  const perform = async ({ step }: WorkContext): Promise<Outcome | Halt> => {
    // The script decides what becomes of a goal that is blocked.
    const task = { step, label, isolate, kind: "goal", request, limits, unattended: true, mergeLock: pass.gate.alone };
    const ask: ChildTask["ask"] = (approval, number) =>
      passOnApproval(pass, number === 1 ? step : `${step}.${number}`, approval);
    const work = (): Promise<ChildTaskResult> => runChildTask(run, { ...task, ask });
    const result = await (isolate || goal.readOnly ? work() : pass.gate.writing(work));
    const { id: runId, view } = result.child ?? {};
    const isUnmerged = result.failure?.category === "merged-files-fail";
    const { status = "failed", reason = result.failure?.category } = (!isUnmerged && result.child) || {};
    const changedFiles = result.changes.map(({ path }) => path);
    const facts = { runId, status, reason, turns: view?.turns ?? 0, usage: result.usage, changedFiles };
    return outcomeOfTask(pass, result, { ...facts, concerns: concernsIn(view) });
  };
  const prepare = async (): Promise<Work> => {
    warnOfUnmatchedProtect(run, goal.protect);
    return { writes: !goal.readOnly, perform };
  };
  // An outcome that an earlier version recorded has no concerns.
  const read = ({ value }: Outcome): GoalResult => ({ concerns: [], ...(value as Omit<GoalResult, "concerns">) });
  return { kind: "goal", label, fields, effort: "process", readsWorkspace: true, prepare, read };
}
