import type { TreePair } from "@dogged/workspace";
import type { Baseline, Protection } from "../schema.js";
import type { CheckSetting } from "./check-runner.js";

/** A change to be judged. */
export interface VerifyRequest extends CheckSetting {
  /** The present files. */
  readonly tree: string;
  /** Two trees that differ by the work alone. Where `tree` differs from `after`, that is someone else's doing. */
  readonly work: TreePair;
  /** What the checks reported before the work. What it lacks is found by running them in a copy. */
  readonly baseline?: Baseline | undefined;
  /** Without it, the diff is not looked at for edits of tests and settings. */
  readonly protection?: Protection | undefined;
  /**
   * What follows if an edited test fails in its original form. `reject`: the work is rejected. `weigh`: only if that
   * test was failing at the start. `concern`: nothing is run, and each edit of a test or a setting is a concern.
   * Default: `reject`.
   */
  readonly editedTests?: "reject" | "weigh" | "concern" | undefined;
  /** Earlier trees on which a check failed, besides the baseline's. */
  readonly failedOn?: readonly string[] | undefined;
  /** A file that holds notes, and no work. */
  readonly notes?: string | undefined;
  /** Run even the checks themselves in a copy, so that nothing is written among the files. */
  readonly inCopy?: boolean | undefined;
}
