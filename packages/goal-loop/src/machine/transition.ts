import { afterWait, clipTail, mergeLimits, PROGRAM, wasCutShort, withAgent } from "@dogged/core/pure";
import { finishCompaction, isConversationOver } from "./compaction.js";
import { allowEditHint, block, failCall, fileClaim, spend, trackFiles } from "./effects.js";
import {
  type Amendment,
  type Files,
  type GoalEvent,
  type GoalEventOf,
  hasTimedOut,
  type TurnResult,
} from "./events.js";
import type { GoalState, Turn } from "./state.js";
import { accept, decide, finishChecks, finishJudge, repeatChecks, UNFIT_CHECKS } from "./verification.js";
import { listPaths, NEEDS_YOU } from "./wording.js";

const KEPT_NOTICES = 5;
const KEPT_REPORTS = 5;
const NUDGE =
  "The user ended your last attempt because it seemed stuck. Do not repeat what hung; carry on another way.";
const TIMED_OUT =
  "Your last turn ran out of time. What it changed is still in the files. Carry on in smaller steps, and do not repeat what hung.";

/** The next state. Pure; a goal that has succeeded stays so, whatever comes. */
export function transition(state: GoalState, event: GoalEvent): GoalState {
  const next = applyEvent(state, event);
  // Another agent begins another conversation.
  return next.agent === state.agent ? next : { ...next, conversationTurns: 0 };
}

function applyEvent(state: GoalState, event: GoalEvent): GoalState {
  if (event.type === "goal.rewound") return rewound(state, event);
  if (event.type === "goal.applied") {
    const { tree: base, conflicted, removed } = event;
    return { ...state, worktree: state.worktree && { directory: state.worktree.directory, base, conflicted, removed } };
  }
  if (state.outcome?.status === "succeeded") return state;
  switch (event.type) {
    case "goal.introduced":
      return {
        ...state,
        introduced: true,
        amended: { ...state.amended, ...(event.protection && { protection: event.protection }) },
      };
    case "goal.work-restored": {
      const claim = event.claimed ? { summary: "" } : undefined;
      const adoption = event.adopted ? { adoptedFrom: event.files.before } : { everChanged: true };
      return { ...trackFiles(state, event.files), workRestored: true, ...adoption, claim };
    }
    case "goal.worktree-opened":
      return { ...state, worktree: { directory: event.directory, base: event.base } };
    case "goal.turn-started":
      return startTurn(state, event);
    case "goal.turn-finished":
      return state.turn ? finishTurn({ ...state, pending: undefined }, state.turn, event.result) : state;
    case "goal.compaction-started":
      return { ...state, pending: "compact", tries: { ...state.tries, compact: (state.tries.compact ?? 0) + 1 } };
    case "goal.compaction-finished":
      return finishCompaction({ ...state, pending: undefined }, event.result);
    case "goal.checks-started":
      return { ...state, pending: "checks", tries: { ...state.tries, checks: state.tries.checks + 1 } };
    case "goal.checks-finished":
      return finishChecks({ ...state, pending: undefined }, event.verification);
    case "goal.judge-started":
      return { ...state, pending: "judge", tries: { ...state.tries, judge: state.tries.judge + 1 } };
    case "goal.judge-finished":
      return finishJudge({ ...state, pending: undefined }, event.judgement);
    case "goal.claim-returned": {
      const next = { ...fileClaim(state, { verdict: event.reason, checks: [] }), lastFailure: undefined };
      return event.reason === "nothing-changed" ? { ...next, returnedUnchanged: true, freeTurn: true } : next;
    }
    case "goal.checks-outdated":
      return repeatChecks({ ...state, claim: state.claim && { ...state.claim, passed: undefined } });
    case "goal.held": {
      const held = { tree: event.tree, approved: false, earlier: state.lastHeld };
      return { ...state, lastHeld: event.tree, claim: state.claim && { ...state.claim, held } };
    }
    case "goal.decided":
      return decide(state, event.approved, event.comment);
    case "goal.accepted":
      return accept(state, event.receipt);
    case "goal.waited": {
      const next = { ...state, tries: { ...state.tries, wait: state.tries.wait + 1 } };
      return event.elapsed ? afterWait(next) : next;
    }
    case "goal.message": {
      const id = state.messageCount + 1;
      const next = { ...state, messageCount: id, inbox: [...state.inbox, { id, text: event.text }] };
      return state.outcome ? resume(next) : next;
    }
    case "goal.nudged":
      return state.pending === "turn" ? notify(state, NUDGE) : stopWaiting(state);
    case "goal.amended":
      return amend(state, event.amendment);
    case "goal.resumed":
      return resume(state);
    case "goal.forced": {
      const done = event.to === "succeeded";
      const message = `A person ${done ? "forced completion, without the checks" : "blocked it"}: ${event.reason}`;
      const hint = done ? undefined : `${PROGRAM} resume ${state.rules.id}`;
      return { ...state, forced: done, outcome: { status: event.to, reason: "forced", message, hint } };
    }
  }
}

