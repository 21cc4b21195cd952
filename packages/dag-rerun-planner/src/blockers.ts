import { listOf } from "./list-of.js";
import type { Blocker, BlockerCode, NodePlan, NodeReason } from "./plan.js";

export interface Obstacles {
  readonly snapshotMissing: boolean;
  readonly unclaimed: readonly string[];
  /** The nodes that cannot be reused and are not reset. */
  readonly blocked: readonly NodePlan[];
  readonly unconsented: readonly string[];
}

const NO_RESULT: readonly NodeReason[] = ["record-invalid", "failed", "cancelled", "skipped-by-failure", "unfinished"];

function idsOf(nodes: readonly NodePlan[]): string[] {
  return nodes.map(({ id }) => id);
}

export function findBlockers({ snapshotMissing, unclaimed, blocked, unconsented }: Obstacles): Blocker[] {
  const blockers: Blocker[] = [];
  const block = (code: BlockerCode, message: string, nodes: readonly string[], paths: readonly string[] = []): void => {
    blockers.push({ code, message, nodes, paths });
  };

  if (snapshotMissing) {
    block("snapshot-missing", "A snapshot is missing or unreadable, so nobody can tell which files changed.", []);
  }
  if (unclaimed.length > 0) {
    block(
      "workspace-drift",
      `Changed, but read by no node and written by none that is reset: ${listOf(unclaimed)}.`,
      [],
      unclaimed,
    );
  }
  const stale = blocked.filter(({ reason }) => reason === "stale");
  if (stale.length > 0) {
    const paths = [...new Set(stale.flatMap(({ path }) => path ?? []))];
    block(
      "workspace-drift",
      `Changes to ${listOf(paths)} would not reach ${listOf(idsOf(stale))}.`,
      idsOf(stale),
      paths,
    );
  }
  const resultless = idsOf(blocked.filter(({ reason }) => NO_RESULT.includes(reason)));
  if (resultless.length > 0) {
    block("parent-facts-invalid", `There is no recorded success to reuse for ${listOf(resultless)}.`, resultless);
  }
  if (blocked.length > 0) {
    block("reset-too-narrow", `The rerun leaves out what has to run again: ${listOf(idsOf(blocked))}.`, idsOf(blocked));
  }
  if (unconsented.length > 0) {
    block("consent-required", `Repeating the external effects of ${listOf(unconsented)} needs consent.`, unconsented);
  }
  return blockers;
}
