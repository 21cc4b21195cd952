import { clip, clipTail } from "@dogged/text";
import type { AgentOutcome } from "../contracts/driver.js";
import type { AgentResult } from "../contracts/executor.js";

export type Recovery =
  /** `fresh`: in a new conversation. */
  | { readonly action: "retry"; readonly delayMs: number; readonly fresh: boolean }
  /** Go on at once with the next agent or model of the fallback list. */
  | { readonly action: "fallback" }
  /** Launch nothing until then. It does not count as a failure. */
  | { readonly action: "wait"; readonly until: number }
  | { readonly action: "give-up"; readonly reason: "permanent" | "attempts-exhausted"; readonly hint: string };

export interface RecoverySituation {
  /** Counted failures in a row, this one included. */
  readonly failures: number;
  readonly maxFailures: number;
  readonly hasFallback: boolean;
  readonly now: number;
  /** Waits for a usage limit in a row, before this one. */
  readonly limitWaits?: number | undefined;
  /** Give up at once on a failure that is neither the provider's nor the keeper's. */
  readonly outagesOnly?: boolean | undefined;
}

type Failure = Pick<AgentResult, "outcome" | "retryAt" | "permanent" | "endedBy">;

const MINUTE = 60_000;
const FIRST_RETRY_MS = 2000;
const LONGEST_RETRY_MS = 30_000;
/** A rate limit that lifts later than this is a usage limit by another name. */
const LONGEST_RATE_LIMIT_MS = 5 * MINUTE;
const FIRST_WAIT_MS = 5 * MINUTE;
const LONGEST_WAIT_MS = 60 * MINUTE;

const PROVIDER_FAILURES: readonly AgentOutcome[] = ["rate-limit", "usage-limit", "auth", "unavailable", "network"];
const PERMANENT_FAILURES: readonly AgentOutcome[] = ["auth", "permission-denied"];

const HINTS: Record<AgentOutcome, string> = {
  ok: "Read what the agent did with `dogged logs`.",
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
  stalled: "The agent stops responding. See where with `dogged logs`.",
  crashed: "The agent program keeps failing. Read its output with `dogged logs`.",
  cancelled: "Something outside Dogged keeps interrupting the agent.",
};

const LIMITS: Record<NonNullable<Failure["endedBy"]>, { readonly what: string; readonly hint?: string }> = {
  abort: { what: "it was told to stop" },
  timeout: { what: "the turn timeout fired" },
  "idle-timeout": { what: "the idle timeout fired" },
  "tool-timeout": {
    what: "the tool timeout fired",
    hint: "A tool call does not return. Raise the tool timeout, or keep the agent from starting servers and watchers.",
  },
  "max-turns": { what: "its model turns ran out", hint: "Raise maxTurns, or split the task." },
  allowance: { what: "the budget ran out", hint: "Raise --max-tokens or --max-cost." },
  lost: { what: "its result was lost" },
};

function hintFor({ outcome, permanent, endedBy }: Failure): string {
  if (permanent && (outcome === "unavailable" || outcome === "crashed")) {
    return "Check that the agent program is installed and accepts its model and arguments; `dogged doctor` helps.";
  }
  return (endedBy && LIMITS[endedBy].hint) ?? HINTS[outcome];
}

/** What to do after a failed agent call. */
export function recoveryFor(result: Failure, situation: RecoverySituation): Recovery {
  const { outcome, retryAt, permanent } = result;
  const { failures, maxFailures, hasFallback, now, limitWaits = 0 } = situation;
  if (hasFallback && (permanent || PROVIDER_FAILURES.includes(outcome))) return { action: "fallback" };
  if (permanent || PERMANENT_FAILURES.includes(outcome)) {
    return { action: "give-up", reason: "permanent", hint: hintFor(result) };
  }
  // A reset time that has passed did not lift the limit, so it counts as unknown.
  const liftsIn = retryAt !== undefined && retryAt > now ? retryAt - now : undefined;
  if (outcome === "usage-limit" || (outcome === "rate-limit" && (liftsIn ?? 0) > LONGEST_RATE_LIMIT_MS)) {
    return { action: "wait", until: now + (liftsIn ?? Math.min(FIRST_WAIT_MS * 2 ** limitWaits, LONGEST_WAIT_MS)) };
  }
  const isOwn = situation.outagesOnly && !PROVIDER_FAILURES.includes(outcome) && result.endedBy !== "lost";
  if (isOwn || failures >= maxFailures)
    return { action: "give-up", reason: "attempts-exhausted", hint: hintFor(result) };
  const backoff = Math.min(FIRST_RETRY_MS * 2 ** Math.max(0, failures - 1), LONGEST_RETRY_MS);
  return { action: "retry", delayMs: liftsIn ?? backoff, fresh: outcome === "context-overflow" };
}

const MOST_TOOLS = 8;

/** A failed call in under 2,500 characters, for the next attempt's prompt and for people. Its first line stands alone. */
export function describeFailure(
  result: Pick<AgentResult, "outcome"> &
    Partial<Pick<AgentResult, "endedBy" | "error" | "stopReason" | "toolCalls" | "stderr">>,
): string {
  const { outcome, endedBy, stopReason, toolCalls = {} } = result;
  const error = clip((result.error ?? "").replace(/\s+/g, " ").trim(), 500);
  const stderr = (result.stderr ?? "").trim();
  const tools = Object.entries(toolCalls).sort(([, a], [, b]) => b - a);
  const counts = tools.slice(0, MOST_TOOLS).map(([name, count]) => `${clip(name, 40)} ×${count}`);
  if (tools.length > MOST_TOOLS) counts.push(`${tools.length - MOST_TOOLS} other tools`);
  return [
    `${outcome}${endedBy ? ` (${LIMITS[endedBy].what})` : ""}${error ? `: ${error}` : ""}`,
    stopReason && `Stop reason: ${clip(stopReason, 100)}`,
    counts.length > 0 && `Tool calls: ${counts.join(", ")}`,
    stderr && !error.includes(stderr) && `End of stderr:\n${clipTail(stderr, 1200)}`,
  ]
    .filter(Boolean)
    .join("\n");
}
