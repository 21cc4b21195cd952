import { type AgentResult, type CommandResult, NO_USAGE, type Usage } from "@dogged/core";
import type { Result, Work } from "./protocol.js";

/**
 * Why a call has no result of its own. Trying again cannot help one that is `impossible`, which never began, or
 * `stranded`, whose work was done and cannot be brought back.
 */
export interface CallFailure {
  readonly what: "cancelled" | "lost" | "impossible" | "stranded";
  readonly message: string;
  readonly usage?: Usage | undefined;
}

const AGENT_OUTCOMES: Record<CallFailure["what"], Pick<AgentResult, "outcome" | "endedBy" | "permanent">> = {
  cancelled: { outcome: "cancelled", endedBy: "abort" },
  lost: { outcome: "crashed", endedBy: "lost" },
  impossible: { outcome: "crashed", permanent: true },
  stranded: { outcome: "crashed", permanent: true },
};

const COMMAND_OUTCOMES: Record<CallFailure["what"], CommandResult["outcome"]> = {
  cancelled: "cancelled",
  lost: "lost",
  impossible: "not-started",
  stranded: "lost",
};

export const CANCELLED: CallFailure = { what: "cancelled", message: "The call was cancelled." };

export function resultOfFailure(
  kind: Work["kind"],
  { what, message, usage = NO_USAGE }: CallFailure,
  now: number,
): Result {
  const times = { startedAt: now, endedAt: now };
  if (kind === "agent")
    return { ...AGENT_OUTCOMES[what], text: "", error: message, usage, toolCalls: {}, stderr: "", ...times };
  const outcome = COMMAND_OUTCOMES[what];
  const loss = outcome === "lost" && { loss: { reason: message, permanent: what === "stranded" } };
  const stderr = what === "impossible" ? message : "";
  return { outcome, exitCode: null, signal: null, stdout: "", stderr, ...loss, ...times };
}
