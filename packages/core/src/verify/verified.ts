// What a run has verified, and whether that still holds for other files.
import { hashJson } from "@dogged/checkpoint-store";
import { pathSet } from "@dogged/path-set";
import { pathsBetween, type Snapshots } from "@dogged/workspace";
import type { Host } from "../contracts/host.js";
import type { RunState } from "../contracts/run-state.js";
import type { Attempt } from "../contracts/step-type.js";
import type { Verified } from "../contracts/verified.js";
import { loadRun } from "../run/read.js";

/** All that counts for the run as it stands, oldest first. */
export function verifiedBy(host: Host, { state, input }: { state: RunState; input?: unknown }): readonly Verified[] {
  return host.registry.runKind(state.kind).verified?.(state, input) ?? state.verified;
}

/** What a run inside the step has verified in its workspace, the step has verified. `env` is what that run was given. */
export async function adoptVerified(attempt: Attempt, child: string, env: Verified["env"]): Promise<void> {
  const loaded = await loadRun(attempt.host, child);
  const verified = verifiedBy(attempt.host, loaded).filter(({ root }) => root === loaded.state.root);
  attempt.recordVerified(verified.map((work) => ({ ...work, step: attempt.step, env: { ...env, ...work.env } })));
}

/** The node or the call, as people know it. */
export const nameOf = ({ step }: Pick<Verified, "step">): string => step.split(/[@~]/, 1)[0] ?? step;

/** Equal for two that run the same checks in the same way, whichever step they belong to. */
export function identityOf(work: Omit<Verified, "root" | "tree" | "at">): string {
  const { checks, hiddenChecks = [], testReports = [], allowFailing = [], passes = 1, directory = "", command } = work;
  const { DOGGED_STEP: _step, DOGGED_TRY: _try, ...env } = work.env ?? {};
  const owner = [...checks, ...hiddenChecks].some((check) => check.includes("DOGGED_")) ? [work.run, work.step] : [];
  const kind = command ? (command.reads ?? true) : false;
  return hashJson([checks, hiddenChecks, testReports, allowFailing, passes, directory, env, owner, kind]);
}

/** Whether the files of `tree` are, for these checks, the ones that they passed on. */
async function holdsFor(snapshots: Snapshots, work: Verified, tree: string): Promise<boolean> {
  if (!(await snapshots.has(work.tree))) return false;
  const reads = work.command?.reads && pathSet(work.command.reads);
  // A run inside another may have more files in its snapshots.
  const matters = (path: string): boolean => snapshots.covers(path) && (reads?.has(path) ?? true);
  return !(await pathsBetween(snapshots, work.tree, tree)).some(matters);
}

/** One for each set of checks that has not passed on `tree`: the latest. */
export async function staleIn(snapshots: Snapshots, all: readonly Verified[], tree: string): Promise<Verified[]> {
  const groups = new Map<string, Verified[]>();
  for (const work of all) {
    const key = identityOf(work);
    groups.set(key, work.command?.failed ? [] : [work, ...(groups.get(key) ?? []).slice(0, 20)]);
  }
  const stale: Verified[] = [];
  for (const group of groups.values()) {
    let holds = false;
    for (const work of group) holds ||= await holdsFor(snapshots, work, tree);
    if (!holds) stale.push(...group.slice(0, 1));
  }
  return stale;
}
