import { clipTail, mergeLimits } from "@dogged/core";
import {
  block,
  fileClaim,
  notify,
  recover,
  reject,
  spend,
  trackFiles,
  trackUndone,
  wasCutShort,
  withAgent,
} from "./effects.js";
import {
  type Amendment,
  type CheckResult,
  type GoalEvent,
  type GoalEventOf,
  hasPassed,
  isVoid,
  type Judgement,
  type TurnResult,
  type Verification,
} from "./events.js";
import { checksOf, type GoalState, type Turn } from "./state.js";
import { howItEnded, listPaths, plural } from "./wording.js";

const KEPT_REPORTS = 5;

/** The next state. Pure; a goal that has succeeded stays so, whatever comes. */
export function transition(state: GoalState, event: GoalEvent): GoalState {
  if (event.type === "goal.rewound") return rewound(state, event);
  if (event.type === "goal.applied") {
    const { tree: base, conflicted, removed } = event;
    return { ...state, worktree: state.worktree && { directory: state.worktree.directory, base, conflicted, removed } };
  }
  if (state.outcome?.status === "succeeded") return state;
  switch (event.type) {
    case "goal.introduced":
      return { ...state, introduced: true };
    case "goal.worktree-opened":
      return { ...state, worktree: { directory: event.directory, base: event.base } };
    case "goal.turn-started":
      return startTurn(state, event);
    case "goal.turn-finished":
      return state.turn ? finishTurn({ ...state, pending: undefined }, state.turn, event.result) : state;
    case "goal.checks-started":
      return { ...state, pending: "checks", tries: { ...state.tries, checks: state.tries.checks + 1 } };
    case "goal.checks-finished":
      return finishChecks({ ...state, pending: undefined }, event.verification);
    case "goal.judge-started":
      return { ...state, pending: "judge", tries: { ...state.tries, judge: state.tries.judge + 1 } };
    case "goal.judge-finished":
      return finishJudge({ ...state, pending: undefined }, event.judgement);
    case "goal.claim-returned": {
      const next = fileClaim(state, { verdict: event.reason, checks: [] });
      return event.reason === "nothing-changed" ? { ...next, returnedUnchanged: true, freeTurn: true } : next;
    }
    case "goal.checks-outdated":
      return repeatChecks({ ...state, claim: state.claim && { ...state.claim, passed: undefined } });
    case "goal.accepted":
      return accept(state, event.receipt);
    case "goal.waited": {
      const next = { ...state, tries: { ...state.tries, wait: state.tries.wait + 1 } };
      // After a usage limit, the first choice of agent gets another chance.
      return event.elapsed
        ? withAgent({ ...next, waitUntil: undefined }, state.limitWaits > 0 ? 0 : state.agent)
        : next;
    }
    case "goal.message": {
      const id = state.messageCount + 1;
      const next = { ...state, messageCount: id, inbox: [...state.inbox, { id, text: event.text }] };
      return state.outcome ? resume(next) : next;
    }
    case "goal.nudged":
      return notify(
        { ...state, waitUntil: undefined },
        "The user ended your last attempt because it seemed stuck. Do not repeat what hung; carry on another way.",
      );
    case "goal.amended":
      return amend(state, event.amendment);
    case "goal.resumed":
      return resume(state);
    case "goal.forced": {
      const done = event.to === "succeeded";
      const message = `A person ${done ? "forced completion, without the checks" : "blocked it"}: ${event.reason}`;
      const hint = done ? undefined : `dogged resume ${state.rules.id}`;
      return { ...state, forced: done, outcome: { status: event.to, reason: "forced", message, hint } };
    }
  }
}

