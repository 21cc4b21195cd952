import type { Finding, Outstanding, RunEvidence, RunView, WorkSize } from "@dogged/core";
import type { Problem } from "../views/projects.js";

export const SECTIONS = ["needs-you", "to-review", "at-work", "ended"] as const;
export type Section = (typeof SECTIONS)[number];

/** Something that a run asks of a person. */
export interface Ask {
  readonly question: string;
  /** It works from any folder. Where there is a choice, or something to mend first, it is a sentence with commands in it. */
  readonly command: string;
  /** For an approval: the command that refuses it. */
  readonly refusal?: string | undefined;
}

/** What was spent. `estimated`: some of the cost is an estimate. `partial`: some spending could not be seen. */
export interface Spent extends Pick<RunView, "tokens" | "timeMs"> {
  readonly cost?: number | undefined;
  readonly estimated?: boolean | undefined;
  readonly partial?: boolean | undefined;
}

export interface DigestRun
  extends Spent,
    Pick<RunView, "id" | "kind" | "title" | "status" | "reason" | "updatedAt" | "wakeAt"> {
  /** The project's folder. */
  readonly project: string;
  readonly section: Section;
  readonly progress?: string | undefined;
  readonly asks?: readonly Ask[] | undefined;
  readonly size?: Omit<WorkSize, "paths"> | undefined;
  readonly evidence?: RunEvidence | undefined;
  readonly concerns: readonly Finding[];
  /** Its `command` works from any folder. */
  readonly outstanding?: Outstanding | undefined;
  /** Those that the run opened by itself. */
  readonly pullRequests?: readonly string[] | undefined;
  /** Its work has been applied, or is on a branch. */
  readonly handedOver?: boolean | undefined;
}

export interface Digest {
  /** The period, in ISO 8601. */
  readonly since: string;
  readonly until: string;
  /** Those that were at work in the period, and older ones that still need a person or have work to hand over. By section, the most urgent first. */
  readonly runs: readonly DigestRun[];
  readonly counts: Readonly<Record<Section, number>>;
  /** Runs that failed before the period, and were not rerun. They are not among `runs`. */
  readonly olderFailures: number;
  /** All that the runs of the period have spent. */
  readonly totals: Spent & { readonly runs: number; readonly projects: number };
  readonly problems: readonly Problem[];
  /** How many notification targets it was sent to. */
  readonly sentTo?: number | undefined;
}
