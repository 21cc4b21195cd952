import { type AgentEvent, type AgentReader, type AgentRequest, NO_USAGE } from "@dogged/core";
import type { z } from "zod";
import { answered, cutShort, type Ending, exitedByItself, failed } from "../output/ending.js";
import { COMPACTED, notice, textOf, toolStarted } from "../output/events.js";
import { jsonReader } from "../output/json-reader.js";
import { retryAtIn } from "../output/retry-at.js";
import { ToolCalls } from "../output/tool-calls.js";
import {
  type ClaudeContent,
  type ClaudeReply,
  type ClaudeResult,
  type ClaudeStreamed,
  claudeEvents,
} from "./claude-events.js";
import { ClaudeSpending } from "./claude-spending.js";

const CHANGING = ["Bash", "Edit", "Write", "NotebookEdit"];
/** Background tasks whose outcome the model goes on with, unlike a server or a watcher. */
const AWAITED = ["local_agent", "local_workflow"];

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
  const spending = new ClaudeSpending(request.conversation);
  const subagents = new ToolCalls();
  /** The main agent's latest. */
  let reply: ClaudeReply = { id: "", model: "", usage: NO_USAGE };
  let textStreamed = false;
  let replying = false;
  let toolsRan = false;
  /** A subagent has reported, and the model has yet to answer that. */
  let isDue = false;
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
    replying = event.type === "message_start";
    if (event.type === "message_delta") return [...spending.reply({ ...reply, usage: event.usage }), ...turnIfOver()];
    [reply, context.lastText, result] = [event.message, "", undefined];
    return spending.begin(reply);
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

  function read(event: z.infer<typeof claudeEvents>): AgentEvent[] {
    switch (event.type) {
      case "system": {
        if (event.subtype === "init") {
          id = event.session_id;
          spending.started(event.claude_code_version);
        }
        if (event.subtype === "task_started" && AWAITED.includes(event.task_type ?? ""))
          subagents.start(event.task_id ?? "", true);
        if (event.subtype === "task_notification" && subagents.finish(event.task_id ?? "")) isDue = true;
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
      case "assistant": {
        const { content } = event.message;
        const spent = spending.reply(event.message);
        if (event.parent_tool_use_id) return [...spent, ...readTools(content, false)];
        context.error = event.error;
        return event.error ? spent : [...readSaid(content), ...readTools(content, true), ...spent];
      }
      case "user":
        return readTools(event.message.content, !event.parent_tool_use_id);
      case "rate_limit_event":
        context.limit = event.rate_limit_info.status === "rejected" ? event.rate_limit_info : undefined;
        return [];
      case "result":
        [result, isDue] = [event, false];
        return spending.result(event);
    }
  }

  const awaitsSubagent = (): boolean => isDue || subagents.open.size > 0;

  return jsonReader(request, {
    events: claudeEvents,
    read,
    ending(exit): Ending | undefined {
      // What the model says while it waits for a subagent is not yet its answer.
      if (!result || (!result.is_error && awaitsSubagent() && !exitedByItself(exit))) return undefined;
      return calls.judge(endingOf(result, context, exit.endedAt), request);
    },
    isClosed: () => result !== undefined && !awaitsSubagent(),
    spent: () => spending.spent,
    conversation: () => ({ id, totals: spending.totals }),
    lost: /No conversation found/,
  });
}
