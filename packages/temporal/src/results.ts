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

type AgentEnding = Pick<AgentResult, "outcome" | "endedBy" | "permanent">;

const OUTCOMES: Record<CallFailure["what"], { agent: AgentEnding; command: CommandResult["outcome"] }> = {
  cancelled: { agent: { outcome: "cancelled", endedBy: "abort" }, command: "cancelled" },
  lost: { agent: { outcome: "crashed", endedBy: "lost" }, command: "lost" },
  impossible: { agent: { outcome: "crashed", permanent: true }, command: "not-started" },
  stranded: { agent: { outcome: "crashed", permanent: true }, command: "lost" },
};

export const CANCELLED: CallFailure = { what: "cancelled", message: "The call was cancelled." };

export function resultOfFailure(kind: Work["kind"], failure: CallFailure, now: number): Result {
  const { what, message, usage = NO_USAGE } = failure;
  const times = { startedAt: now, endedAt: now };
  const { agent, command: outcome } = OUTCOMES[what];
  if (kind === "agent") return { ...agent, text: "", error: message, usage, toolCalls: {}, stderr: "", ...times };
  const loss = outcome === "lost" && { loss: { reason: message, permanent: what === "stranded" } };
  const stderr = what === "impossible" ? message : "";
  return { outcome, exitCode: null, signal: null, stdout: "", stderr, ...loss, ...times };
}