function notify(state: GoalState, notice: string): GoalState {
  return { ...state, notices: [...state.notices, notice].slice(-KEPT_NOTICES) };
}

/** A timer that a crash left open is not the next wait's. */
function stopWaiting(state: GoalState): GoalState {
  if (state.waitUntil === undefined) return state;
  return { ...state, waitUntil: undefined, tries: { ...state.tries, wait: state.tries.wait + 1 } };
}

/** Tells the worker of undone changes, and blocks when it changes the same path again. */
function trackUndone(state: GoalState, { undone = [], patch }: Files): GoalState {
  if (undone.length === 0) return state;
  const known = new Set(state.undone);
  const again = undone.filter((path) => known.has(path));
  const what = state.rules.readOnly ? "This goal is read-only, so the host" : "They are protected, so the host";
  const next = notify(
    { ...state, undone: [...state.undone, ...undone.filter((path) => !known.has(path))] },
    `You changed ${listPaths(undone, 20)}. ${what} undid that${patch ? ` and kept it as ${patch}` : ""}. ` +
      "Changing one of them again blocks the goal. If the objective needs it, ask for a person.",
  );
  if (again.length === 0) return next;
  const kept = patch ? ` The change is kept as ${patch}.` : "";
  const message = `The agent changed ${listPaths(again)} again after that was undone.${kept}`;
  return block(next, "protected-path", message, allowEditHint(state, again));
}

function startTurn(state: GoalState, event: GoalEventOf<"goal.turn-started">): GoalState {
  const { turn, attempt, purpose, last, charged } = event;
  const joining = state.inbox.filter(({ id }) => event.messages.includes(id));
  const messages = [...(state.turn?.messages ?? []), ...joining];
  const notices = [...new Set([...(state.turn?.notices ?? []), ...state.notices])].slice(-KEPT_NOTICES);
  const next: GoalState = {
    ...state,
    notices: [],
    pending: "turn",
    turns: turn,
    chargedTurns: state.chargedTurns + Number(charged),
    turn: { attempt, purpose, last, messages, notices, progressed: state.turn?.progressed ?? false },
    inbox: state.inbox.filter((message) => !joining.includes(message)),
  };
  if (state.turn) return next;
  const restart = isConversationOver(state);
  return {
    ...next,
    freeTurn: false,
    wantsSummary: undefined,
    tries: { checks: 0, judge: 0, wait: 0 },
    conversation: restart ? undefined : state.conversation,
    conversationTurns: restart ? 1 : state.conversationTurns + 1,
  };
}

/** Progress is content that no earlier step has seen, so going back and forth is none. */
function weighProgress(state: GoalState, turn: Turn, { files, reports }: TurnResult): GoalState {
  const marks = state.rules.readOnly ? reports.map(({ summary }) => `report:${summary.slice(0, 200)}`) : [];
  const { before, after } = files.content ?? files;
  const unseen = [...new Set([before, after, ...marks])].filter((mark) => !state.seen.includes(mark));
  const progressed = unseen.some((mark) => mark !== before);
  const step = `turn-${state.turns}`;
  const earlier = state.history.findLast((entry) => entry.step === step);
  return {
    ...state,
    turn: { ...turn, progressed: turn.progressed || progressed },
    seen: unseen.length > 0 ? [...state.seen, ...unseen] : state.seen,
    everChanged: state.everChanged || files.changed,
    history: [
      ...(earlier ? state.history.filter((entry) => entry !== earlier) : state.history),
      { step, before: earlier?.before ?? files.before, after: files.after },
    ],
    reports: [...state.reports, ...reports].slice(-KEPT_REPORTS),
  };
}

