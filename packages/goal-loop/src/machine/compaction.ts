// Between two turns, `compactEvery` replaces a long conversation by a summary of it.
import { wasCutShort } from "@dogged/core/pure";
import { failCall, spend, trackFiles } from "./effects.js";
import type { Compaction } from "./events.js";
import type { GoalState } from "./state.js";

/** The next turn would meet these too, so they are waited out. Any other failure must not hold the goal up. */
const PASSING: readonly Compaction["outcome"][] = ["rate-limit", "usage-limit", "unavailable", "network"];

export function isConversationOver({ rules, conversationTurns }: GoalState): boolean {
  return Boolean(rules.fresh) || conversationTurns >= (rules.compactEvery ?? Infinity);
}

export function needsCompaction(state: GoalState): boolean {
  return !state.turn && !state.rules.fresh && state.conversation !== undefined && isConversationOver(state);
}

/** The agent's own compaction is tried first, then a summary, and at last a new conversation without one. */
export function finishCompaction(before: GoalState, result: Compaction | undefined): GoalState {
  if (!result) return { ...before, conversation: undefined };
  const { own, outcome, summary = before.summary, conversation = before.conversation } = result;
  const state = { ...trackFiles(spend(before, result), result.files), conversation };
  if (wasCutShort(result)) return state;
  if (PASSING.includes(outcome) && !result.permanent)
    return { ...failCall(state, result, `compact-${state.turns}`), lastFailure: state.lastFailure };
  if (own && outcome !== "ok") return { ...state, wantsSummary: true };
  const next = { ...state, conversationTurns: 0, failures: 0, limitWaits: 0, outage: undefined };
  return own ? { ...next, summary: undefined } : { ...next, summary, conversation: undefined };
}
