import {
  DEFAULT_LIMITS,
  type Limits,
  mergeLimits,
  NO_USAGE,
  type Outcome,
  type RetryState,
  type Spending,
} from "@dogged/core/pure";
import type { Amendment, CheckResult, Claim, GoalEventOf, Report, Verification } from "./events.js";

export const DEFAULT_GOAL_LIMITS = Object.freeze({
  ...DEFAULT_LIMITS,
  maxTurns: 50,
  maxRejections: 3,
  maxNoProgress: 3,
});
export type GoalLimits = Limits & Record<keyof typeof DEFAULT_GOAL_LIMITS, number>;

/** The part of the contract that decisions depend on. */
export interface GoalRules {
  /** How commands in hints name the goal. */
  readonly id: string;
  readonly objective: string;
  readonly checks: readonly string[];
  readonly readOnly?: boolean | undefined;
  readonly judge?: boolean | undefined;
  readonly fresh?: boolean | undefined;
  readonly compactEvery?: number | undefined;
  /** How many agents can stand in for the first. */
  readonly fallbacks?: number | undefined;
  readonly limits?: Limits | undefined;
}

interface Message {
  readonly id: number;
  readonly text: string;
}

/** A turn lasts until one of its attempts ends well. */
export interface Turn extends Readonly<Pick<GoalEventOf<"goal.turn-started">, "attempt" | "purpose" | "last">> {
  readonly messages: readonly Message[];
  readonly notices: readonly string[];
  readonly progressed: boolean;
}

/** A claim and what became of it. */
export interface ClaimRecord extends Claim {
  readonly turn: number;
  readonly verdict: "passed" | "failed" | "void" | "vetoed" | "nothing-changed" | "new-message";
  readonly checks: readonly CheckResult[];
  /** The judge's reason, or the files that the checks changed. */
  readonly reason?: string | undefined;
}

export interface OpenClaim extends Claim {
  readonly passed?: Verification | undefined;
  /** The judge's reason for a yes. */
  readonly approval?: string | undefined;
  /** The files that the yes is for. If the checks run again on any others, so does the judge. */
  readonly approvedTree?: string | undefined;
}

export interface GoalWorktree {
  readonly directory: string;
  /** What the workspace already has of it. */
  readonly base: string;
  readonly conflicted?: string | undefined;
  readonly removed?: boolean | undefined;
}

/** Plain JSON. `transition` never changes one in place. */
export interface GoalState extends RetryState {
  readonly rules: GoalRules;
  readonly limits: GoalLimits;
  readonly amended: Amendment;
  readonly introduced: boolean;
  readonly worktree?: GoalWorktree | undefined;
  /** The checks before any work. `excused`: the user chose to go on although they are unfit. */
  readonly baseline?: { readonly tree: string; readonly passed: boolean } | undefined;
  readonly excused: boolean;
  readonly outcome?: Outcome | undefined;
  /** Started and not finished: after a crash it is taken up again, whatever else has happened. */
  readonly pending?: "turn" | "checks" | "judge" | undefined;
  /** Attempts of the steps that follow the latest turn. */
  readonly tries: Readonly<Record<"checks" | "judge" | "wait", number>>;

  readonly turns: number;
  readonly chargedTurns: number;
  readonly freeTurn: boolean;
  readonly turn?: Turn | undefined;
  readonly claim?: OpenClaim | undefined;
  readonly rejections: number;
  /** Rejections that a resume has forgiven. */
  readonly pardons: number;
  readonly noProgress: number;
  readonly wrappedUp: boolean;
  readonly spent: Spending;
  readonly conversationTurns: number;

  /** Every tree, and in a read-only goal every report, that is no longer news. */
  readonly seen: readonly string[];
  readonly everChanged: boolean;
  readonly returnedUnchanged: boolean;
  /** The files as the last step left them. */
  readonly tree?: string | undefined;
  readonly history: readonly { readonly step: string; readonly before: string; readonly after: string }[];
  readonly made: readonly string[];
  readonly undone: readonly string[];

  readonly messageCount: number;
  readonly inbox: readonly Message[];
  readonly reports: readonly Report[];
  /** The latest ten; the journal has all. */
  readonly claims: readonly ClaimRecord[];
  readonly answer: string;
  readonly lastFailure?: string | undefined;
  /** For the prompts of the next attempt's turn. */
  readonly notices: readonly string[];
  readonly deadLetters: readonly { readonly step: string; readonly failure: string }[];
  readonly receipt?: string | undefined;
  readonly forced: boolean;
}

export function initialGoal(rules: GoalRules): GoalState {
  return {
    rules,
    limits: mergeLimits<GoalLimits>(DEFAULT_GOAL_LIMITS, rules.limits),
    amended: {},
    introduced: false,
    excused: false,
    tries: { checks: 0, judge: 0, wait: 0 },
    turns: 0,
    chargedTurns: 0,
    freeTurn: false,
    rejections: 0,
    pardons: 0,
    noProgress: 0,
    wrappedUp: false,
    failures: 0,
    limitWaits: 0,
    spent: { usage: NO_USAGE, calls: 0, timeMs: 0 },
    agent: 0,
    conversationTurns: 0,
    seen: [],
    everChanged: false,
    returnedUnchanged: false,
    history: [],
    made: [],
    undone: [],
    messageCount: 0,
    inbox: [],
    reports: [],
    claims: [],
    answer: "",
    notices: [],
    deadLetters: [],
    forced: false,
  };
}

/** The checks in force. */
export function checksOf(state: GoalState): readonly string[] {
  return state.amended.checks ?? state.rules.checks;
}
