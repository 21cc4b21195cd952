// A caller and its keeper exchange these as JSON Lines, over the keeper's standard input and output.

import type { Launch } from "./launch.js";

/** How long after a process has ended its caller may be silent, before the keeper does the follow-up. */
export const CALLER_SILENCE_MS = 1000;

export interface StartRequest {
  readonly id: number;
  readonly directory: string;
  readonly launch: Launch;
}

/** The caller is at work on the follow-up of that request, or has done it. */
export interface FollowUpNews {
  readonly id: number;
  readonly news: "busy" | "done";
}

/** `finished`: the result is durable. `taken`: someone else took the directory first. */
export type Reply =
  | { readonly type: "finished" | "taken" }
  | { readonly type: "failed"; readonly message: string; readonly code?: string };

export type KeeperMessage = { readonly type: "ready" } | (Reply & { readonly id: number });
