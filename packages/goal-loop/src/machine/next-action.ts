import { type Allowance, allowanceOf, budgetOutcome, exhaustedBudget, type Outcome, PROGRAM } from "@dogged/core/pure";
import { needsCompaction } from "./compaction.js";
import type { GoalEvent, GoalEventOf, Verification } from "./events.js";
import type { GoalState, OpenClaim } from "./state.js";
import { needsPerson } from "./verification.js";
import { plural } from "./wording.js";

/** The most characters of the user's messages in one turn. The rest belong to a later one. */
const MESSAGE_ROOM = 16_000;

export type GoalAction =
  | { readonly type: "record"; readonly event: GoalEvent }
  | { readonly type: "turn" | "judge" | "compact"; readonly allowance: Allowance }
  | { readonly type: "checks" | "restore-work" }
  | { readonly type: "accept"; readonly claim: OpenClaim; readonly passed: Verification }
  | { readonly type: "wait"; readonly until: number }
  | { readonly type: "stop"; readonly outcome: Outcome };

function budgetStop(state: GoalState, allowance: Allowance): Outcome | undefined {
  const name = exhaustedBudget(allowance);
  return name && budgetOutcome(name, { ...state.spent, id: state.rules.id, limits: state.limits });
}

/** Why no new turn may start. */
function turnStop(state: GoalState): Outcome | undefined {
  const { id } = state.rules;
  const said = state.answer.trim() ? ` The agent's last words:\n${state.answer.trim()}` : "";
  if (state.turn) return undefined;
  if (state.wrappedUp && state.inbox.length === 0) {
    const message = `${plural(state.limits.maxNoProgress, "turn")} in a row made no progress.${said}`;
    return { status: "blocked", reason: "no-progress", message, hint: `${PROGRAM} send ${id} "…"` };
  }
  if (state.freeTurn || state.chargedTurns < state.limits.maxTurns) return undefined;
  const message = `The limit of ${plural(state.limits.maxTurns, "turn")} is used up.${said}`;
  const hint = `${PROGRAM} resume ${id} --max-turns ${state.chargedTurns * 2}`;
  return { status: "blocked", reason: "max-turns", message, hint };
}

function turnStart(state: GoalState): GoalEventOf<"goal.turn-started"> {
  const { turn, limits } = state;
  const charged = !turn && !state.freeTurn;
  let room = MESSAGE_ROOM - (turn?.messages.reduce((sum, { text }) => sum + text.length, 0) ?? 0);
  const messages: number[] = [];
  for (const { id, text } of state.inbox) {
    room -= text.length;
    if (room < 0 && (turn || messages.length > 0)) break;
    messages.push(id);
  }
  // A word from the user is a reason to try once more.
  const stalled = state.noProgress >= limits.maxNoProgress && messages.length === 0;
  return {
    type: "goal.turn-started",
    turn: state.turns + Number(!turn),
    attempt: (turn?.attempt ?? 0) + 1,
    purpose: turn?.purpose ?? (stalled ? "wrap-up" : "work"),
    charged,
    last: state.chargedTurns + Number(charged) >= limits.maxTurns,
    messages,
  };
}

function claimAction(state: GoalState, claim: OpenClaim, allowance: Allowance): GoalAction {
  const { turns: turn, baseline } = state;
  const record = (event: GoalEvent): GoalAction => ({ type: "record", event });
  const spentOut = budgetStop(state, allowance);
  if (state.inbox.length > 0 && !spentOut && !turnStop(state)) {
    return record({ type: "goal.claim-returned", turn, reason: "new-message" });
  }
  const unchanged = !state.everChanged || state.tree === baseline?.tree;
  if (baseline?.passed && unchanged && !state.returnedUnchanged && (!state.workRestored || state.adoptedFrom)) {
    return record({ type: "goal.claim-returned", turn, reason: "nothing-changed" });
  }
  if (!claim.passed) return record({ type: "goal.checks-started", turn });
  if (state.rules.judge && claim.approval === undefined)
    return spentOut ? { type: "stop", outcome: spentOut } : record({ type: "goal.judge-started", turn });
  if (!needsPerson(state, claim)) return { type: "accept", claim, passed: claim.passed };
  const tree = claim.passed.files.after;
  if (claim.held?.tree !== tree) return record({ type: "goal.held", turn, tree });
  const { id } = state.rules;
  const message = "The checks pass, with concerns. This goal is strict, so it waits for you.";
  const hint = `${PROGRAM} approve ${id}, or send it back with ${PROGRAM} reject ${id} -m "…"`;
  return { type: "stop", outcome: { status: "awaiting-approval", reason: "concerns", message, hint } };
}

/** What to do next. Pure. `outer` is what an enclosing run has left of its budgets. */
export function nextAction(state: GoalState, outer: Allowance = {}): GoalAction {
  const allowance = allowanceOf(state.limits, state.spent, outer);
  if (state.outcome) return { type: "stop", outcome: state.outcome };
  if (state.pending) return state.pending === "checks" ? { type: "checks" } : { type: state.pending, allowance };
  if (!state.baseline) return { type: "record", event: { type: "goal.checks-started", turn: 0 } };
  if (state.rules.hasEarlierWork && !state.workRestored) return { type: "restore-work" };
  const stop = state.claim ? undefined : (turnStop(state) ?? budgetStop(state, allowance));
  if (stop) return { type: "stop", outcome: stop };
  if (state.waitUntil !== undefined) return { type: "wait", until: state.waitUntil };
  if (state.claim) return claimAction(state, state.claim, allowance);
  if (needsCompaction(state)) return { type: "record", event: { type: "goal.compaction-started", turn: state.turns } };
  return { type: "record", event: turnStart(state) };
}
