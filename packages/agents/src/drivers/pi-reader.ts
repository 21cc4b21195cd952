import type { AgentEvent, AgentReader, AgentRequest } from "@dogged/core";
import { z } from "zod";
import { answered, cutShort, type Ending, failed } from "../output/ending.js";
import { amount, COMPACTED, lenient, notice, optionalText, textOf, toolStarted } from "../output/events.js";
import { jsonReader } from "../output/json-reader.js";

const countsSchema = z.object({ input: amount, output: amount, cacheRead: amount, cacheWrite: amount });
const usageSchema = countsSchema
  .extend({ cost: z.object({ total: amount }).optional() })
  .transform(({ cost, ...tokens }) => ({ ...tokens, cost: cost?.total ?? 0 }));

const replySchema = z.object({
  role: z.literal("assistant"),
  content: z.array(z.object({ type: z.string(), text: optionalText })).catch([]),
  usage: lenient(usageSchema),
  stopReason: z.string(),
  errorMessage: optionalText,
});
type Reply = z.infer<typeof replySchema>;

const events = z.discriminatedUnion("type", [
  z.object({ type: z.literal("session"), id: z.string() }),
  z.object({ type: z.literal("turn_start") }),
  z.object({
    type: z.literal("message_update"),
    assistantMessageEvent: z.object({ type: z.enum(["text_delta", "text_end"]), delta: optionalText }),
  }),
  z.object({ type: z.literal("message_end"), message: replySchema }),
  z.object({
    type: z.literal("tool_execution_start"),
    toolCallId: z.string(),
    toolName: z.string(),
    args: z.unknown(),
  }),
  z.object({ type: z.literal("tool_execution_end"), toolCallId: z.string(), isError: z.boolean().catch(false) }),
  z.object({ type: z.literal("turn_end") }),
  z.object({ type: z.literal("auto_retry_start"), errorMessage: optionalText }),
  z.object({ type: z.literal("compaction_start") }),
  z.object({
    type: z.literal("compaction_end"),
    result: lenient(z.object({ usage: lenient(usageSchema) })),
    errorMessage: optionalText,
  }),
  z.object({ type: z.literal("agent_settled"), aborted: z.boolean().catch(false) }),
]);

function endingOf({ content, stopReason, errorMessage }: Reply, now: number): Ending {
  if (stopReason === "error") return { ...failed(errorMessage ?? "The model request failed.", now), stopReason };
  if (stopReason === "length") return cutShort(textOf(content), stopReason);
  // What is said on the way to a tool call is not a final message.
  return answered(stopReason === "toolUse" ? "" : textOf(content), stopReason);
}

export function piReader(request: AgentRequest): AgentReader {
  let id: string | undefined;
  let reply: Reply | undefined;
  let settled: { aborted: boolean } | undefined;
  let compaction: ((now: number) => Ending) | undefined;

  function read(event: z.infer<typeof events>): AgentEvent[] {
    switch (event.type) {
      case "session":
        id = event.id;
        return [];
      case "turn_start":
        settled = undefined;
        return [];
      case "message_update":
        return [{ type: "text", text: event.assistantMessageEvent.delta ?? "\n" }];
      case "message_end":
        reply = event.message;
        return reply.usage ? [{ type: "usage", usage: reply.usage }] : [];
      case "tool_execution_start":
        return [toolStarted(event.toolCallId, event.toolName, event.args)];
      case "tool_execution_end":
        return [{ type: "tool-finished", id: event.toolCallId, ok: !event.isError }];
      case "turn_end":
        return reply?.stopReason === "error" ? [] : [{ type: "model-turn" }];
      case "auto_retry_start":
        return [notice(`Retrying: ${event.errorMessage ?? "the model request failed"}`)];
      case "compaction_start":
        return [notice("Compacting the conversation")];
      case "compaction_end": {
        const { result, errorMessage = "The compaction was aborted" } = event;
        if (request.compact) compaction = (now) => (result ? answered(COMPACTED) : failed(errorMessage, now));
        if (!result) return [notice(errorMessage)];
        return result.usage ? [{ type: "usage", usage: result.usage }, notice(COMPACTED)] : [notice(COMPACTED)];
      }
      case "agent_settled":
        settled = event;
        return [];
    }
  }

  return jsonReader(request, {
    events,
    read,
    ending({ endedAt }) {
      if (!settled) return compaction?.(endedAt);
      if (settled.aborted || reply?.stopReason === "aborted") {
        return { outcome: "cancelled", text: "", stopReason: "aborted" };
      }
      return reply ? endingOf(reply, endedAt) : answered("");
    },
    isClosed: () => settled !== undefined,
    conversation: () => ({ id }),
    lost: /No session found matching/,
  });
}
