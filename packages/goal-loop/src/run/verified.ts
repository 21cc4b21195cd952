import { pathWithin, type RunState, type Verified } from "@dogged/core";
import type { GoalState } from "../machine/state.js";
import { type Contract, contractInForce } from "./contract.js";

/** The verdict that a goal has succeeded with, and those on its merges. One that was forced has none. */
export function goalVerified(run: Readonly<RunState<GoalState>>, original: Contract): Verified[] {
  const { id, data, stoppedAt: at = run.updatedAt } = run;
  const tree = data.tree ?? data.baseline?.tree;
  if (data.outcome?.status !== "succeeded" || data.forced || original.readOnly || !tree) return [];
  const { checks, verifier } = contractInForce(original, data);
  const { requireNewTest: _onlyOfTheWork, ...options } = verifier ?? {};
  const root = data.worktree?.directory ?? original.cwd;
  const directory = pathWithin(original.cwd, original.checkDirectory);
  const { fixedTests = [], newTests = [] } = data.claims.at(-1) ?? {};
  const { kept } = original.follows ?? {};
  const lists = {
    checks: [...checks],
    fixedTests: [...(kept?.fixedTests ?? []), ...fixedTests],
    newTests: [...(kept?.newTests ?? []), ...newTests],
  };
  return [{ ...options, ...lists, step: "checks", run: id, root, directory, tree, at }, ...run.verified];
}
