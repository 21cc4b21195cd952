// What follows a failed agent call, in every kind of run. All of it is pure.
import { PROGRAM } from "@dogged/errors";
import { z } from "zod";
import type { AgentChoice, AgentOutcome, Conversation } from "../contracts/driver.js";
import type { AgentResult } from "../contracts/executor.js";
import { DEFAULT_LIMITS } from "../contracts/limits.js";
import type { Profile } from "../contracts/profile.js";

/** The calls in a row that found the provider down, and the time that they and the waits after them took. */
const outageSchema = z.object({ calls: z.number(), ms: z.number() });

/** What the calls so far mean for the next. */
export interface RetryState {
  /** 0 is the profile's agent; its fallbacks follow. */
  readonly agent: number;
  /** It belongs to that agent. */
  readonly conversation?: Conversation | undefined;
  /** Counted failures in a row, and waits for a usage limit. */
  readonly failures: number;
  readonly limitWaits: number;
  readonly outage?: z.infer<typeof outageSchema> | undefined;
  /** When the first of the agents that were passed over can be used again. */
  readonly limitLiftsAt?: number | undefined;
  readonly waitUntil?: number | undefined;
  /** The length of that wait, if it is a delay and not a provider's reset time: setting the clock cannot lengthen it. */
  readonly waitMs?: number | undefined;
}

export const retryDecisionSchema = z.discriminatedUnion("action", [
  /** `fresh`: in a new conversation. `outage`: it does not count as a failure. */
  z.object({ action: z.literal("retry"), delayMs: z.number(), fresh: z.boolean(), outage: z.boolean().optional() }),
  /** Go on at once with the next agent or model of the fallback list. */
  z.object({ action: z.literal("fallback") }),
  /** Launch nothing until then. It does not count as a failure. */
  z.object({ action: z.literal("wait"), until: z.number() }),
  z.object({
    action: z.literal("give-up"),
    reason: z.enum(["permanent", "attempts-exhausted", "usage-limit"]),
    hint: z.string(),
    /** An outage has outlasted the time for it. */
    outage: z.boolean().optional(),
  }),
]);
export type RetryDecision = z.infer<typeof retryDecisionSchema>;

export const situationSchema = z.object({
  /** Counted failures in a row, this one included. */
  failures: z.number(),
  maxFailures: z.number(),
  hasFallback: z.boolean(),
  /** Waits for a usage limit in a row, before this one, and the most that there may be. */
  limitWaits: z.number().optional(),
  maxLimitWaits: z.number().optional(),
  /** The outage before this failure, and how long one is waited out. Without the latter, it is a failure like any other. */
  outage: outageSchema.optional(),
  maxOutageMs: z.number().optional(),
  /** Give up at once on a failure that is neither the provider's nor the keeper's. */
  outagesOnly: z.boolean().optional(),
});
type Situation = z.infer<typeof situationSchema>;
export type RetrySituation = Situation & { readonly now: number };

type Failure = Pick<AgentResult, "outcome" | "retryAt" | "permanent" | "endedBy"> & {
  /** See `mayHaveRefused`. */
  readonly refusedConversation?: boolean | undefined;
};

const MINUTE = 60_000;
const FIRST_RETRY_MS = 2000;
const LONGEST_RETRY_MS = 30_000;
/** A rate limit that lifts later than this is a usage limit by another name. */
const LONGEST_RATE_LIMIT_MS = 5 * MINUTE;
const FIRST_WAIT_MS = 5 * MINUTE;
const SHORTEST_WAIT_MS = 2000;
const LONGEST_WAIT_MS = 60 * MINUTE;
/** At one an hour, more than a weekly limit lasts. */
const MOST_LIMIT_WAITS = 200;
const OUTAGE_MS = 60 * MINUTE;
const LONGEST_OUTAGE_RETRY_MS = 5 * MINUTE;

const OUTAGES: readonly AgentOutcome[] = ["rate-limit", "unavailable", "network"];
const PROVIDER_FAILURES: readonly AgentOutcome[] = [...OUTAGES, "usage-limit", "auth"];
const PERMANENT_FAILURES: readonly AgentOutcome[] = ["auth", "permission-denied"];

