import { listOf } from "./list-of.js";
import type { Blocker, BlockerCode, NodePlan, NodeReason } from "./plan.js";

export interface Obstacles {
  readonly snapshotMissing: boolean;
  readonly unexplained: readonly string[];
  /** The nodes that cannot be reused and are not reset. */
  readonly blocked: readonly NodePlan[];
  readonly unconsented: readonly string[];
}

const NO_RESULT: readonly NodeReason[] = ["record-invalid", "failed", "cancelled", "skipped-by-failure", "unfinished"];

const idsOf = (nodes: readonly NodePlan[]): string[] => nodes.map(({ id }) => id);

export function findBlockers({ snapshotMissing, unexplained, blocked, unconsented }: Obstacles): Blocker[] {
  const blockers: Blocker[] = [];
  /** It blocks only if it has a node or a path to name. */
  const block = (code: BlockerCode, message: string, nodes: readonly string[], paths: readonly string[] = []): void => {
    if (nodes.length > 0 || paths.length > 0) blockers.push({ code, message, nodes, paths });
  };
  if (snapshotMissing) {
    const message = "A snapshot is missing or unreadable, so nobody can tell which files changed.";
    blockers.push({ code: "snapshot-missing", message, nodes: [], paths: [] });
  }
  const stale = blocked.filter(({ reason }) => reason === "stale");
  const paths = [...new Set(stale.flatMap(({ path }) => path ?? []))];
  const resultless = idsOf(blocked.filter(({ reason }) => NO_RESULT.includes(reason)));
  const unread = `Changed, but read by no node and written by none that is reset: ${listOf(unexplained)}.`;
  block("workspace-drift", unread, [], unexplained);
  block("workspace-drift", `Changes to ${listOf(paths)} would not reach ${listOf(idsOf(stale))}.`, idsOf(stale), paths);
  block("parent-facts-invalid", `There is no recorded success to reuse for ${listOf(resultless)}.`, resultless);
  block("reset-too-narrow", `The rerun leaves out what has to run again: ${listOf(idsOf(blocked))}.`, idsOf(blocked));
  block("consent-required", `Repeating the external effects of ${listOf(unconsented)} needs consent.`, unconsented);
  return blockers;
}
