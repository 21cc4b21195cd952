import type { ProcessResult } from "@dogged/supervisor";
import { formatDuration } from "@dogged/text";
import type { AgentOutcome, AgentReader, AgentReport } from "../contracts/driver.js";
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

/** The reason for stopping a program that has given its closing event and does not exit. */
export const LINGERED = "lingered";

/** These come when they will, so what was said by then is the answer only if the closing event followed it. */
const INTERRUPTIONS: readonly EndedBy[] = ["abort", "lost"];
/** Our own signal can make a program close with these. */
const MAY_BE_OUR_DOING: readonly AgentOutcome[] = ["cancelled", "crashed", "network", "empty-output"];

function endedByOf({ outcome, stopReason }: ProcessResult): EndedBy | undefined {
  if (outcome === "stopped") return agentResultSchema.shape.endedBy.safeParse(stopReason).data ?? "abort";
  return outcome === "timeout" || outcome === "lost" ? outcome : undefined;
}

/** What became of one process: the driver's word where it ended or closed by itself, and otherwise the host's. */
export function reportOf(
  ended: ProcessResult,
  limits: Limits,
  reader: AgentReader,
  stderr: string,
): AgentReport & Pick<AgentResult, "endedBy"> {
  const { endedAt } = ended;
  if (ended.outcome === "exited") return reader.finish({ code: ended.exitCode, signal: ended.signal, stderr, endedAt });
  const endedBy = endedByOf(ended);
  // A program that answers our signal by exiting 0 has not succeeded.
  const signalled = ended.outcome === "stopped" || ended.outcome === "timeout";
  const report = reader.finish({ code: null, signal: signalled ? (ended.signal ?? "SIGTERM") : null, stderr, endedAt });
  if (ended.stopReason === LINGERED) return report;
  const { usage, conversation, stopReason } = report;
  if (!endedBy) {
    const error = `The agent could not be started: ${ended.error}`;
    return { outcome: "unavailable", text: "", usage, conversation, error, permanent: true };
  }
  const stands = reader.isClosed?.()
    ? !MAY_BE_OUR_DOING.includes(report.outcome)
    : report.outcome === "ok" && !INTERRUPTIONS.includes(endedBy);
  if (stands) return report;
  const excuse = endedBy === "timeout" ? reader.excuseTimeout?.(limits.timeoutMs) : undefined;
  if (excuse) return { outcome: "cancelled", text: "", usage, conversation, error: excuse, endedBy: "abort" };
  const [outcome, error] = endingsUnder(limits)[endedBy];
  return { outcome, text: "", usage, conversation, stopReason, error, endedBy };
}
