import { isDoggedError } from "@dogged/errors";
import type { Host } from "../contracts/host.js";
import { runFamily } from "../run/run-lease.js";
import { listWorktrees, removeSpentWorktree } from "../upkeep/worktrees.js";
import { inspectRun } from "./inspect.js";

/** For a run that will not go on: names its steps' worktrees that hold unmerged work. The run's own is in its view. */
export async function tellOfKeptWork(host: Host, id: string): Promise<void> {
  const family = await runFamily(host, id);
  for (const worktree of await listWorktrees(host)) {
    const { directory, run } = worktree;
    if (run === undefined || !family.includes(run)) continue;
    try {
      const isOwn = (await inspectRun(host, run)).view.worktree === directory;
      if (isOwn || (await removeSpentWorktree(host, worktree, true))) continue;
    } catch (error) {
      // One that cannot be looked into may hold work.
      if (!isDoggedError(error)) throw error;
    }
    host.warn(`A step's work was not merged, so its worktree stays: ${directory}`);
  }
}
