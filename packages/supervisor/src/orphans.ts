import { isVisible } from "@dogged/system";
import type { Ledger } from "./ledger.js";
import { outputWriters } from "./output-writers.js";
import { fewForksSince } from "./pid-counter.js";
import type { ProcessId } from "./process-table.js";
import { ProcessTree } from "./process-tree.js";

/** The tree that a dead keeper left behind, as far as it can be seen from here. */
export function orphansOf(directory: string, ledger: Ledger, onSeen?: (processes: ProcessId[]) => void): ProcessTree {
  const { header, started, seen } = ledger;
  if (!header || !isVisible(header.keeper)) return new ProcessTree({ known: [] });
  if (!started) {
    const writers = outputWriters(directory).map(({ pid, start }) => ({ pid, start }));
    if (writers.length > 0) onSeen?.(writers);
    return new ProcessTree({ known: [...seen, ...writers], onSeen });
  }
  const known = [started.root, ...seen];
  const tree = new ProcessTree({ known, origin: started, onSeen });
  // While no pid can have been reused, a group that bears the number of a member is that member's.
  if (fewForksSince(started.forks) !== undefined) for (const { pid } of known) tree.vouchForGroup(pid);
  return tree;
}
