import { type Activity, clip, NO_USAGE, subtractUsage, totalTokens, type Usage } from "@dogged/core";
import type { CallState } from "../server.js";

export function describeState({ worker, heartbeat, losses, why }: CallState, taskQueue: string): string {
  const after = losses > 0 ? ` (try ${losses + 1}${why ? `, after: ${clip(why, 200)}` : ""})` : "";
  if (worker === undefined) return `waiting for a worker on the task queue ${taskQueue}${after}`;
  return `on ${worker}${after}${heartbeat?.doing ? `: ${heartbeat.doing}` : ""}`;
}

/** Turns what is seen of a call into its activity, saying nothing twice. */
export class Progress {
  usage: Usage = NO_USAGE;
  private said = "";

  constructor(private readonly onActivity: (activity: Activity) => void) {}

  say(text: string): void {
    if (text !== this.said) this.onActivity({ type: "whereabouts", text });
    this.said = text;
  }

  /** `total` is all that the call has spent so far. */
  spent(total: Usage): void {
    const usage = subtractUsage(total, this.usage);
    if (totalTokens(usage) <= 0 && (usage.cost ?? 0) <= 0) return;
    this.usage = total;
    this.onActivity({ type: "usage", usage });
  }
}
