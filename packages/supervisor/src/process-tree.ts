import { hasCode } from "@dogged/errors";
import { membersOf } from "./members.js";
import { type Origin, type ProcessEntry, type ProcessId, type ProcessTable, systemTable } from "./process-table.js";

// Once a group is empty its number can be handed out again, so a sighting vouches for it only briefly.
const GROUP_TRUST_MS = 2000;

/** Signals a pid, or a group by its negative number. */
export function send(target: number, signal: NodeJS.Signals | 0): "sent" | "gone" | "refused" {
  try {
    process.kill(target, signal);
    return "sent";
  } catch (error) {
    if (hasCode(error, "ESRCH")) return "gone";
    if (hasCode(error, "EPERM")) return "refused";
    throw error;
  }
}

export interface TreeOptions {
  readonly known: readonly ProcessId[];
  readonly origin?: Origin | undefined;
  readonly table?: ProcessTable | undefined;
  /** Gets members that were not known before. */
  onSeen?(processes: ProcessId[]): void;
}

/** Follows the membership of one process tree from look to look. */
export class ProcessTree {
  readonly origin: Origin | undefined;
  readonly #options: TreeOptions;
  #known: Map<number, string>;
  /** When each group was last proven to be the tree's. */
  #groups = new Map<number, number>();

  constructor(options: TreeOptions) {
    this.origin = options.origin;
    this.#options = options;
    this.#known = new Map(options.known.map(({ pid, start }) => [pid, start]));
  }

  /** The caller has proof that this number has not passed to a stranger. */
  vouchForGroup(group: number): void {
    if (group > 1) this.#groups.set(group, Date.now());
  }

  groups(): number[] {
    const now = Date.now();
    return [...this.#groups].filter(([, at]) => Math.abs(now - at) < GROUP_TRUST_MS).map(([group]) => group);
  }

  /** The members that have not ended. */
  look(entries?: readonly ProcessEntry[]): ProcessEntry[] {
    const { table = systemTable, onSeen } = this.#options;
    const evidence = { known: this.#known, groups: this.groups() };
    const { members, groups } = membersOf(entries ?? table.list(this.origin), evidence);
    const living = members.filter((member) => member.state !== "zombie" && member.pid !== process.pid);
    const fresh = living.filter(({ pid, start }) => this.#known.get(pid) !== start);

    this.#known = new Map(members.map(({ pid, start }) => [pid, start]));
    this.#groups = new Map();
    const inhabited = new Set(members.map((member) => member.group));
    // A chain of processes that fork and exit at once can slip through a listing, but not past a signal to its group.
    for (const group of groups) if (inhabited.has(group) || send(-group, 0) === "sent") this.vouchForGroup(group);
    // Pausing our own group would leave nobody to continue it.
    for (const member of members) if (member.pid === process.pid) this.#groups.delete(member.group);

    if (fresh.length > 0) onSeen?.(fresh.map(({ pid, start }) => ({ pid, start })));
    return living;
  }
}
