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
import { type Clock, systemClock, workTime } from "@dogged/system";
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
import { type GoalState, initialGoal } from "./machine/state.js";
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
function functionHost(options: RunGoalOptions, start: GoalState): GoalHost {
  const { signal = new AbortController().signal, clock = systemClock } = options;
  let state = start;

  async function timed<Value>(work: () => Awaitable<Value>): Promise<[Omit<Call, "files">, Value?]> {
    const began = workTime(clock);
    const ended = (how: Pick<Call, "outcome" | "endedBy" | "failure">): Omit<Call, "files"> => {
      return { ...how, usage: NO_USAGE, durationMs: Math.round(workTime(clock) - began), endedAt: clock.now() };
    };
    try {
      const value = await work();
      return [ended({ outcome: "ok" }), value];
    } catch (error) {
      if (signal.aborted) return [ended({ outcome: "cancelled", endedBy: "abort" })];
      return [ended({ outcome: "crashed", failure: clipTail(messageOf(error), 2500) })];
    }
  }

  /** `standIn` is the content where the caller gives no fingerprint. */
  async function fingerprint(standIn: string = state.tree ?? ""): Promise<string> {
    if (!options.fingerprint) return standIn;
    return returned("The fingerprint", z.string(), await options.fingerprint(), "a string");
  }

  async function filesSince(before: string, standIn: string = before): Promise<Files> {
    const after = await fingerprint(standIn);
    return { before, after, changed: after !== before };
  }

  return {
    signal,
    state: () => state,
    allowance: () => ({}),
    record(event): void {
      state = transition(state, event);
      options.onEvent?.(event);
    },
    async turn(): Promise<TurnResult> {
      const request = { prompt: joinPrompt(promptParts(state)), turn: state.turns, signal };
      const before = await fingerprint();
      const [call, given] = await timed(() => options.worker(request));
      const reply = call.outcome === "ok" && returned("The worker", replySchema, given, "text or { text, usage }");
      const { text, usage } = reply || { text: "", usage: NO_USAGE };
      const files = await filesSince(before, text ? hashJson(text) : before);
      const outcome = reply && !text && !files.changed ? "empty-output" : call.outcome;
      return { ...call, outcome, usage, files, answer: clipTail(text, 2000), reports: [], ...signalIn(text) };
    },
    async checks(): Promise<Verification> {
      const before = await fingerprint();
      const checks: CheckResult[] = [];
      for (const [command, check] of Object.entries(options.checks)) {
        const [{ failure, durationMs }, given] = await timed(check);
        const result = returned(`The check ${command}`, checkSchema, given, "a boolean or { ok, output }");
        const { ok, output = failure ?? "" } = result;
        const ended = { outcome: "exited" as const, exitCode: ok === true ? 0 : 1, durationMs };
        checks.push({ ...ended, command, directory: ".", stdout: clipTail(output, 6000), stderr: "" });
      }
      const cutOff = signal.aborted ? "aborted" : undefined;
      return { checks, cutOff, files: await filesSince(before), endedAt: clock.now() };
    },
    async judge(): Promise<Judgement> {
      const before = await fingerprint();
      const [call, given] = await timed(() => options.judge?.(state.claim?.summary ?? ""));
      const verdict = judgementSchema.shape.verdict.safeParse(given).data;
      const failure =
        call.failure ?? (verdict ? undefined : "The judge must return { approved: boolean, reason: string }.");
      return { ...call, failure, verdict, files: await filesSince(before) };
    },
    async accept(_ref, _claim, passed): Promise<{ current: boolean }> {
      return { current: (await fingerprint()) === passed.files.after };
    },
    async wait(_ref, until, atMostMs = Infinity): Promise<boolean> {
      await clock.sleep(Math.min(until - clock.now(), atMostMs), { signal });
      return true;
    },
  };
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
  const host = functionHost(options, history.reduce(transition, start));
  // The hints are commands of the `dogged` program, which does not know this goal.
  const { hint: _hint, ...outcome } = await driveGoal(host);
  return { ...outcome, state: host.state() };
}
