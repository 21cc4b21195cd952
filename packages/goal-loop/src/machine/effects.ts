import { addUsage, afterFailure, clip, decideRetry, PROGRAM, shellWord, situationOf } from "@dogged/core/pure";
import { type Call, type CheckResult, type Files, withOutput } from "./events.js";
import type { ClaimRecord, GoalState } from "./state.js";
import { plural } from "./wording.js";

const KEPT_CLAIMS = 10;

/** The first reason to stop stands. */
export function block(state: GoalState, reason: string, message: string, hint?: string): GoalState {
  hint ??= `${PROGRAM} resume ${state.rules.id}`;
  return { ...state, outcome: state.outcome ?? { status: "blocked", reason, message, hint } };
}

export function allowEditHint({ rules }: GoalState, paths: readonly string[]): string {
  const flags = rules.readOnly ? [] : paths.slice(0, 20).map((path) => ` --allow-edit ${shellWord(path)}`);
  return `${PROGRAM} resume ${rules.id}${flags.join("")}`;
}

export function spend(state: GoalState, call: Call): GoalState {
  const usage = addUsage(state.spent.usage, call.usage);
  const calls = state.spent.calls + (call.unstarted ? 0 : 1);
  return { ...state, spent: { usage, calls, timeMs: state.spent.timeMs + call.durationMs } };
}

/** Follows what any step did to the files. */
export function trackFiles(state: GoalState, files: Files): GoalState {
  const { made = [], adopted = [], notUndone } = files;
  const lost = new Set(adopted);
  const kept = made.length + lost.size > 0 ? [...state.made.filter((path) => !lost.has(path)), ...made] : state.made;
  const next = { ...state, tree: files.after, made: kept };
  if (!notUndone) return next;
  const reason = notUndone.reason === "checkout" ? "protected-files-replaced" : "protected-files-stuck";
  const hint = `Put those files as you want them, since they become the new baseline. Then: ${PROGRAM} resume ${state.rules.id}`;
  return block(next, reason, notUndone.message, hint);
}

/** Applies the retry policy to a failed call, and blocks where that gives up. */
export function failCall(state: GoalState, call: Call, step: string, mayFallBack: boolean = true): GoalState {
  const failure = call.failure ?? call.outcome;
  const fallbacks = mayFallBack ? (state.amended.profile?.fallbacks.length ?? state.rules.fallbacks ?? 0) : 0;
  const { maxFailures, maxOutageMs } = state.limits;
  const decision = decideRetry(call, { ...situationOf(state, maxFailures, fallbacks, maxOutageMs), now: call.endedAt });
  const next = afterFailure({ ...state, lastFailure: failure }, decision, call);
  if (decision.action !== "give-up") return next;
  if (decision.reason === "usage-limit") return block(next, "usage-limit", `The limit never lifts: ${failure}`);
  const hint = `${decision.hint} Then: ${PROGRAM} resume ${state.rules.id}`;
  if (decision.reason === "permanent") return block(next, "agent-error", `The agent cannot work: ${failure}`, hint);
  const deadLetters = [...state.deadLetters.filter((letter) => letter.step !== step), { step, failure }];
  const attempts = decision.outage ? (state.outage?.calls ?? 0) + 1 : next.failures;
  const outage = decision.outage ? ", and the time for waiting out an outage is over" : "";
  const message = `${plural(attempts, "attempt")} in a row failed${outage}. The last: ${failure}`;
  return block({ ...next, deadLetters }, "max-failures", message, hint);
}

type Ruling = Omit<ClaimRecord, "turn" | "summary" | "evidence">;

/** Closes the open claim. Only the latest record keeps its whole output. */
export function fileClaim(state: GoalState, record: Ruling): GoalState {
  const brief = (check: CheckResult): CheckResult => ({
    ...withOutput(check, (text) => clip(text, 400)),
    ...(check.tests && { tests: { ...check.tests, failing: undefined } }),
  });
  const earlier = state.claims.slice(1 - KEPT_CLAIMS).map((claim) => ({ ...claim, checks: claim.checks.map(brief) }));
  const { summary = "", evidence } = state.claim ?? {};
  return { ...state, claim: undefined, claims: [...earlier, { turn: state.turns, summary, evidence, ...record }] };
}

export function reject(state: GoalState, record: Ruling, why: string): GoalState {
  const rejections = state.rejections + 1;
  const next = { ...fileClaim(state, record), rejections, freeTurn: true, failures: 0 };
  if (rejections - state.pardons < state.limits.maxRejections) return next;
  const { id } = state.rules;
  const hint = `Give it a pointer with \`${PROGRAM} send ${id} "…"\`, or allow another claim with \`${PROGRAM} resume ${id}\`.`;
  return block(next, "max-rejections", `${plural(rejections, "claim")} of completion rejected. ${why}`, hint);
}
