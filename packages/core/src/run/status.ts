// This file imports no schema, so that quick commands can use it.
import type { RunStatus } from "../contracts/run-view.js";

/** Whether a runner is at work on it, or waiting to be. */
export function isActive(status: RunStatus): boolean {
  return status === "running" || status === "waiting";
}

/** Its kind is never driven again. */
export function isFinal(status: string | undefined): boolean {
  return status === "succeeded" || status === "cancelled" || status === "superseded";
}
