import { protectionOf } from "@dogged/verifier";
import { describeFailure } from "../agent/describe-failure.js";
import { afterFailure, afterWait, agentAt, type RetryState, showedWork, situationOf } from "../agent/retry-policy.js";
import type { AgentRequest } from "../contracts/driver.js";
import type { AgentCall } from "../contracts/executor.js";
import type { Host } from "../contracts/host.js";
import { DEFAULT_LIMITS, exhaustedBudget, mergeLimits } from "../contracts/limits.js";
import type { Profile } from "../contracts/profile.js";
import type { Protection } from "../contracts/protection.js";
import { addUsage } from "../contracts/usage.js";
import type { Policy } from "../guard/policy.js";
import { timerStep } from "../step/timer.js";
import { agentStep } from "./agent-step.js";
import { budgetFailure, type Progress, type TaskRun, WITHDRAWN } from "./progress.js";
import type { Review } from "./review.js";
import { runTask } from "./run-task.js";
import type { Task, TaskFailure, TaskResult } from "./task.js";

export interface AgentTask extends Task {
  readonly profile: Profile;
  readonly prompt: string;
  /** Default: the profile's, or else `write`. */
  readonly access?: AgentRequest["access"] | undefined;
  /** A JSON Schema for `structured`. */
  readonly schema?: Readonly<Record<string, unknown>> | undefined;
  readonly maxTurns?: number | undefined;
  readonly graceTurns?: number | undefined;
  /** Try again only where the provider or the keeper failed, and leave the agent's own failures to the caller. */
  readonly outagesOnly?: boolean | undefined;
  /** Path-set patterns, added to the project's own. The agent's changes there are undone, unless `allowEdit` names them. */
  readonly protect?: readonly string[] | undefined;
  readonly allowEdit?: readonly string[] | undefined;
  readonly mcpServers?: AgentRequest["mcpServers"];
  /**
   * Makes it a review, whose answer `findReview` reads. The prompt gains the diff from the snapshot `since`, or else
   * from before the run's first change, to the files as each attempt finds them.
   */
  readonly review?: { readonly subject: Review["subject"]; readonly since?: string | undefined } | undefined;
}

type Attempts = RetryState & { readonly lastFailure?: string | undefined };

function callFor(task: AgentTask, state: Attempts, { run, cwd, setup }: Progress): AgentCall {
  const { profile, prompt, schema, graceTurns, mcpServers, env } = task;
  const { access = profile.access ?? "write", maxTurns = profile.maxTurns } = task;
  const { turnTimeoutMs, idleTimeoutMs } = mergeLimits(DEFAULT_LIMITS, run.state.limits);
  const { lastFailure, conversation } = state;
  const retry = `\n\nAn earlier attempt at this task failed, and files that it changed are still changed:\n${lastFailure}`;
  return {
    ...{ cwd, setup, access, schema, maxTurns, graceTurns, mcpServers, env, conversation, idleTimeoutMs },
    agent: agentAt(state, profile),
    prompt: lastFailure ? prompt + retry : prompt,
    systemPrompt: profile.systemPrompt,
    extraDirectories: [run.artifacts],
    timeoutMs: task.timeoutMs ?? turnTimeoutMs,
    toolTimeoutMs: run.state.limits.toolTimeoutMs,
  };
}

function protectionFor({ protect = [], allowEdit = [] }: AgentTask, { defaults }: Host): Protection | undefined {
  return protectionOf([...(defaults.protect ?? []), ...protect], [...(defaults.allowEdit ?? []), ...allowEdit]);
}

function policyFor(task: AgentTask, { agent, access }: AgentCall, host: Host): Policy {
  const protection = protectionFor(task, host);
  if (access === "write") return { protection };
  // In its own worktree there is nobody else to have changed a file.
  if (task.isolate) return { protection, writes: [] };
  const isHeldToIt = host.registry.driver(agent.driver).capabilities.readOnly;
  return isHeldToIt || !task.writes ? { readOnly: "name" } : { protection, writes: [] };
}

/** Waits before attempt `number`. A wait that a pause cut short is begun again, to the same time. */
async function waitBefore(progress: Progress, number: number, until: number): Promise<void> {
  const { run, task } = progress;
  for (let attempt = 1; ; attempt++) {
    const ref = progress.ref(attempt, `wait-${number}`);
    const needless = task.signal?.aborted || until <= run.host.clock.now() || exhaustedBudget(run.allowance());
    if (!progress.hasBegun(ref) && needless) return;
    if ((await progress.step(ref, timerStep, { until })).elapsed) return;
  }
}

async function work(task: AgentTask, progress: Progress): Promise<TaskFailure | undefined> {
  const { run } = progress;
  const { profile, outagesOnly, review } = task;
  let state: Attempts = { agent: 0, failures: 0, limitWaits: 0 };
  for (let number = 1; ; number++) {
    const ref = progress.ref(number);
    if (!progress.hasBegun(ref)) {
      await waitBefore(progress, number, state.waitUntil ?? 0);
      run.signal.throwIfAborted();
      const budget = task.signal?.aborted ? undefined : exhaustedBudget(run.allowance());
      if (budget) return budgetFailure(budget, run);
    }
    if (state.waitUntil !== undefined) state = afterWait(state);
    const call = callFor(task, state, progress);
    const { maxFailures = run.state.limits.maxFailures ?? DEFAULT_LIMITS.maxFailures } = task;
    const situation = { ...situationOf(state, maxFailures, profile.fallbacks.length), outagesOnly };
    const tracking = progress.tracking(policyFor(task, call, run.host));
    const attempt = await progress.step(ref, agentStep, { call, tracking, situation, review });
    const { result, next, started, footprint, files } = attempt;
    // Work that may not write is watched, and has no changes of its own to give.
    if (footprint && (!tracking?.readOnly || task.snapshot)) progress.footprint = footprint;
    if (started) {
      const { text, structured, usage } = result;
      const facts = { agent: call.agent, files, text: text.replace(/\r?\n$/, ""), structured };
      progress.count(result, next.action, { ...facts, usage: addUsage(progress.result.usage, usage) });
    }
    if (next.action === "accept") return undefined;
    if (next.action === "withdrawn") return WITHDRAWN;
    // A conversation in which nothing happened is not worth the risk that its program never saved it.
    if (showedWork(result)) state = { ...state, conversation: result.conversation ?? state.conversation };
    if (next.action === "interrupted") continue;
    const message = describeFailure(result);
    if (next.action === "give-up" && result.outcome !== "ok") {
      const { outcome: category, stopReason, toolCalls, stderr } = result;
      const deadLetter = next.reason === "attempts-exhausted";
      return { category, message, hint: next.hint, stopReason, toolCalls, stderr, deadLetter };
    }
    state = afterFailure({ ...state, lastFailure: started ? message : state.lastFailure }, next, result);
  }
}

/**
 * Has an agent do one piece of work, with retries, fallbacks and waits for usage limits. Called again with the same
 * `step`, it replays what is recorded and carries on. It rejects with the reason of `run.signal` if the run stops first.
 */
export async function runAgentTask(run: TaskRun, task: AgentTask): Promise<TaskResult> {
  // A bad pattern is refused before anything is spent.
  protectionFor(task, run.host);
  return runTask(run, task, (progress) => work(task, progress));
}
