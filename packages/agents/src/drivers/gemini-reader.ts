import type { AgentEvent, AgentExit, AgentReader, AgentReport, AgentRequest } from "@dogged/core";
import { z } from "zod";
import { usableServers } from "../launch/request.js";
import { Answer } from "../output/answer.js";
import { answered, cutShort, type Ending, exitedByItself, failed } from "../output/ending.js";
import { amount, lenient, notice, optionalText, toolStarted } from "../output/events.js";
import { jsonReader } from "../output/json-reader.js";
import { ToolCalls } from "../output/tool-calls.js";
import { acpReader } from "./acp-reader.js";
import { CUT_SHORT } from "./gemini-replies.js";

const CHANGING = ["write_file", "replace", "run_shell_command"];
const REFUSED = ["tool_not_registered", "policy_violation"];
const INTERRUPTED = "FatalCancellationError";
const NO_SERVERS = "Gemini CLI runs without the extra MCP tools: its sandbox is on, or its settings name no sign-in.";

const errorSchema = lenient(z.object({ type: optionalText, message: optionalText }));

const statsSchema = z
  .object({ total_tokens: amount, input_tokens: amount, output_tokens: amount, cached: amount })
  .transform(({ total_tokens, input_tokens, output_tokens, cached }) => ({
    input: Math.max(0, input_tokens - cached),
    // Thinking shows only in the total.
    output: Math.max(output_tokens, total_tokens - input_tokens),
    cacheRead: cached,
    cacheWrite: 0,
  }));

const events = z.discriminatedUnion("type", [
  z.object({ type: z.literal("init"), session_id: z.string() }),
  z.object({ type: z.literal("message"), role: z.literal("assistant"), content: z.string() }),
  z.object({
    type: z.literal("tool_use"),
    tool_id: z.string(),
    tool_name: z.string(),
    parameters: z.unknown().optional(),
  }),
  z.object({ type: z.literal("tool_result"), tool_id: z.string(), status: z.string(), error: errorSchema }),
  z.object({ type: z.literal("error"), message: z.string() }),
  z.object({ type: z.literal("result"), status: z.string(), error: errorSchema, stats: lenient(statsSchema) }),
]);

/** The exit code of an API error is its HTTP status modulo 256, and the events do not have the status. */
function httpStatus(exit: AgentExit): number | undefined {
  return exitedByItself(exit) && exit.code !== null && exit.code >= 144 ? exit.code + 256 : undefined;
}

function endingOfError(name: string | undefined, message: string, text: string, exit: AgentExit): Ending {
  if (name === INTERRUPTED) return { outcome: "cancelled", text: "", stopReason: name };
  if (/empty response|no final response/.test(message)) return answered("");
  if (/response was truncated/.test(message)) return cutShort(text, "MAX_TOKENS");
  return { ...failed(`${name ?? "Error"}: ${message}`, exit.endedAt, httpStatus(exit)), stopReason: name };
}

function streamReader(request: AgentRequest): AgentReader {
  const calls = new ToolCalls<{ changes: boolean }>();
  let id: string | undefined;
  let answer = new Answer();
  let lastError = "";
  let result: Extract<z.infer<typeof events>, { type: "result" }> | undefined;

  function read(event: z.infer<typeof events>): AgentEvent[] {
    switch (event.type) {
      case "init":
        id = event.session_id;
        return usableServers(request).length > 0 ? [notice(NO_SERVERS)] : [];
      case "message":
        answer.add(event.content);
        return [{ type: "text", text: event.content }];
      case "tool_use":
        answer = new Answer();
        calls.start(event.tool_id, { changes: CHANGING.includes(event.tool_name) });
        return [toolStarted(event.tool_id, event.tool_name, event.parameters)];
      case "tool_result": {
        const call = calls.finish(event.tool_id);
        if (!call) return [];
        const { type = "", message = "a tool" } = event.error ?? {};
        calls.note(call.changes, REFUSED.includes(type) ? message : undefined);
        const finished: AgentEvent = { type: "tool-finished", id: event.tool_id, ok: event.status === "success" };
        return calls.open.size === 0 ? [finished, { type: "model-turn" }] : [finished];
      }
      case "error":
        lastError = event.message;
        return [notice(event.message)];
      case "result":
        result = event;
        return event.stats ? [{ type: "usage", usage: event.stats }] : [];
    }
  }

  return jsonReader(request, {
    events,
    read,
    ending(exit): Ending | undefined {
      if (!result) return undefined;
      // Once its launcher is killed, the child that is left reports its own end as a cancellation.
      if (result.status !== "success" && exit.signal === "SIGKILL") return undefined;
      if (result.status === "success") return calls.judge(answered(answer.text), request);
      return endingOfError(result.error?.type, result.error?.message ?? lastError, answer.text, exit);
    },
    isClosed: () => result !== undefined,
    // It erases an interrupted turn, prompt and all, so whoever continued would build on what it no longer knows.
    conversation: () => (result?.error?.type === INTERRUPTED ? undefined : { id }),
    lost: /Error resuming session/,
  });
}

/** Reads Gemini CLI's own stream, or the ACP bridge's if that is how it was started. */
export function geminiReader(request: AgentRequest): AgentReader {
  const overAcp = acpReader(request, { countsReplies: true, maxTokensIsOverflow: true });
  let reader = streamReader(request);
  let isCut = false;
  return {
    read(line: string): readonly AgentEvent[] {
      if (line.startsWith('{"acp":')) reader = overAcp;
      isCut ||= line === CUT_SHORT;
      return reader.read(line);
    },
    isClosed: () => reader.isClosed?.() ?? false,
    finish(exit: AgentExit): AgentReport {
      const report = reader.finish(exit);
      const seemsWhole = report.outcome === "ok" || report.outcome === "empty-output";
      return isCut && seemsWhole ? { ...report, ...cutShort(report.text, "MAX_TOKENS") } : report;
    },
  };
}
