import { listed } from "@dogged/text";
import { protectionOf } from "@dogged/verifier";
import { describeFailure } from "../agent/describe-failure.js";
import { afterFailure, afterWait, agentAt, type RetryState, showedWork, situationOf } from "../agent/retry-policy.js";
import type { AgentRequest } from "../contracts/driver.js";
import { type AgentCall, durationOf } from "../contracts/executor.js";
import type { Host } from "../contracts/host.js";
import { DEFAULT_LIMITS, exhaustedBudget, mergeLimits } from "../contracts/limits.js";
import type { Profile } from "../contracts/profile.js";
import type { Protection } from "../contracts/protection.js";
import { addUsage } from "../contracts/usage.js";
import type { Policy } from "../guard/policy.js";
import { timerStep } from "../step/timer.js";
import { agentStep } from "./agent-step.js";
import { failureOfObjection, Judging, type TaskCheck } from "./judging.js";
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
  /** Has the verifier judge the work, before any merge. A rejection fails the task as `check-failed`. */
  readonly check?: TaskCheck | undefined;
  /** How often a rejection goes back to the agent. With this, the last one fails nothing: a later task must judge. */
  readonly sendBack?: number | undefined;
}

interface Attempts extends RetryState {
  /** What the next attempt is told of the last. */
  readonly notice?: string | undefined;
  readonly rejection?: string | undefined;
}

/** How many attempts may work until their timeout, unless the run has a limit on turns. */
const MOST_TIMEOUTS = 10;

const RAN_OUT =
  "\n\nYour last attempt at this task ran out of time. What it changed is still in the files. Carry on in smaller steps, and do not repeat what hung.\n";
const FAILED = "\n\nAn earlier attempt at this task failed, and files that it changed are still changed:\n";
const SENT_BACK = "\n\n# Your work was not accepted\n\nWhat you changed is still in the files. Mend this:\n\n";

function callFor(task: AgentTask, state: Attempts, { run, cwd, setup }: Progress): AgentCall {
  const { profile, prompt, schema, graceTurns, mcpServers, env } = task;
  const { access = profile.access ?? "write", maxTurns = profile.maxTurns } = task;
  const { turnTimeoutMs, idleTimeoutMs } = mergeLimits(DEFAULT_LIMITS, run.state.limits);
  const { notice, rejection, conversation } = state;
  return {
    ...{ cwd, setup, access, schema, maxTurns, graceTurns, mcpServers, env, conversation, idleTimeoutMs },
    agent: agentAt(state, profile),
    prompt: [prompt, rejection && `${SENT_BACK}${rejection}`, notice].filter(Boolean).join(""),
    systemPrompt: profile.systemPrompt,
    extraDirectories: [run.artifacts],
    timeoutMs: task.timeoutMs ?? turnTimeoutMs,
    toolTimeoutMs: run.state.limits.toolTimeoutMs,
  };
}

function protectionFor({ protect = [], allowEdit = [] }: AgentTask, { defaults }: Host): Protection | undefined {
  return protectionOf([...(defaults.protect ?? []), ...protect], [...(defaults.allowEdit ?? []), ...allowEdit]);
}

function policyFor(task: AgentTask, { agent, access }: AgentCall, host: Host, judging?: Judging): Policy {
  const protection = (task.check?.protectTests && judging?.start?.protection) || protectionFor(task, host);
  if (access === "write") return { protection };
  // In its own worktree there is nobody else to have changed a file.
  if (task.isolate) return { protection, writes: [] };
  const isHeldToIt = host.registry.driver(agent.driver).capabilities.readOnly;
  return isHeldToIt || !task.writes ? { readOnly: "name" } : { protection, writes: [] };
}

/** Waits before attempt `number`. A wait that a pause cut short is begun again, to the same time. */
async function waitBefore(progress: Progress, number: number, state: RetryState): Promise<void> {
  const { run, task } = progress;
  const { waitUntil: until = 0, waitMs: atMostMs } = state;
  for (let attempt = 1; ; attempt++) {
    const ref = progress.ref(attempt, `wait-${number}`);
    const needless = task.signal?.aborted || until <= run.host.clock.now() || exhaustedBudget(run.allowance());
    if (!progress.hasBegun(ref) && needless) return;
    if ((await progress.step(ref, timerStep, { until, atMostMs })).elapsed) return;
  }
}

const mayWrite = ({ access, profile }: AgentTask): boolean => (access ?? profile.access ?? "write") === "write";

