import { addUsage, NO_USAGE } from "@dogged/core";
import { z } from "zod";
import { amount, lenient, optionalText } from "../output/events.js";
import { tokensIn } from "../output/totals.js";

const replyUsage = tokensIn("input_tokens", "output_tokens", "cache_read_input_tokens", "cache_creation_input_tokens");
const usage = replyUsage.catch(NO_USAGE);
const modelUsage = z.intersection(
  tokensIn("inputTokens", "outputTokens", "cacheReadInputTokens", "cacheCreationInputTokens"),
  z.object({ costUSD: amount }).transform(({ costUSD }) => ({ cost: costUSD })),
);
const allModelsUsage = z
  .record(z.string(), modelUsage)
  .transform((all) => Object.values(all).reduce(addUsage, NO_USAGE));

const reply = z.object({ id: z.string().max(256).catch(""), model: z.string().max(256).catch(""), usage });
export type ClaudeReply = z.infer<typeof reply>;

const block = z.object({
  type: z.string(),
  text: optionalText,
  id: optionalText,
  name: optionalText,
  input: z.unknown().optional(),
  tool_use_id: optionalText,
  is_error: z.boolean().catch(false),
});
const content = z.array(block).catch([]);
export type ClaudeContent = z.infer<typeof content>;

const streamed = z.discriminatedUnion("type", [
  z.object({ type: z.literal("message_start"), message: reply }),
  z.object({ type: z.literal("message_delta"), usage }),
  z.object({ type: z.literal("content_block_delta"), delta: z.object({ text: z.string() }) }),
]);
export type ClaudeStreamed = z.infer<typeof streamed>;

const result = z.object({
  type: z.literal("result"),
  is_error: z.boolean().catch(false),
  subtype: optionalText,
  result: optionalText,
  errors: z.array(z.string()).catch([]),
  stop_reason: optionalText,
  terminal_reason: optionalText,
  api_error_status: lenient(z.number()),
  /** The main agent's tokens since the last result. */
  usage,
  /** The same, with those of subagents and of compaction. */
  model_usage_since_last_result: lenient(allModelsUsage),
  /** The whole session's. */
  modelUsage: lenient(allModelsUsage),
  total_cost_usd: amount,
});
export type ClaudeResult = z.infer<typeof result>;

/** `parent_tool_use_id` marks what a subagent does. */
export const claudeEvents = z.discriminatedUnion("type", [
  z.object({
    type: z.literal("system"),
    subtype: z.string(),
    session_id: optionalText,
    claude_code_version: optionalText,
    task_id: optionalText,
    task_type: optionalText,
    tool_use_id: optionalText,
    tool_name: optionalText,
    message: optionalText,
    error: optionalText,
  }),
  z.object({ type: z.literal("stream_event"), parent_tool_use_id: optionalText, event: streamed }),
  z.object({
    type: z.enum(["assistant", "user"]),
    parent_tool_use_id: optionalText,
    error: optionalText,
    message: reply.extend({ content }),
  }),
  z.object({
    type: z.literal("rate_limit_event"),
    rate_limit_info: z.object({ status: z.string(), resetsAt: lenient(z.number()) }),
  }),
  result,
]);