const HINTS: Record<AgentOutcome, string> = {
  ok: `Read what the agent did with \`${PROGRAM} logs\`.`,
  "rate-limit": "The provider keeps limiting requests. Run fewer agents at once, or configure a fallback.",
  "usage-limit": "Add credit or raise the quota with the provider, or configure a fallback.",
  auth: "Sign in to the agent program, or set its API key, and then resume.",
  unavailable: "Check the provider's status, or configure a fallback.",
  network: "Check the connection and any proxy settings, and then resume.",
  "context-overflow": "Shorten the prompt, split the task, or choose a model with a larger context.",
  "output-limit": "Ask for a shorter answer, or have the agent write it to a file.",
  "empty-output": "The agent gives no answer. Run it by hand with a short prompt to see why.",
  "invalid-output": "Simplify the schema of the answer, or choose a stronger model.",
  "permission-denied": "Allow the tool in the agent's own settings, or give the step the access it needs.",
  timeout: "Raise --turn-timeout, or split the task.",
  stalled: `The agent stops responding. See where with \`${PROGRAM} logs\`.`,
  crashed: `The agent program keeps failing. Read its output with \`${PROGRAM} logs\`.`,
  cancelled: "Something outside Dogged keeps interrupting the agent.",
};

const LIMIT_HINTS: Partial<Record<NonNullable<Failure["endedBy"]>, string>> = {
  "tool-timeout":
    "A tool call does not return. Raise the tool timeout, or keep the agent from starting servers and watchers.",
  "max-turns": "Raise maxTurns, or split the task.",
  allowance: "Raise --max-tokens or --max-cost.",
};

function hintFor({ outcome, permanent, endedBy }: Failure): string {
  if (permanent && (outcome === "unavailable" || outcome === "crashed")) {
    return `Check that the agent program is installed and accepts its model and arguments; \`${PROGRAM} doctor\` helps.`;
  }
  if (permanent && outcome === "auth")
    return "The account's plan does not include this. Choose another model, or change the plan.";
  return (endedBy && LIMIT_HINTS[endedBy]) ?? HINTS[outcome];
}

/** A pause, a nudge or a budget ended the call, which is no fault of the agent's and costs it no attempt. */
export function wasCutShort({ outcome, endedBy }: Pick<Failure, "outcome" | "endedBy">): boolean {
  return outcome !== "ok" && (endedBy === "abort" || endedBy === "allowance");
}

export const hasTimedOut = ({ endedBy }: Pick<Failure, "endedBy">): boolean =>
  endedBy === "timeout" || endedBy === "idle-timeout" || endedBy === "tool-timeout";

export const showedWork = ({ usage, toolCalls }: AgentResult): boolean =>
  usage.output > 0 || Object.keys(toolCalls).length > 0;

/** A program that crashes before it does anything may be refusing the conversation that it was to continue. */
export function mayHaveRefused(continued: Conversation | undefined, result: AgentResult): boolean {
  return continued !== undefined && result.outcome === "crashed" && result.endedBy !== "lost" && !showedWork(result);
}

export function agentAt({ agent }: RetryState, profile: Pick<Profile, "agent" | "fallbacks">): AgentChoice {
  return profile.fallbacks[agent - 1] ?? profile.agent;
}

/**
 * How things will stand if the next call fails. `fallbacks` is how many agents can stand in for the first. Whoever
 * allows fewer failures than usual wants to hear of them soon, so then an outage is waited out only if that is asked for.
 */
export function situationOf(
  state: RetryState,
  maxFailures: number,
  fallbacks: number,
  maxOutageMs: number = maxFailures < DEFAULT_LIMITS.maxFailures ? 0 : OUTAGE_MS,
): Situation {
  const { agent, failures, limitWaits, outage } = state;
  const waits = { limitWaits, maxLimitWaits: MOST_LIMIT_WAITS, outage, maxOutageMs };
  return { failures: failures + 1, maxFailures, hasFallback: agent < fallbacks, ...waits };
}

