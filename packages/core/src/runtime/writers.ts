import type { Host } from "../contracts/host.js";
import { readRun } from "../run/checkpoint.js";
import { listRuns } from "./inspect.js";

/** Whether any run that may write to `root` has been at work there since `since`, or still may be. */
export async function hadWriter(host: Host, root: string, since: number): Promise<boolean> {
  const { runs, unreadable } = await listRuns(host);
  for (const { id } of runs) {
    const { state } = await readRun(host, id);
    const recent = !state.outcome || state.updatedAt >= since;
    if (state.root === root && state.writes && recent) return true;
  }
  return unreadable.length > 0;
}