function startTurn(state: GoalState, event: GoalEventOf<"goal.turn-started">): GoalState {
  const { turn, attempt, purpose, last, charged } = event;
  const joining = state.inbox.filter(({ id }) => event.messages.includes(id));
  const messages = [...(state.turn?.messages ?? []), ...joining];
  const next: GoalState = {
    ...state,
    pending: "turn",
    turns: turn,
    chargedTurns: state.chargedTurns + Number(charged),
    turn: { attempt, purpose, last, messages, progressed: state.turn?.progressed ?? false },
    inbox: state.inbox.filter((message) => !joining.includes(message)),
  };
  if (state.turn) return next;
  const restart = state.rules.fresh || state.conversationTurns >= (state.rules.compactEvery ?? Infinity);
  return {
    ...next,
    freeTurn: false,
    tries: { checks: 0, judge: 0, wait: 0 },
    conversation: restart ? undefined : state.conversation,
    conversationTurns: restart ? 1 : state.conversationTurns + 1,
  };
}

/** Progress is content that no earlier step has seen, so going back and forth is none. */
function weighProgress(state: GoalState, turn: Turn, { files, reports }: TurnResult): GoalState {
  const marks = state.rules.readOnly ? reports.map(({ summary }) => `report:${summary.slice(0, 200)}`) : [];
  const unseen = [...new Set([files.before, files.after, ...marks])].filter((mark) => !state.seen.includes(mark));
  const progressed = unseen.some((mark) => mark !== files.before && (mark !== files.after || files.changed));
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
  // Notices stay until an attempt has had the chance to act on them.
  const heard = result.outcome === "ok" ? { ...before, notices: [] } : before;
  const keeps = wasCutShort(result) && !result.conversation;
  const talked = { ...spend(heard, result), conversation: keeps ? before.conversation : result.conversation };
  const state = trackUndone(trackFiles(weighProgress(talked, turn, result), result.files), result.files);
  if (wasCutShort(result)) return state;
  if (result.outcome !== "ok") return recover(state, result, `turn-${state.turns}`);
  const next: GoalState = {
    ...state,
    turn: undefined,
    answer: result.answer,
    lastFailure: undefined,
    failures: 0,
    limitWaits: 0,
    noProgress: state.turn?.progressed ? 0 : state.noProgress + 1,
    wrappedUp: turn.purpose === "wrap-up",
    claim: state.outcome || result.block !== undefined ? undefined : result.claim,
  };
  if (result.block === undefined || next.wrappedUp) {
    return result.block === undefined ? next : { ...next, answer: clipTail(`${result.answer}\n${result.block}`, 2000) };
  }
  return block(next, "agent-blocked", `The agent needs you: ${result.block}`, `dogged send ${state.rules.id} "…"`);
}

const cannotRun = ({ outcome, exitCode }: CheckResult): boolean =>
  outcome === "not-started" || exitCode === 126 || exitCode === 127;

function repeatChecks(state: GoalState): GoalState {
  const next = { ...state, failures: state.failures + 1 };
  if (next.failures < state.limits.maxFailures) return next;
  const message = "The checks never got to finish on files that stood still. Something else keeps disturbing them.";
  return block(next, "checks-disturbed", message);
}

function finishChecks(before: GoalState, verification: Verification): GoalState {
  const { checks, files, cutOff } = verification;
  const timeMs = checks.reduce((sum, check) => sum + check.durationMs, before.spent.timeMs);
  const state = trackFiles({ ...before, spent: { ...before.spent, timeMs } }, files);
  if (cutOff) return cutOff === "lost" ? repeatChecks(state) : state;
  // Compared with the contract, so that no host can get a claim through by leaving a check out.
  const missed = checksOf(state).find((command, at) => checks[at]?.command !== command);
  const failed = checks.find((check) => !hasPassed(check));
  if (!state.baseline) {
    const broken = state.excused ? undefined : checks.find(cannotRun);
    if (!broken) return { ...state, baseline: { tree: files.after, passed: checks.length > 0 && !failed } };
    const { id } = state.rules;
    const output = clipTail(broken.stderr.trim() || broken.stdout.trim(), 500);
    const message = `The check \`${broken.command}\` cannot run (${howItEnded(broken)}), so no agent was started.\n${output}`;
    const hint = `Replace it with \`dogged resume ${id} --check CMD\`, or go on as it is with \`dogged resume ${id}\`.`;
    return block(state, "check-cannot-run", message.trim(), hint);
  }
  if (!state.claim) return state;
  if (missed !== undefined) return repeatChecks(state);
  if (isVoid(verification)) {
    const reason = `Running the checks changed protected files (${listPaths(files.undone ?? [])}), which voids the result.`;
    return reject(state, { verdict: "void", checks, reason }, reason);
  }
  if (failed)
    return reject(state, { verdict: "failed", checks }, `\`${failed.command}\` fails (${howItEnded(failed)}).`);
  return { ...state, claim: { ...state.claim, passed: verification } };
}