/** What to do after a failed agent call. */
export function decideRetry(result: Failure, situation: RetrySituation): RetryDecision {
  const { outcome, retryAt, refusedConversation = false } = result;
  const { failures, maxFailures, hasFallback, now, limitWaits = 0, maxLimitWaits = Infinity } = situation;
  const permanent = result.permanent && !refusedConversation;
  const hint = hintFor({ ...result, permanent });
  if (hasFallback && (permanent || PROVIDER_FAILURES.includes(outcome))) return { action: "fallback" };
  if (permanent || PERMANENT_FAILURES.includes(outcome)) return { action: "give-up", reason: "permanent", hint };
  // A reset time that has passed did not lift the limit, so it counts as unknown.
  const liftsIn = retryAt !== undefined && retryAt > now ? retryAt - now : undefined;
  if (outcome === "usage-limit" || (outcome === "rate-limit" && (liftsIn ?? 0) > LONGEST_RATE_LIMIT_MS)) {
    if (limitWaits >= maxLimitWaits) return { action: "give-up", reason: "usage-limit", hint };
    return { action: "wait", until: now + (liftsIn ?? Math.min(FIRST_WAIT_MS * 2 ** limitWaits, LONGEST_WAIT_MS)) };
  }
  if (situation.maxOutageMs && OUTAGES.includes(outcome)) {
    const { calls, ms } = situation.outage ?? { calls: 0, ms: 0 };
    const left = situation.maxOutageMs - ms;
    if (left <= 0) {
      return {
        action: "give-up",
        reason: "attempts-exhausted",
        hint: `${hint} --max-outage sets how long it is waited for.`,
        outage: true,
      };
    }
    const backoff = Math.min(FIRST_RETRY_MS * 2 ** calls, LONGEST_OUTAGE_RETRY_MS);
    // A provider that keeps asking for a moment's wait is, from the second time on, given as long as one that is silent.
    const delayMs = liftsIn === undefined ? backoff : Math.max(liftsIn, calls > 0 ? backoff : 0);
    return { action: "retry", delayMs: Math.min(delayMs, left), fresh: false, outage: true };
  }
  const isOwn = situation.outagesOnly && !PROVIDER_FAILURES.includes(outcome) && result.endedBy !== "lost";
  if (isOwn || failures >= maxFailures) return { action: "give-up", reason: "attempts-exhausted", hint };
  const backoff = Math.min(FIRST_RETRY_MS * 2 ** Math.max(0, failures - 1), LONGEST_RETRY_MS);
  return { action: "retry", delayMs: liftsIn ?? backoff, fresh: refusedConversation || outcome === "context-overflow" };
}

export function withAgent<State extends RetryState>(state: State, agent: number): State {
  return agent === state.agent ? state : { ...state, agent, conversation: undefined };
}

/** The state once a decision has been taken on the call that failed. */
export function afterFailure<State extends RetryState>(
  state: State,
  decision: RetryDecision,
  { endedAt, retryAt, durationMs = 0 }: Pick<AgentResult, "endedAt" | "retryAt"> & { durationMs?: number },
): State {
  const failures = state.failures + 1;
  switch (decision.action) {
    case "fallback": {
      const lifts = [state.limitLiftsAt ?? 0, retryAt ?? 0].filter((time) => time > endedAt);
      return withAgent({ ...state, limitLiftsAt: lifts.length > 0 ? Math.min(...lifts) : undefined }, state.agent + 1);
    }
    case "wait": {
      const waitUntil = Math.max(Math.min(decision.until, state.limitLiftsAt ?? Infinity), endedAt + SHORTEST_WAIT_MS);
      return { ...state, waitUntil, waitMs: undefined, limitWaits: state.limitWaits + 1, outage: undefined };
    }
    case "retry": {
      const wait = { waitUntil: endedAt + decision.delayMs, waitMs: decision.delayMs };
      const conversation = decision.fresh ? undefined : state.conversation;
      if (!decision.outage) return { ...state, failures, conversation, ...wait, outage: undefined };
      // Programs retry for some minutes themselves. A call that took longer was at work before the provider failed.
      const { calls = 0, ms = 0 } = state.outage ?? {};
      const took = Math.min(durationMs, LONGEST_OUTAGE_RETRY_MS) + decision.delayMs;
      return { ...state, ...wait, outage: { calls: calls + 1, ms: ms + took } };
    }
    case "give-up":
      return decision.reason === "usage-limit" ? state : { ...state, failures };
  }
}

/** The state once `waitUntil` has come. After a usage limit or a long outage, the first choice of agent gets another chance. */
export function afterWait<State extends RetryState>(state: State): State {
  const waitedLong = state.limitWaits > 0 || (state.outage?.ms ?? 0) > LONGEST_OUTAGE_RETRY_MS;
  return withAgent({ ...state, waitUntil: undefined, limitLiftsAt: undefined }, waitedLong ? 0 : state.agent);
}
