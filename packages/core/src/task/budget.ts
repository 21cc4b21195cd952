import { PROGRAM } from "@dogged/errors";
import { formatDuration } from "@dogged/text/pure";
import type { Outcome } from "../contracts/events.js";
import { type BudgetName, exhaustedBudget, type Limits, type Spending } from "../contracts/limits.js";
import { topRunId } from "../contracts/run-id.js";
import type { RunContext } from "../contracts/run-kind.js";
import { totalTokens } from "../contracts/usage.js";

const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`;

/**
 * How a run of any kind stops when a budget has run out. Its hint doubles the budget. A run's state will do for `run`.
 * `tokensNeeded`: some tokens are left, but fewer than this, which the next call takes.
 */
export function budgetOutcome(
  name: BudgetName,
  run: Spending & { readonly id: string; readonly limits: Limits },
  tokensNeeded = 0,
): Outcome {
  const { calls, timeMs, usage } = run;
  const { maxCalls = 1, maxTokens = 1, maxCost = 0, maxTimeMs = 1 } = run.limits;
  const [tokens, cost] = [totalTokens(usage), usage.cost ?? 0];
  const [spent, raised] = {
    calls: [counted(calls, "agent call"), Math.max(calls, maxCalls) * 2],
    tokens: [counted(tokens, "token"), Math.max(tokens + tokensNeeded, maxTokens) * 2],
    cost: [
      `$${cost.toFixed(2)}${usage.estimated ? " (estimated)" : ""}`,
      Math.ceil(Math.max(cost, maxCost) * 200) / 100,
    ],
    time: [formatDuration(timeMs), `${Math.ceil(Math.max(timeMs, maxTimeMs) / 30_000)}m`],
  }[name];
  const needs = tokensNeeded > 0 ? ` The next call needs about ${tokensNeeded} more.` : "";
  return {
    status: "budget-limited",
    reason: `max-${name}`,
    message: `The ${name} budget is used up, at ${spent}.${needs}`,
    hint: `${PROGRAM} resume ${topRunId(run.id)} --max-${name} ${raised}`,
  };
}

/** The `budgetOutcome` of a run as it stands now; `undefined` while it has some of every budget left. */
export function budgetStop(run: Pick<RunContext, "state" | "allowance">): Outcome | undefined {
  const name = exhaustedBudget(run.allowance());
  return name && budgetOutcome(name, run.state);
}
