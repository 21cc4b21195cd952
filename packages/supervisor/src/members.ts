import type { ProcessEntry } from "./process-table.js";

export interface Evidence {
  /** The start time of each process known to be in the tree, by pid. */
  readonly known: ReadonlyMap<number, string>;
  /** Groups that were the tree's so recently that their number cannot have passed on unnoticed. */
  readonly groups: Iterable<number>;
}

export interface Membership {
  readonly members: ProcessEntry[];
  /** The groups of the members, and those of the evidence that no stranger leads. */
  readonly groups: Set<number>;
}

/**
 * The processes that are provably in a tree: the known ones, their descendants, and whoever shares a group with any
 * of them. The last holds because the root starts a session of its own.
 */
export function membersOf(table: readonly ProcessEntry[], evidence: Evidence): Membership {
  const groups = new Set(evidence.groups);
  const pids = new Set<number>();
  const isKnown = ({ pid, start }: ProcessEntry): boolean => evidence.known.get(pid) === start;
  for (const entry of table) if (!isKnown(entry)) groups.delete(entry.pid);

  for (let before = -1; pids.size > before; ) {
    before = pids.size;
    for (const entry of table) {
      if (!isKnown(entry) && !pids.has(entry.parent) && !groups.has(entry.group)) continue;
      pids.add(entry.pid);
      // A process that is being reaped reports group 0.
      if (entry.group > 1) groups.add(entry.group);
    }
  }
  return { members: table.filter((entry) => pids.has(entry.pid)), groups };
}
