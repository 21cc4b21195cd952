import type { Finding } from "@dogged/verifier/schema";
import { z } from "zod";
import type { Usage } from "./usage.js";

/** A branch that is to get a run's commits, as it was found before any work. */
export const branchPlanSchema = z.object({
  name: z.string(),
  /** The commit that the work starts from, and the branch's own, if it existed. */
  start: z.string(),
  found: z.string().optional(),
  /** What the work is meant to be merged into: its commit, and its name if it is a branch. */
  baseCommit: z.string(),
  base: z.string().optional(),
});
export type BranchPlan = z.infer<typeof branchPlanSchema>;

/** What shows that some work is done. */
export interface Evidence {
  /** The checks that have passed, without the hidden ones. */
  readonly checks: readonly string[];
  readonly fixedTests: readonly string[];
  readonly newTests: readonly string[];
}

export interface RunEvidence extends Evidence {
  /** Those of the checks that passed only before a later step changed the files. */
  readonly outdated?: readonly string[] | undefined;
}

/** A piece of work in words, for a commit message or a pull request. */
export interface WorkDescription {
  /** One line. */
  readonly title: string;
  /** What was asked for, and what the agent says that it did. */
  readonly reason?: string | undefined;
  readonly summary?: string | undefined;
  /** The numbers of the forge's issues that it resolves. */
  readonly closes?: readonly number[] | undefined;
}

/** A branch on which a run's kind has made verified commits itself. */
export interface MadeBranch extends WorkDescription {
  readonly name: string;
  readonly commit: string;
  /** The branch that it is stacked on. */
  readonly onto?: string | undefined;
  readonly evidence: Evidence;
  readonly concerns: readonly Finding[];
  readonly usage: Usage;
}

/** A part of a run that has a commit of its own, such as a backlog's task. */
export interface CommittedPart {
  readonly id: string;
  readonly commit: string;
  readonly evidence: Evidence;
  /** The checks that later work must still pass, and the variables that they need. */
  readonly checks: readonly string[];
  readonly env?: Record<string, string> | undefined;
}

/** What a run says of its work, for whoever commits it. */
export interface RunWork extends WorkDescription {
  /** Fields of a goal's request, such as `agent` and `checks`, for a goal that carries the work on. */
  readonly goalTerms: Readonly<Record<string, unknown>>;
  /** Present if the kind commits its work itself, as `Prepared.branch` has said. Earlier ones come first. */
  readonly branches?: readonly MadeBranch[] | undefined;
  readonly parts?: readonly CommittedPart[] | undefined;
}