function finishTurn(before: GoalState, turn: Turn, result: TurnResult): GoalState {
  const keeps = wasCutShort(result) && !result.conversation;
  const talked = { ...spend(before, result), conversation: keeps ? before.conversation : result.conversation };
  const weighed = trackUndone(trackFiles(weighProgress(talked, turn, result), result.files), result.files);
  if (wasCutShort(result)) return weighed;
  // It ends the turn, so that the limit on turns stops an agent that never finishes.
  const workedTillTimeout = hasTimedOut(result) && weighed.turn?.progressed;
  if (result.outcome !== "ok" && !workedTillTimeout) return failCall(weighed, result, `turn-${weighed.turns}`);
  const state = workedTillTimeout ? notify(weighed, `${TIMED_OUT}\n${result.failure ?? ""}`.trim()) : weighed;
  const next: GoalState = {
    ...state,
    turn: undefined,
    answer: result.answer,
    lastFailure: undefined,
    failures: 0,
    limitWaits: 0,
    outage: undefined,
    limitLiftsAt: undefined,
    noProgress: state.turn?.progressed ? 0 : state.noProgress + 1,
    wrappedUp: turn.purpose === "wrap-up",
    claim: state.outcome || result.block !== undefined ? undefined : result.claim,
  };
  if (result.block === undefined) return next;
  // The goal stops for lack of progress, and shows the question with the agent's last words.
  if (next.wrappedUp && result.answer.includes(result.block)) return next;
  if (next.wrappedUp) return { ...next, answer: clipTail(`${result.answer}\n${result.block}`, 2000) };
  return block(next, "agent-blocked", NEEDS_YOU + result.block, `${PROGRAM} send ${state.rules.id} "…"`);
}

function amend(state: GoalState, amendment: Amendment): GoalState {
  const { limits, ...terms } = amendment;
  const given = Object.entries(terms).filter(([, value]) => value !== undefined);
  let next: GoalState = {
    ...state,
    limits: mergeLimits(state.limits, limits),
    amended: { ...state.amended, ...Object.fromEntries(given) },
  };
  if (terms.profile) next = stopWaiting({ ...next, agent: 0, conversation: undefined, conversationTurns: 0 });
  if (terms.checks)
    next = { ...next, excused: false, failedOn: undefined, claim: next.claim && { ...next.claim, passed: undefined } };
  // Mended terms get a new trial, where a plain resume would go on regardless.
  if ((terms.checks || terms.protection) && UNFIT_CHECKS.includes(state.outcome?.reason))
    next = { ...next, outcome: undefined };
  const allowed = terms.protection?.allowed ?? [];
  return allowed.length > 0 ? notify(next, `The user now lets you change ${listPaths(allowed, 20)}.`) : next;
}

function resume(state: GoalState): GoalState {
  const next: GoalState = {
    ...state,
    outcome: undefined,
    excused: state.excused || UNFIT_CHECKS.includes(state.outcome?.reason),
    failures: 0,
    limitWaits: 0,
    outage: undefined,
    noProgress: 0,
    wrappedUp: false,
    turn: state.turn && { ...state.turn, purpose: "work" },
    pardons: Math.max(state.pardons, state.rejections - state.limits.maxRejections + 1),
  };
  return state.outcome && !state.pending ? withAgent(stopWaiting(next), 0) : next;
}

function rewound(state: GoalState, { to, before, after }: GoalEventOf<"goal.rewound">): GoalState {
  const step = `rewind-${state.history.filter((entry) => entry.step.startsWith("rewind-")).length + 1}`;
  const history = [...state.history, { step, before, after }];
  if (state.outcome?.status === "succeeded") return { ...state, history };
  const next = { ...state, history, tree: after, claim: undefined, conversation: undefined, conversationTurns: 0 };
  return notify(
    { ...next, summary: undefined },
    `The user has put the files back as they were at ${to}. Look at them before you go on.`,
  );
}