/** Gives why the answer's work is not accepted, if it is not. */
async function judge(task: AgentTask, progress: Progress, judging: Judging): Promise<TaskFailure | undefined> {
  const tasks = mayWrite(task) ? [...(task.check?.earlier ?? []), task.step] : [];
  const { objection, takenBack } = await judging.verdict({ tasks, takesBack: true });
  const { footprint } = progress;
  if (takenBack && footprint) {
    const { after, undone } = takenBack;
    const changes = footprint.changes.filter(({ path }) => !undone.includes(path));
    progress.footprint = {
      ...footprint,
      after,
      changes,
      undone: [...new Set([...(footprint.undone ?? []), ...undone])],
    };
  }
  const failure = objection && failureOfObjection(objection, progress.run);
  if (failure?.category !== "check-failed" || !footprint?.undone) return failure;
  const undone = `These files are protected, so the changes to them were undone: ${listed(footprint.undone)}.`;
  return { ...failure, message: failure.message.replace(/\n|$/, (end) => `\n${undone}${end}`) };
}

async function work(task: AgentTask, progress: Progress): Promise<TaskFailure | undefined> {
  const { run } = progress;
  const { profile, outagesOnly, review } = task;
  const { check, protect = [], allowEdit = [] } = task;
  const judging =
    check &&
    new Judging(progress, {
      ...check,
      protect: [...protect, ...(check.protect ?? [])],
      allowEdit: [...allowEdit, ...(check.allowEdit ?? [])],
    });
  const unready = mayWrite(task) ? await judging?.begin() : undefined;
  if (unready) return unready;
  // With no tests to be found, the agent could only guess at what is wanted of it.
  let sendBacks = judging?.start?.checks.length ? (task.sendBack ?? 0) : 0;
  let state: Attempts = { agent: 0, failures: 0, limitWaits: 0 };
  const trees: string[] = [];
  let timeouts = 0;
  for (let number = 1; ; number++) {
    const ref = progress.ref(number);
    if (!progress.hasBegun(ref)) {
      await waitBefore(progress, number, state);
      run.signal.throwIfAborted();
      const budget = task.signal?.aborted ? undefined : exhaustedBudget(run.allowance());
      if (budget) return budgetFailure(budget, run);
    }
    if (state.waitUntil !== undefined) state = afterWait(state);
    const call = callFor(task, state, progress);
    const { maxFailures = run.state.limits.maxFailures ?? DEFAULT_LIMITS.maxFailures } = task;
    const { maxOutageMs, maxTurns = MOST_TIMEOUTS } = run.state.limits;
    const situation = { ...situationOf(state, maxFailures, profile.fallbacks.length, maxOutageMs), outagesOnly };
    const watch = progress.tracking(policyFor(task, call, run.host, judging));
    const tracking =
      watch && check?.protectTests ? { ...watch, ownSteps: [...(check.earlier ?? []), task.step] } : watch;
    // A timeout of the task's own is its author's limit on the work, and not only on one call.
    const seen = mayWrite(task) && task.timeoutMs === undefined && timeouts + 1 < maxTurns ? [...trees] : undefined;
    const { copiesAnswer } = task;
    const attempt = await progress.step(ref, agentStep, { call, tracking, situation, seen, review, copiesAnswer });
    const { result, next, started, footprint, files } = attempt;
    // Work that may not write is watched, and has no changes of its own to give.
    if (footprint && (!tracking?.readOnly || task.snapshot)) progress.footprint = footprint;
    if (footprint) trees.push(footprint.start ?? footprint.before);
    if (started) {
      const { text, structured, usage } = result;
      const facts = { agent: call.agent, files, text: text.replace(/\r?\n$/, ""), structured };
      progress.count(result, next.action, { ...facts, usage: addUsage(progress.result.usage, usage) });
    }
    if (next.action === "accept") {
      const failure = judging && !progress.footprint?.outside.length ? await judge(task, progress, judging) : undefined;
      if (failure?.category !== "check-failed" || task.sendBack === undefined) return failure;
      if (sendBacks-- === 0) return undefined;
      const { conversation } = result;
      state = { agent: state.agent, failures: 0, limitWaits: 0, conversation, rejection: failure.message };
      continue;
    }
    if (next.action === "withdrawn") return WITHDRAWN;
    // A conversation in which nothing happened is not worth the risk that its program never saved it.
    if (showedWork(result)) state = { ...state, conversation: result.conversation ?? state.conversation };
    if (next.action === "interrupted") continue;
    const message = describeFailure(result);
    if (next.action === "carry-on") {
      timeouts++;
      const { agent, conversation, rejection } = state;
      state = { agent, failures: 0, limitWaits: 0, conversation, rejection, notice: RAN_OUT + message };
      continue;
    }
    if (next.action === "give-up" && result.outcome !== "ok") {
      const { outcome: category, stopReason, toolCalls, stderr } = result;
      const deadLetter = next.reason === "attempts-exhausted";
      return { category, message, hint: next.hint, stopReason, toolCalls, stderr, deadLetter };
    }
    const ended = { ...result, durationMs: durationOf(result) };
    state = afterFailure({ ...state, notice: started ? FAILED + message : state.notice }, next, ended);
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
