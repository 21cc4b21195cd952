import { DoggedError } from "@dogged/errors";
import { z } from "zod";
import { totalTokens, type Usage } from "./usage.js";

const count = z.number().int().positive().optional();

export const limitsSchema = z.strictObject({
  maxTurns: count,
  maxRejections: count,
  maxNoProgress: count,
  maxFailures: count,
  /** How long a provider that is down or overloaded is waited for. */
  maxOutageMs: count,
  maxCalls: count,
  maxTokens: count,
  /** US dollars. */
  maxCost: z.number().positive().optional(),
  /** Time spent working: a run that is paused or waiting uses none. */
  maxTimeMs: count,
  turnTimeoutMs: count,
  checkTimeoutMs: count,
  /** The longest silence of an agent outside a tool call, and inside one. */
  idleTimeoutMs: count,
  toolTimeoutMs: count,
});
/** A limit that is absent takes its run kind's default; an absent budget is no limit. */
export type Limits = z.infer<typeof limitsSchema>;

/** Throws `invalid-limit`. */
export function parseLimits(limits: unknown): Limits {
  const { data, error } = limitsSchema.safeParse(limits);
  if (data) return data;
  const problems = error.issues.map(({ path, message }) => [...path, message].join(": "));
  throw new DoggedError("invalid-limit", `The limits are not valid: ${problems.join("; ")}.`, {
    hint: "Give each limit as a number above zero, and a whole one except for maxCost.",
    cause: error,
  });
}

const MINUTE = 60_000;

export const DEFAULT_LIMITS = Object.freeze({
  maxFailures: 5,
  turnTimeoutMs: 30 * MINUTE,
  checkTimeoutMs: 10 * MINUTE,
  idleTimeoutMs: 10 * MINUTE,
}) satisfies Limits;

/** Later limits win, but `undefined` overrides nothing. */
export function mergeLimits<Base extends Limits>(base: Base, ...others: readonly (Limits | undefined)[]): Base {
  const given = others.flatMap((limits) => Object.entries(limits ?? {})).filter(([, value]) => value !== undefined);
  return { ...base, ...Object.fromEntries(given) };
}

export interface Spending {
  readonly usage: Usage;
  /** Agent calls. */
  readonly calls: number;
  readonly timeMs: number;
}

/** What is left of each budget that is set. */
export const allowanceSchema = z.object({
  calls: z.number().optional(),
  tokens: z.number().optional(),
  cost: z.number().optional(),
  time: z.number().optional(),
});
export type Allowance = z.infer<typeof allowanceSchema>;
export type BudgetName = keyof Allowance;

const BUDGETS: readonly BudgetName[] = ["calls", "tokens", "cost", "time"];

/** `outer` is what an enclosing run has left. */
export function allowanceOf(limits: Limits, spent: Spending, outer: Allowance = {}): Allowance {
  const own: Record<BudgetName, number> = {
    calls: (limits.maxCalls ?? Infinity) - spent.calls,
    tokens: (limits.maxTokens ?? Infinity) - totalTokens(spent.usage),
    cost: (limits.maxCost ?? Infinity) - (spent.usage.cost ?? 0),
    time: (limits.maxTimeMs ?? Infinity) - spent.timeMs,
  };
  const allowance: Allowance = {};
  for (const name of BUDGETS) {
    const left = Math.min(own[name], outer[name] ?? Infinity);
    if (left !== Infinity) allowance[name] = left;
  }
  return allowance;
}

/** The first budget that is used up. Its flag is `--max-` and its name. */
export function exhaustedBudget(allowance: Allowance): BudgetName | undefined {
  return BUDGETS.find((name) => (allowance[name] ?? Infinity) <= 0);
}
