import { clip, clipTail, oneLine } from "@dogged/text";
import type { AgentResult } from "../contracts/executor.js";

const ENDINGS: Record<NonNullable<AgentResult["endedBy"]>, string> = {
  abort: "it was told to stop",
  timeout: "the turn timeout fired",
  "idle-timeout": "the idle timeout fired",
  "tool-timeout": "the tool timeout fired",
  "max-turns": "its model turns ran out",
  allowance: "the budget ran out",
  lost: "its result was lost",
};

const MOST_TOOLS = 8;

/** A failed call in under 2,500 characters, for the next attempt's prompt and for people. Its first line stands alone. */
export function describeFailure(
  result: Pick<AgentResult, "outcome"> &
    Partial<Pick<AgentResult, "endedBy" | "error" | "stopReason" | "toolCalls" | "stderr">>,
): string {
  const { outcome, endedBy, stopReason, toolCalls = {} } = result;
  const error = oneLine(result.error ?? "", 500);
  const stderr = (result.stderr ?? "").trim();
  const tools = Object.entries(toolCalls).sort(([, a], [, b]) => b - a);
  const counts = tools.slice(0, MOST_TOOLS).map(([name, count]) => `${clip(name, 40)} ×${count}`);
  if (tools.length > MOST_TOOLS) counts.push(`${tools.length - MOST_TOOLS} other tools`);
  return [
    `${outcome}${endedBy ? ` (${ENDINGS[endedBy]})` : ""}${error ? `: ${error}` : ""}`,
    stopReason && `Stop reason: ${clip(stopReason, 100)}`,
    counts.length > 0 && `Tool calls: ${counts.join(", ")}`,
    stderr && !error.includes(stderr) && `End of stderr:\n${clipTail(stderr, 1200)}`,
  ]
    .filter(Boolean)
    .join("\n");
}
