import { type Approval, clipTail, type Finding, type RunState } from "@dogged/core";
import { type CheckResult, type JudgedCheck, judged, withOutput } from "../machine/events.js";
import { type ClaimRecord, checksOf, type GoalState } from "../machine/state.js";
import { heldFor } from "./commands.js";
import type { Contract, Follows } from "./contract.js";

/** The state machine's state, and the terms that only the view needs. */
export type GoalData = GoalState & {
  readonly terms: Pick<Contract, "name" | "defaultsApplied" | "checkDirectory" | "profile" | "follows">;
};

type Counters = Pick<GoalState, "turns" | "chargedTurns" | "rejections" | "noProgress" | "failures">;

/** A goal's own fields in `status --json`. */
export type GoalView = Counters &
  Pick<GoalState, "lastFailure" | "undone" | "deadLetters" | "forced" | "receipt"> &
  Omit<GoalData["terms"], "profile" | "follows"> & {
    /** The run whose work it carries on, and the concerns about that work which it does not judge again. */
    readonly follows: string | undefined;
    readonly concerns: readonly Finding[] | undefined;
    readonly objective: string;
    readonly checks: readonly string[];
    readonly agent: string;
    readonly model: string | undefined;
    readonly readOnly: boolean | undefined;
    readonly worktree: string | undefined;
    readonly checksPassedAtStart: boolean | undefined;
    readonly lastAnswer: string | undefined;
    readonly lastClaim: (Omit<ClaimRecord, "checks"> & { checks: JudgedCheck[] }) | undefined;
    readonly unreadMessages: number;
    readonly approvals: readonly Approval[];
  };

export function countersOf(goal: GoalState): Counters {
  const { turns, chargedTurns, rejections, noProgress, failures } = goal;
  return { turns, chargedTurns, rejections, noProgress, failures };
}

/** A journal of format 1 may have some of them only in the goal's own events. */
export const undoneIn = ({ data, undone }: Readonly<RunState<GoalState>>): string[] => [
  ...new Set([...data.undone, ...undone]),
];

const shown = (check: CheckResult): JudgedCheck => judged(withOutput(check, (text) => clipTail(text, 1500)));

const UNCHANGED = { code: "unchanged", message: "The follow-up changed no file, so the work is as it was reviewed." };

/** The earlier work alone may pass the checks, so a success does not show that anything was revised. */
function followUpConcerns({ outcome, tree, baseline }: GoalState, { kept }: Follows): Finding[] {
  const isUnchanged = outcome?.status === "succeeded" && tree === baseline?.tree;
  return [...(isUnchanged ? [UNCHANGED] : []), ...(kept?.concerns ?? [])];
}

export function goalView(run: Readonly<RunState<GoalState>>): GoalView {
  const { data: goal } = run;
  const { terms, rules, amended } = goal as GoalData;
  const { agent, fallbacks } = amended.profile ?? terms.profile;
  const claim = goal.claims.at(-1);
  return {
    ...countersOf(goal),
    name: terms.name,
    follows: terms.follows?.lineage[0],
    concerns: terms.follows && followUpConcerns(goal, terms.follows),
    objective: rules.objective,
    checks: checksOf(goal),
    checkDirectory: terms.checkDirectory,
    agent: (fallbacks[goal.agent - 1] ?? agent).name,
    model: (fallbacks[goal.agent - 1] ?? agent).model,
    readOnly: rules.readOnly,
    worktree: goal.worktree?.removed ? undefined : goal.worktree?.directory,
    defaultsApplied: terms.defaultsApplied,
    checksPassedAtStart: goal.baseline?.passed,
    lastAnswer: goal.answer || undefined,
    lastFailure: goal.lastFailure,
    lastClaim: claim && { ...claim, checks: claim.checks.map(shown) },
    undone: undoneIn(run),
    unreadMessages: goal.inbox.length,
    deadLetters: goal.deadLetters,
    approvals: heldFor(goal),
    forced: goal.forced,
    receipt: goal.outcome?.status === "succeeded" ? goal.receipt : undefined,
  };
}