function finishJudge(before: GoalState, judgement: Judgement): GoalState {
  const state = trackFiles(spend(before, judgement), judgement.files);
  const { claim } = state;
  const { verdict } = judgement;
  if (!claim?.passed || wasCutShort(judgement)) return state;
  if (!verdict) {
    const call = judgement.outcome === "ok" ? { ...judgement, outcome: "invalid-output" as const } : judgement;
    return recover(state, call, `judge-${state.turns}`);
  }
  const settled = { ...state, lastFailure: undefined, limitWaits: 0 };
  if (verdict.approved) return { ...settled, claim: { ...claim, approval: verdict.reason } };
  const record = { verdict: "vetoed" as const, checks: claim.passed.checks, reason: verdict.reason };
  return reject(settled, record, `The judge says: ${clipTail(verdict.reason, 600)}`);
}

function accept(state: GoalState, receipt: string | undefined): GoalState {
  const { claim } = state;
  if (state.outcome || !claim?.passed || (state.rules.judge && claim.approval === undefined)) return state;
  const { checks } = claim.passed;
  const proof = checks.length > 0 ? `${plural(checks.length, "check")} passed` : "There was no check to run";
  const message = `${proof}${state.rules.judge ? ", and the judge agreed" : ""}, after ${plural(state.turns, "turn")}.`;
  const filed = fileClaim(state, { verdict: "passed", checks, reason: claim.approval });
  return { ...filed, receipt, outcome: { status: "succeeded", reason: "accepted", message } };
}

function amend(state: GoalState, amendment: Amendment): GoalState {
  const { limits, ...terms } = amendment;
  const given = Object.entries(terms).filter(([, value]) => value !== undefined);
  let next: GoalState = {
    ...state,
    limits: mergeLimits(state.limits, limits),
    amended: { ...state.amended, ...Object.fromEntries(given) },
  };
  if (terms.profile) next = { ...next, agent: 0, conversation: undefined, conversationTurns: 0, waitUntil: undefined };
  if (terms.checks) next = { ...next, claim: next.claim && { ...next.claim, passed: undefined } };
  return terms.protection ? notify({ ...next, undone: [] }, "The user has changed which paths are protected.") : next;
}

function resume(state: GoalState): GoalState {
  const next: GoalState = {
    ...state,
    outcome: undefined,
    excused: state.excused || (state.outcome?.reason === "check-cannot-run" && !state.amended.checks),
    failures: 0,
    limitWaits: 0,
    noProgress: 0,
    wrappedUp: false,
    turn: state.turn && { ...state.turn, purpose: "work" },
    pardons: Math.max(state.pardons, state.rejections - state.limits.maxRejections + 1),
  };
  return state.outcome && !state.pending ? withAgent({ ...next, waitUntil: undefined }, 0) : next;
}

function rewound(state: GoalState, { to, before, after }: GoalEventOf<"goal.rewound">): GoalState {
  const step = `rewind-${state.history.filter((entry) => entry.step.startsWith("rewind-")).length + 1}`;
  const history = [...state.history, { step, before, after }];
  if (state.outcome?.status === "succeeded") return { ...state, history };
  const next = { ...state, history, tree: after, claim: undefined, conversation: undefined, conversationTurns: 0 };
  return notify(next, `The user has put the files back as they were at ${to}. Look at them before you go on.`);
}
