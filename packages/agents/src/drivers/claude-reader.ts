import { type AgentEvent, type AgentReader, type AgentRequest, addUsage, NO_USAGE } from "@dogged/core";
import type { z } from "zod";
import { answered, cutShort, type Ending, failed } from "../output/ending.js";
import { COMPACTED, notice, textOf, toolStarted } from "../output/events.js";
import { jsonReader } from "../output/json-reader.js";
import { retryAtIn } from "../output/retry-at.js";
import { ToolCalls } from "../output/tool-calls.js";
import { spentSince, tokensBeyond } from "../output/totals.js";
import { type ClaudeContent, type ClaudeResult, type ClaudeStreamed, claudeEvents } from "./claude-events.js";

const CHANGING = ["Bash", "Edit", "Write", "NotebookEdit"];

/** What came before a result, and explains it. */
interface Context {
  /** Claude Code's name for the error of the latest reply. */
  error?: string | undefined;
  lastText?: string;
  /** Present while a subscription's limit refuses requests. `resetsAt` is in seconds. */
  limit?: { resetsAt?: number | undefined } | undefined;
}

function endingOf(result: ClaudeResult, { error, lastText, limit }: Context, now: number): Ending {
  const { subtype = "success", terminal_reason: reason = subtype, api_error_status: status } = result;
  // The subtype is `success` after an API error too.
  if (!result.is_error && subtype === "success") {
    const text = result.result ?? "";
    if (result.stop_reason === "max_tokens") return cutShort(text, result.stop_reason);
    return answered(text, result.stop_reason);
  }
  if (reason.startsWith("aborted")) return { outcome: "cancelled", text: "", stopReason: reason };
  if (error === "max_output_tokens") return cutShort(lastText ?? "", error);
  const message = result.result ?? result.errors.join("\n");
  const ending = { ...failed(`${message} (${error ?? reason})`, now, status), stopReason: reason };
  if (reason === "prompt_too_long") return { ...ending, outcome: "context-overflow" };
  // A refusal with no time of reset is also sent for the server's own throttling, so there the words decide.
  if (limit?.resetsAt === undefined || error !== "rate_limit" || ending.permanent) return ending;
  const retryAt = retryAtIn(`resets_at ${limit.resetsAt}`, now) ?? ending.retryAt;
  return { ...ending, outcome: "usage-limit", retryAt };
}

export function claudeReader(request: AgentRequest): AgentReader {
  const calls = new ToolCalls<{ changes: boolean; main: boolean }>();
  const context: Context = {};
  let id: string | undefined;
  let totalCost = request.conversation?.totals?.cost;
  /** The tokens reported so far: of the reply under way, and of everything since the last result. */
  let ofReply = NO_USAGE;
  let sinceResult = NO_USAGE;
  let textStreamed = false;
  let replying = false;
  let toolsRan = false;
  let result: ClaudeResult | undefined;

  /** Tools start while the reply still streams, so either can finish last. */
  function turnIfOver(): AgentEvent[] {
    if (replying || !toolsRan || calls.open.size > 0) return [];
    toolsRan = false;
    return [{ type: "model-turn" }];
  }

  function readStreamed(event: ClaudeStreamed): AgentEvent[] {
    if (event.type === "content_block_delta") {
      textStreamed = true;
      return [{ type: "text", text: event.delta.text }];
    }
    if (event.type === "message_start") [ofReply, context.lastText, result] = [NO_USAGE, "", undefined];
    const usage = tokensBeyond(ofReply, event.type === "message_start" ? event.message.usage : event.usage);
    ofReply = addUsage(ofReply, usage);
    sinceResult = addUsage(sinceResult, usage);
    replying = event.type === "message_start";
    return [{ type: "usage", usage }, ...turnIfOver()];
  }

  function readSaid(content: ClaudeContent): AgentEvent[] {
    const text = textOf(content);
    if (text === "") return [];
    context.lastText = text;
    const rest = textStreamed ? "" : text;
    textStreamed = false;
    return [{ type: "text", text: `${rest}\n` }];
  }

  function readTools(content: ClaudeContent, main: boolean): AgentEvent[] {
    return content.flatMap(({ type, id = "", name = "", input, tool_use_id: callId = "", is_error }): AgentEvent[] => {
      if (type === "tool_use") {
        calls.start(id, { changes: CHANGING.includes(name), main });
        return [toolStarted(id, name, input)];
      }
      const call = type === "tool_result" ? calls.finish(callId) : undefined;
      if (!call) return [];
      calls.note(call.changes);
      const finished: AgentEvent = { type: "tool-finished", id: callId, ok: !is_error };
      toolsRan ||= call.main;
      return [finished, ...turnIfOver()];
    });
  }

  function readResult(event: ClaudeResult): AgentEvent[] {
    result = event;
    const tokens = tokensBeyond(sinceResult, event.model_usage_since_last_result ?? event.usage);
    const cost = spentSince(totalCost, event.total_cost_usd);
    // A start that failed early reports no cost, while the session keeps its total.
    if (event.total_cost_usd > 0) totalCost = event.total_cost_usd;
    sinceResult = NO_USAGE;
    return [{ type: "usage", usage: { ...tokens, cost } }];
  }

  function read(event: z.infer<typeof claudeEvents>): AgentEvent[] {
    switch (event.type) {
      case "system": {
        if (event.subtype === "init") id = event.session_id;
        if (event.subtype === "api_retry") return [notice(`Retrying: ${event.error ?? "the model request failed"}`)];
        if (event.subtype === "compact_boundary") return [notice(COMPACTED)];
        if (event.subtype !== "permission_denied") return [];
        const { tool_name: name = "a tool", tool_use_id: callId = "", message = name } = event;
        const call = calls.open.get(callId);
        if (call) call.changes = false;
        calls.note(CHANGING.includes(name), message);
        return [notice(`Refused: ${message}`)];
      }
      case "stream_event":
        return event.parent_tool_use_id ? [] : readStreamed(event.event);
      case "assistant":
        if (event.parent_tool_use_id) return readTools(event.message.content, false);
        context.error = event.error;
        return event.error ? [] : [...readSaid(event.message.content), ...readTools(event.message.content, true)];
      case "user":
        return readTools(event.message.content, !event.parent_tool_use_id);
      case "rate_limit_event":
        context.limit = event.rate_limit_info.status === "rejected" ? event.rate_limit_info : undefined;
        return [];
      case "result":
        return readResult(event);
    }
  }

  return jsonReader(request, {
    events: claudeEvents,
    read,
    ending: ({ endedAt }) => result && calls.judge(endingOf(result, context, endedAt), request),
    isClosed: () => result !== undefined,
    conversation: () => ({ id, totals: { ...NO_USAGE, cost: totalCost ?? 0 } }),
    lost: /No conversation found/,
  });
}
