import { type AgentResult, type CommandResult, NO_USAGE, type Usage } from "@dogged/core";
import type { Result, Work } from "./protocol.js";

/** Why a call has no result of its own. Trying again cannot help one that is `impossible`. */
export interface Mishap {
  readonly what: "cancelled" | "lost" | "impossible";
  readonly message: string;
  readonly usage?: Usage | undefined;
}

const AGENT_OUTCOMES: Record<Mishap["what"], Pick<AgentResult, "outcome" | "endedBy" | "permanent">> = {
  cancelled: { outcome: "cancelled", endedBy: "abort" },
  lost: { outcome: "crashed", endedBy: "lost" },
  impossible: { outcome: "crashed", permanent: true },
};

const COMMAND_OUTCOMES: Record<Mishap["what"], CommandResult["outcome"]> = {
  cancelled: "cancelled",
  lost: "lost",
  impossible: "not-started",
};

export const CANCELLED: Mishap = { what: "cancelled", message: "The call was cancelled." };

export function resultOfMishap(kind: Work["kind"], { what, message, usage = NO_USAGE }: Mishap, now: number): Result {
  const times = { startedAt: now, endedAt: now };
  if (kind === "agent")
    return { ...AGENT_OUTCOMES[what], text: "", error: message, usage, toolCalls: {}, stderr: "", ...times };
  const stderr = what === "cancelled" ? "" : message;
  return { outcome: COMMAND_OUTCOMES[what], exitCode: null, signal: null, stdout: "", stderr, ...times };
}
