// A machine that shuts down sends SIGTERM, as a person may. The pause that follows says so, and in which boot it came,
// so that it can be told from a person's once the machine has restarted.
import { currentProcess } from "@dogged/system";
import type { Command } from "../contracts/events.js";

let isTerminated = false;

/** For a process that answers SIGTERM by pausing its runs. Call it first. */
export function noteTermination(): void {
  isTerminated = true;
}

export const ownPause = (): Command => ({
  type: "pause",
  ...(isTerminated && { terminatedIn: currentProcess().boot }),
});
