import { clipTail, type Limits, limitsSchema, NO_USAGE, type Outcome, type Usage } from "@dogged/core";
import { DoggedError, messageOf } from "@dogged/errors";
import { type Clock, systemClock } from "@dogged/system";
import { signalIn } from "./machine/claims.js";
import { driveGoal } from "./machine/drive.js";
import type { Call, CheckResult, Files, GoalEvent } from "./machine/events.js";
import { joinPrompt, promptParts } from "./machine/prompt.js";
import { type GoalState, initialGoal } from "./machine/state.js";
import { transition } from "./machine/transition.js";

type Awaitable<Value> = Value | Promise<Value>;

export interface WorkerRequest {
  readonly prompt: string;
  readonly turn: number;
  readonly signal: AbortSignal;
}

export interface RunGoalOptions {
  readonly objective: string;
  /** By name. A check that throws has failed. */
  readonly checks: Readonly<Record<string, () => Awaitable<boolean | { ok: boolean; output?: string }>>>;
  /** One turn. Its answer claims completion by ending with the line `GOAL: complete`. Throwing is a failed attempt. */
  worker(request: WorkerRequest): Awaitable<string | { text: string; usage?: Usage }>;
  /** Stands for the content of the work, such as a hash. Without it, any new answer counts as progress. */
  fingerprint?(): Awaitable<string>;
  /** A second opinion once the checks pass. */
  judge?(claim: string): Awaitable<{ approved: boolean; reason: string }>;
  /** The worker and the checks are not timed out for you. */
  readonly limits?: Limits | undefined;
  /** Events from `onEvent` to carry on from. Add `goal.resumed` or a `goal.message` to set a blocked goal going. */
  readonly history?: readonly GoalEvent[] | undefined;
  onEvent?(event: GoalEvent): void;
  /** Aborting rejects with its reason. */
  readonly signal?: AbortSignal | undefined;
  readonly clock?: Clock | undefined;
}

/** The goal loop around the caller's own functions, with no disk and no processes. */
export async function runGoal(options: RunGoalOptions): Promise<Outcome & { state: GoalState }> {
  const { objective, clock = systemClock, signal = new AbortController().signal, history = [] } = options;
  const checks = Object.keys(options.checks);
  if (checks.length === 0) {
    throw new DoggedError("missing-checks", "A goal needs a check that can end it.", { hint: "Pass at least one." });
  }
  const limits = limitsSchema.parse(options.limits ?? {});
  const rules = { id: "ID", objective, checks, judge: options.judge !== undefined, limits };
  let state = history.reduce(transition, initialGoal(rules));
  const fingerprint = async (): Promise<string> => (await options.fingerprint?.()) ?? state.tree ?? "";
  const filesSince = async (before: string, fallback: string = before): Promise<Files> => {
    const after = (await options.fingerprint?.()) ?? fallback;
    return { before, after, changed: after !== before };
  };

  async function call<Value extends { text?: string }>(work: () => Promise<Value>): Promise<Call & Partial<Value>> {
    const [startedAt, before] = [clock.now(), await fingerprint()];
    const [settled] = await Promise.allSettled([work()]);
    const value = settled.status === "fulfilled" ? settled.value : undefined;
    const files = await filesSince(before, value?.text);
    const facts = { usage: NO_USAGE, durationMs: clock.now() - startedAt, endedAt: clock.now(), files };
    const failed = (how: Partial<Call>): Call & Partial<Value> => ({
      ...facts,
      outcome: "crashed",
      ...(how as Partial<Value>),
    });
    if (settled.status === "rejected") {
      return failed(
        signal.aborted ? { outcome: "cancelled", endedBy: "abort" } : { failure: messageOf(settled.reason) },
      );
    }
    const empty = settled.value.text?.trim() === "" && !(options.fingerprint && files.changed);
    return { ...facts, ...settled.value, outcome: empty ? "empty-output" : "ok" };
  }

  async function check(command: string): Promise<CheckResult> {
    const startedAt = clock.now();
    const [settled] = await Promise.allSettled([(async () => options.checks[command]?.())()]);
    const given = settled.status === "fulfilled" ? settled.value : { ok: false, output: messageOf(settled.reason) };
    const { ok, output = "" } = typeof given === "object" ? given : { ok: given };
    const ran = { outcome: "exited" as const, exitCode: ok === true ? 0 : 1, durationMs: clock.now() - startedAt };
    return { ...ran, command, directory: ".", stdout: clipTail(output, 6000), stderr: "" };
  }

  const outcome = await driveGoal({
    signal,
    state: () => state,
    allowance: () => ({}),
    record(event): void {
      state = transition(state, event);
      options.onEvent?.(event);
    },
    turn: async () => {
      const { text = "", ...result } = await call(async () => {
        const answer = await options.worker({ prompt: joinPrompt(promptParts(state)), turn: state.turns, signal });
        return typeof answer === "string" ? { text: answer } : { text: answer.text, usage: answer.usage ?? NO_USAGE };
      });
      return { ...result, answer: clipTail(text, 2000), reports: [], ...signalIn(text) };
    },
    checks: async () => {
      const before = await fingerprint();
      const results: CheckResult[] = [];
      for (const command of checks) results.push(await check(command));
      return { checks: results, files: await filesSince(before), endedAt: clock.now() };
    },
    judge: () => call(async () => ({ text: undefined, verdict: await options.judge?.(state.claim?.summary ?? "") })),
    accept: async (_ref, _claim, passed) => ({ current: (await fingerprint()) === passed.files.after }),
    wait: (_ref, until) => clock.sleep(until - clock.now(), { signal }).then(() => true),
  });
  return { ...outcome, state };
}
