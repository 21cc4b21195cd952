import type { CheckRun } from "../decide/check-result.js";
import type { Comparison } from "../decide/compare-tests.js";
import type { Findings } from "../decide/findings.js";
import type { CheckRunner } from "./check-runner.js";
import type { RedTest, Start } from "./failing-tests.js";
import type { Work } from "./read-work.js";
import type { VerifyRequest } from "./request.js";

/** One check that passes, beside what it said at the start. */
export interface Compared {
  readonly start: Start;
  readonly now: CheckRun;
  readonly comparison: Comparison;
}

/** All that is known once the checks have passed, for the probes to go by. */
export interface Evidence {
  readonly request: VerifyRequest;
  readonly work: Work;
  /** Without the hidden ones. */
  readonly checks: readonly Compared[];
  readonly red: readonly RedTest[];
  /** Why it is worth testing the checks themselves. */
  readonly doubts: readonly string[];
  /** The ignored files that have changed since the baseline, apart from dependencies and caches. */
  readonly ignoredChanges: string[];
  readonly canCopy: CheckRunner["canCopy"];
  /** Runs the checks up to the one at `last` in a copy of `tree`, as the earlier ones may build what it needs. */
  runOn(name: string, tree: string, last: number, without?: string[]): Promise<CheckRun[]>;
  /** Whether a run of the check at `index` counts as passed. */
  passes(run: CheckRun | undefined, index: number): boolean;
  /** Whether the checks up to `last` pass in a copy of the present files. If not, a failure in a copy shows nothing. */
  worksInCopy(last: number): Promise<boolean>;
}

/** Runs the checks on other files than the present ones, to answer one question. `undefined` if it does not arise. */
export type Probe = (evidence: Evidence) => Promise<ProbeResult | undefined>;

export interface ProbeResult extends Findings {
  /** A tree, and the paths that should be put back as they are there. */
  readonly takeBack?: { readonly tree: string; readonly paths: string[] } | undefined;
}

export function unproven(what: string, { canCopy }: Evidence, path?: string): ProbeResult {
  const why = canCopy ? "the checks do not work in a copy of the project" : "the checks run on another machine";
  return { concerns: [{ code: "unproven", path, message: `It could not be tried ${what}, as ${why}.` }] };
}
