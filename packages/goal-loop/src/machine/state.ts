import {
  DEFAULT_LIMITS,
  type Limits,
  mergeLimits,
  NO_USAGE,
  type Outcome,
  type RetryState,
  type Spending,
} from "@dogged/core/pure";
import type { Finding } from "@dogged/verifier/schema";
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
  /** How many hidden checks follow them. */
  readonly hiddenChecks?: number | undefined;
  readonly judge?: boolean | undefined;
  /** The judge is another agent than the worker, so the worker's fallbacks do not stand in for it. */
  readonly ownJudge?: boolean | undefined;
  /** A claim with concerns waits for a person. */
  readonly strict?: boolean | undefined;
  /** If the checks pass before any work, the goal is met. */
  readonly ifFailing?: boolean | undefined;
  /** These checks may be unable to run before the work. */
  readonly newChecks?: readonly string[] | undefined;
  /** Work from before the goal is put back into the files once the checks have run without it. */
  readonly hasEarlierWork?: boolean | undefined;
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
  /** `refuted`: the checks pass, and the verifier has evidence against that. `refused`: by a person. */
  readonly verdict: "passed" | "failed" | "refuted" | "void" | "vetoed" | "refused" | "nothing-changed" | "new-message";
  readonly checks: readonly CheckResult[];
  /** The judge's or the person's reason, or the files that the checks changed. */
  readonly reason?: string | undefined;
  /** The verifier's, besides the checks that fail. */
  readonly reasons?: readonly Finding[] | undefined;
  /** The first of the tests that went from red to green, and of those that are new. */
  readonly fixedTests?: readonly string[] | undefined;
  readonly newTests?: readonly string[] | undefined;
}

export interface OpenClaim extends Claim {
  readonly passed?: Verification | undefined;
  /** The judge's reason for a yes. */
  readonly approval?: string | undefined;
  /** The files that the yes is for. If the checks run again on any others, so does the judge. */
  readonly approvedTree?: string | undefined;
  /** In a strict goal: the files that a person was asked about, whether they have said yes, and the files of the request before. */
  readonly held?:
    | { readonly tree: string; readonly approved: boolean; readonly earlier?: string | undefined }
    | undefined;
}

/** The checks before any work. */
export interface Baseline {
  readonly tree: string;
  readonly passed: boolean;
  /** The attempt of the step whose result has every test, and the checks that failed. */
  readonly attempt?: number | undefined;
  readonly failed?: readonly CheckResult[] | undefined;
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
  readonly baseline?: Baseline | undefined;
  readonly workRestored?: boolean | undefined;
  /** In a follow-up: the files of the baseline without the earlier work. Verdicts compare with these. */
  readonly adoptedFrom?: string | undefined;
  /** The user chose to go on although the checks are unfit. */
  readonly excused: boolean;
  /** The latest trees on which a claim's checks failed. */
  readonly failedOn?: readonly string[] | undefined;
  readonly outcome?: Outcome | undefined;
  /** Started and not finished: after a crash it is taken up again, whatever else has happened. */
  readonly pending?: "turn" | "checks" | "judge" | "compact" | undefined;
  /** Attempts of the steps that follow the latest turn. */
  readonly tries: Readonly<Record<"checks" | "judge" | "wait", number> & { compact?: number }>;

  readonly turns: number;
  readonly chargedTurns: number;
  readonly freeTurn: boolean;
  readonly turn?: Turn | undefined;
  readonly claim?: OpenClaim | undefined;
  /** The files that a person was last asked about, for any claim. */
  readonly lastHeld?: string | undefined;
  readonly rejections: number;
  /** Rejections that a resume has forgiven. */
  readonly pardons: number;
  readonly noProgress: number;
  readonly wrappedUp: boolean;
  readonly spent: Spending;
  readonly conversationTurns: number;
  /** What the agent said of its last conversation, for the prompt that begins a new one. */
  readonly summary?: string | undefined;
  /** The agent's own compaction has failed since the latest turn. */
  readonly wantsSummary?: boolean | undefined;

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
    excused: rules.hasEarlierWork === true,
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
