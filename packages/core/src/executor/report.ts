import type { ProcessResult } from "@dogged/supervisor";
import { formatDuration } from "@dogged/text";
import type { AgentExit, AgentOutcome, AgentReport } from "../contracts/driver.js";
import { type AgentCall, type AgentResult, agentResultSchema } from "../contracts/executor.js";

type EndedBy = NonNullable<AgentResult["endedBy"]>;
type Limits = Pick<AgentCall, "timeoutMs" | "idleTimeoutMs" | "toolTimeoutMs" | "maxTurns">;

const span = (ms: number | undefined): string => (ms === undefined ? "too long" : formatDuration(ms));

const endingsUnder = (limits: Limits): Record<EndedBy, [AgentOutcome, string]> => ({
  abort: ["cancelled", "The call was cancelled."],
  allowance: ["cancelled", "The call used up what was left of the budget."],
  timeout: ["timeout", `The agent did not finish within ${span(limits.timeoutMs)}.`],
  "max-turns": ["timeout", `The agent did not finish within its limit of ${limits.maxTurns} model turns.`],
  "idle-timeout": ["stalled", `The agent was silent for ${span(limits.idleTimeoutMs)} outside a tool call.`],
  "tool-timeout": ["stalled", `A tool call was silent for ${span(limits.toolTimeoutMs)}.`],
  lost: ["crashed", "The keeper process died before the agent's result was recorded."],
});

/** These are judged from the event stream, which may be complete although the program has not exited. */
const STREAM_LIMITS: readonly EndedBy[] = ["idle-timeout", "max-turns", "allowance"];

function endedByOf({ outcome, stopReason }: ProcessResult): EndedBy | undefined {
  if (outcome === "stopped") return agentResultSchema.shape.endedBy.safeParse(stopReason).data ?? "abort";
  return outcome === "timeout" || outcome === "lost" ? outcome : undefined;
}

/** What became of one process: the driver's word where it ended by itself, and the host's where it did not. */
export function reportOf(
  ended: ProcessResult,
  limits: Limits,
  finish: (exit: Pick<AgentExit, "code" | "signal">) => AgentReport,
): AgentReport & Pick<AgentResult, "endedBy"> {
  if (ended.outcome === "exited") return finish({ code: ended.exitCode, signal: ended.signal });
  const endedBy = endedByOf(ended);
  // A program that answers our signal by exiting 0 has not succeeded.
  const signalled = ended.outcome === "stopped" || ended.outcome === "timeout";
  const report = finish({ code: null, signal: signalled ? (ended.signal ?? "SIGTERM") : null });
  const { usage, conversation, stopReason } = report;
  if (!endedBy) {
    const error = `The agent could not be started: ${ended.error}`;
    return { outcome: "unavailable", text: "", usage, conversation, error, permanent: true };
  }
  if (report.outcome === "ok" && STREAM_LIMITS.includes(endedBy)) return report;
  const [outcome, error] = endingsUnder(limits)[endedBy];
  return { outcome, text: "", usage, conversation, stopReason, error, endedBy };
}
