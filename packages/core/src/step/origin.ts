import { createHash } from "node:crypto";
import { join } from "node:path";
import { openSnapshots, type SnapshotRules } from "@dogged/workspace";
import type { CallOrigin } from "../executor/executor.js";
import { projectPaths } from "../store/paths.js";
import { pathWithin } from "../store/project.js";
import { inWorkspaceTurn } from "../task/workspace-turn.js";
import type { Attempt } from "./step-type.js";

/** `tasks` holds a copy of every prompt and answer, for people. It would make each call as large as the run. */
export const ARTIFACT_RULES: SnapshotRules = {
  version: 1,
  ignore: [{ folder: "", patterns: ["node_modules"] }],
  ignoreCase: false,
  tracked: [],
  repositories: [],
  include: [],
  exclude: ["tasks"],
};

/** The worktree that `cwd` lies in, or else the run's workspace. */
function checkoutOf({ host, root }: Attempt, cwd: string): string {
  const { worktrees } = projectPaths(host.project);
  const name = pathWithin(worktrees, cwd)?.split("/")[0];
  return name ? join(worktrees, name) : root;
}

export function originOf(attempt: Attempt, call: string, cwd: string, withheld: readonly string[]): CallOrigin {
  const { runId, runCreatedAt, root, step, host } = attempt;
  const workspace = attempt.snapshots(checkoutOf(attempt, cwd));
  // An id can be used again, and in another project.
  const birth = createHash("sha256").update(`${runCreatedAt} ${root}`).digest("hex").slice(0, 12);
  return {
    ...{ run: `${runId}.${birth}`, step, attempt: attempt.attempt, call, workspace, withheld },
    artifacts: openSnapshots({ root: attempt.artifacts, store: workspace.store, rules: ARTIFACT_RULES }),
    inTurn: (folder, work) => inWorkspaceTurn(folder.root, work),
    warn: host.warn,
  };
}
