import { createHash } from "node:crypto";
import { join } from "node:path";
import { listed } from "@dogged/text";
import { openSnapshots, type SnapshotRules, type Snapshots, untrackedFiles } from "@dogged/workspace";
import type { AgentCall, CallOrigin, CommandCall, Witness } from "../contracts/executor.js";
import type { Host } from "../contracts/host.js";
import { DEFAULT_LIMITS } from "../contracts/limits.js";
import type { Attempt } from "../contracts/step-type.js";
import { projectPaths } from "../store/paths.js";
import { pathWithin } from "../store/project.js";
import { inWorkspaceTurn } from "../store/workspace-turn.js";

export type Call = AgentCall | CommandCall;

/** `tasks` holds a copy of every prompt and answer, so only those of its folders that the call names are covered. */
function artifactRules(artifacts: string, call: Call): SnapshotRules {
  const texts = [...Object.values(call), ...Object.values(call.env ?? {})].filter((value) => typeof value === "string");
  const named = texts
    .flatMap((text) => text.split(`${artifacts}/tasks/`).slice(1))
    .flatMap((rest) => /^[\w.-]*\w/.exec(rest) ?? []);
  const patterns = ["node_modules", "/tasks/*", ...new Set(named.map((name) => `!/tasks/${name}`))];
  const none = { tracked: [], repositories: [], include: [], exclude: [] };
  return { version: 1, ignore: [{ folder: "", patterns }], ignoreCase: false, ...none };
}

/** The worktree that `cwd` lies in, or else the run's workspace. */
export function checkoutOf({ host, root }: Attempt, cwd: string): string {
  const { worktrees } = projectPaths(host.project);
  const name = pathWithin(worktrees, cwd)?.split("/")[0];
  return name ? join(worktrees, name) : root;
}

const MOST_NAMED = 5;

export function warnOfWithheld(host: Host, withheld: readonly string[]): void {
  const shown = withheld.filter((path) => !path.startsWith(".git/"));
  if (shown.length === 0) return;
  const remedy = "To send such files, `git add` them, or start the run with --send-untracked.";
  host.warn(`Workers will not see what git does not track: ${listed(shown, MOST_NAMED)}. ${remedy}`);
}

export function originOf(
  attempt: Attempt,
  name: string,
  call: Call,
  withheld: string[],
  witness?: Witness,
): CallOrigin {
  const { runId, runCreatedAt, root, step, host, artifacts, limits } = attempt;
  const { checkTimeoutMs = DEFAULT_LIMITS.checkTimeoutMs } = limits;
  const usual = attempt.snapshots(checkoutOf(attempt, call.cwd));
  // What a worker sends back is the step's work, and must not go on record as Dogged's own.
  const collecting = openSnapshots({
    ...{ root: usual.root, store: usual.store, rules: usual.rules },
    onWrite: (work) => () => witness?.arrived(work),
  });
  const workspace: Snapshots = { ...usual, merge: collecting.merge };
  // An id can be used again, and in another project.
  const birth = createHash("sha256").update(`${runCreatedAt} ${root}`).digest("hex").slice(0, 12);
  return {
    ...{ run: `${runId}.${birth}`, step, attempt: attempt.attempt, call: name, root, workspace, withheld },
    setup: { command: host.defaults.worktree?.setup, timeoutMs: checkTimeoutMs },
    artifacts: openSnapshots({ root: artifacts, store: workspace.store, rules: artifactRules(artifacts, call) }),
    inTurn: (folder, work) => inWorkspaceTurn(folder.root, work),
    warn: host.warn,
  };
}

/** The untracked files that a new run must keep on this machine. The user is told of them. */
export async function filesToWithhold(
  host: Host,
  root: string,
  rules: SnapshotRules,
  consent: boolean | readonly string[] = false,
): Promise<string[]> {
  if (consent === true) return [];
  const allowed = new Set(consent || []);
  const snapshots = openSnapshots({ root, store: projectPaths(host.project).snapshots, rules });
  const withheld = (await untrackedFiles(snapshots)).filter((path) => !allowed.has(path));
  warnOfWithheld(host, withheld);
  return withheld;
}
