import { hashJson } from "@dogged/checkpoint-store";
import {
  clipTail,
  type Limits,
  NO_USAGE,
  type Outcome,
  parseInput,
  parseLimits,
  type Usage,
  usageSchema,
} from "@dogged/core";
import { DoggedError, messageOf } from "@dogged/errors";
import { type Clock, systemClock } from "@dogged/system";
import { z } from "zod";
import { signalIn } from "./machine/claims.js";
import { driveGoal, type GoalHost } from "./machine/drive.js";
import {
  type Call,
  type CheckResult,
  type Files,
  type GoalEvent,
  goalEventSchema,
  type Judgement,
  judgementSchema,
  type TurnResult,
  type Verification,
} from "./machine/events.js";
import { joinPrompt, promptParts } from "./machine/prompt.js";
import { type GoalState, initialGoal, type OpenClaim } from "./machine/state.js";
import { transition } from "./machine/transition.js";
import { goalRequestSchema } from "./run/contract.js";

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

const callback = z.custom((value) => typeof value === "function", "expected a function");
const optionsSchema = z.object({
  objective: goalRequestSchema.shape.objective,
  checks: z.record(z.string(), callback),
  worker: callback,
  fingerprint: callback.optional(),
  judge: callback.optional(),
  onEvent: callback.optional(),
  history: z.array(goalEventSchema).default([]),
});

const replySchema = z.preprocess(
  (given) => (typeof given === "string" ? { text: given } : given),
  z.object({ text: z.string().trim(), usage: usageSchema.default(NO_USAGE) }),
);
const checkSchema = z.preprocess(
  (given) => (given && typeof given === "object" ? given : { ok: given }),
  z.object({ ok: z.unknown().optional(), output: z.string().optional() }),
);

/** A value of the wrong type is a slip in the caller's code, which no further attempt can cure. */
function returned<Value>(who: string, schema: z.ZodType<Value>, given: unknown, wanted: string): Value {
  const { success, data, error } = schema.safeParse(given);
  if (success) return data;
  const problems = error.issues.map(({ path, message }) => [...path, message].join(": "));
  throw new DoggedError("invalid-return", `${who} must return ${wanted}. ${problems.join("; ")}.`, {
    hint: "Mend that function. Pass the events so far as `history` to carry on.",
    cause: error,
  });
}

/** Runs the caller's functions in memory. What they throw becomes a result. */
class FunctionHost implements GoalHost {
  readonly signal: AbortSignal;
  private readonly options: RunGoalOptions;
  private readonly clock: Clock;
  private current: GoalState;

  constructor(options: RunGoalOptions, state: GoalState) {
    this.options = options;
    this.signal = options.signal ?? new AbortController().signal;
    this.clock = options.clock ?? systemClock;
    this.current = state;
  }

  readonly state = (): GoalState => this.current;
  readonly allowance: GoalHost["allowance"] = () => ({});

  record(event: GoalEvent): void {
    this.current = transition(this.current, event);
    this.options.onEvent?.(event);
  }

  async turn(): Promise<TurnResult> {
    const request = { prompt: joinPrompt(promptParts(this.current)), turn: this.current.turns, signal: this.signal };
    const before = await this.fingerprint();
    const [call, given] = await this.call(() => this.options.worker(request));
    const reply = call.outcome === "ok" && returned("The worker", replySchema, given, "text or { text, usage }");
    const { text, usage } = reply || { text: "", usage: NO_USAGE };
    const files = await this.filesSince(before, text ? hashJson(text) : before);
    const outcome = reply && !text && !files.changed ? "empty-output" : call.outcome;
    return { ...call, outcome, usage, files, answer: clipTail(text, 2000), reports: [], ...signalIn(text) };
  }

  async checks(): Promise<Verification> {
    const before = await this.fingerprint();
    const checks: CheckResult[] = [];
    for (const [command, check] of Object.entries(this.options.checks)) {
      const [{ failure, durationMs }, given] = await this.call(check);
      const { ok, output = failure ?? "" } = returned(
        `The check ${command}`,
        checkSchema,
        given,
        "a boolean or { ok, output }",
      );
      const ended = { outcome: "exited" as const, exitCode: ok === true ? 0 : 1, durationMs };
      checks.push({ ...ended, command, directory: ".", stdout: clipTail(output, 6000), stderr: "" });
    }
    const cutOff = this.signal.aborted ? "aborted" : undefined;
    return { checks, cutOff, files: await this.filesSince(before), endedAt: this.clock.now() };
  }

  async judge(): Promise<Judgement> {
    const before = await this.fingerprint();
    const [call, given] = await this.call(() => this.options.judge?.(this.current.claim?.summary ?? ""));
    const verdict = judgementSchema.shape.verdict.safeParse(given).data;
    const failure =
      call.failure ?? (verdict ? undefined : "The judge must return { approved: boolean, reason: string }.");
    return { ...call, failure, verdict, files: await this.filesSince(before) };
  }

  async accept(_ref: unknown, _claim: OpenClaim, passed: Verification): Promise<{ current: boolean }> {
    return { current: (await this.fingerprint()) === passed.files.after };
  }

  async wait(_ref: unknown, until: number): Promise<boolean> {
    await this.clock.sleep(until - this.clock.now(), { signal: this.signal });
    return true;
  }

  private async call<Value>(work: () => Awaitable<Value>): Promise<[Omit<Call, "files">, Value?]> {
    const startedAt = this.clock.now();
    const ended = (how: Pick<Call, "outcome" | "endedBy" | "failure">): Omit<Call, "files"> => {
      const endedAt = this.clock.now();
      return { ...how, usage: NO_USAGE, durationMs: endedAt - startedAt, endedAt };
    };
    try {
      const value = await work();
      return [ended({ outcome: "ok" }), value];
    } catch (error) {
      if (this.signal.aborted) return [ended({ outcome: "cancelled", endedBy: "abort" })];
      return [ended({ outcome: "crashed", failure: clipTail(messageOf(error), 2500) })];
    }
  }

  /** `standIn` is the content where the caller gives no fingerprint. */
  private async fingerprint(standIn: string = this.current.tree ?? ""): Promise<string> {
    if (!this.options.fingerprint) return standIn;
    return returned("The fingerprint", z.string(), await this.options.fingerprint(), "a string");
  }

  private async filesSince(before: string, standIn: string = before): Promise<Files> {
    const after = await this.fingerprint(standIn);
    return { before, after, changed: after !== before };
  }
}

/** The goal loop around the caller's own functions, with no disk and no processes. */
export async function runGoal(options: RunGoalOptions): Promise<Outcome & { state: GoalState }> {
  const { objective, history } = parseInput(optionsSchema, options, "Give { objective, checks, worker }.");
  const checks = Object.keys(options.checks);
  if (checks.length === 0) {
    throw new DoggedError("missing-checks", "A goal needs a check that can end it.", { hint: "Pass at least one." });
  }
  const limits = parseLimits(options.limits ?? {});
  const start = initialGoal({ id: "ID", objective, checks, judge: options.judge !== undefined, limits });
  const host = new FunctionHost(options, history.reduce(transition, start));
  // The hints are commands of the `dogged` program, which does not know this goal.
  const { hint: _hint, ...outcome } = await driveGoal(host);
  return { ...outcome, state: host.state() };
}
