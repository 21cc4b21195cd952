import { type AgentEvent, type AgentReader, type AgentRequest, NO_USAGE, totalTokens } from "@dogged/core";
import { z } from "zod";
import { answered, type Ending, failed } from "../output/ending.js";
import { amount, notice, optionalText, toolStarted } from "../output/events.js";
import { jsonReader } from "../output/json-reader.js";
import { OpenCalls } from "../output/open-calls.js";
import { Refusals } from "../output/refusals.js";
import { tokensBeyond } from "../output/totals.js";

const CHANGING = ["command_execution", "file_change"];
const TOOLS = [...CHANGING, "mcp_tool_call", "collab_tool_call", "web_search"];

const itemSchema = z.object({
  id: z.string(),
  type: z.string(),
  status: optionalText,
  text: optionalText,
  message: optionalText,
  command: optionalText,
  query: optionalText,
  server: optionalText,
  tool: optionalText,
  arguments: z.unknown().optional(),
  changes: z.array(z.object({ path: z.string() })).catch([]),
});
type Item = z.infer<typeof itemSchema>;

const totalsSchema = z
  .object({
    input_tokens: amount,
    cached_input_tokens: amount,
    cache_write_input_tokens: amount,
    output_tokens: amount,
  })
  .transform((usage) => ({
    input: Math.max(0, usage.input_tokens - usage.cached_input_tokens - usage.cache_write_input_tokens),
    output: usage.output_tokens,
    cacheRead: usage.cached_input_tokens,
    cacheWrite: usage.cache_write_input_tokens,
  }));

const events = z.discriminatedUnion("type", [
  z.object({ type: z.literal("thread.started"), thread_id: z.string() }),
  z.object({ type: z.enum(["item.started", "item.completed"]), item: itemSchema }),
  z.object({ type: z.literal("error"), message: z.string() }),
  z.object({ type: z.literal("turn.completed"), usage: totalsSchema.optional().catch(undefined) }),
  z.object({ type: z.literal("turn.failed"), error: z.object({ message: z.string() }) }),
]);

function started({ id, type, server, tool, command, query, changes, arguments: input }: Item): AgentEvent {
  const name = type === "mcp_tool_call" ? `mcp__${server}__${tool}` : (tool ?? type);
  return toolStarted(id, name, command ?? query ?? input ?? changes.map(({ path }) => path).join(" "));
}

export function codexReader(request: AgentRequest): AgentReader {
  const calls = new OpenCalls<true>();
  const refusals = new Refusals();
  let id: string | undefined;
  /** Codex reports the whole thread's tokens, and only after a turn that succeeded. */
  let totals = request.conversation?.totals;
  let text = "";
  let end: ((now: number) => Ending) | undefined;

  function readItem(item: Item, completed: boolean): AgentEvent[] {
    if (item.type === "error") return [notice(item.message ?? "Error")];
    if (item.type === "agent_message" && completed) {
      text = item.text ?? "";
      return [{ type: "text", text: `${text}\n` }];
    }
    if (!TOOLS.includes(item.type)) return [];
    // A command left running in the background can end after the final message.
    const out = calls.close(item.id) ? [] : [started(item)];
    if (out.length > 0) text = "";
    if (!completed) {
      calls.open(item.id, true);
      return out;
    }
    if (item.status === "declined") refusals.refused(item.command ?? item.type, CHANGING.includes(item.type));
    else if (CHANGING.includes(item.type)) refusals.changed();
    return [...out, { type: "tool-finished", id: item.id, ok: (item.status ?? "completed") === "completed" }];
  }

  function read(event: z.infer<typeof events>): AgentEvent[] {
    switch (event.type) {
      case "thread.started":
        id = event.thread_id;
        return [];
      case "item.started":
      case "item.completed":
        return readItem(event.item, event.type === "item.completed");
      case "error":
        return [notice(event.message)];
      case "turn.completed": {
        end = () => refusals.judge(answered(text), request);
        if (!event.usage) return [];
        const before = totals && totalTokens(totals) <= totalTokens(event.usage) ? totals : NO_USAGE;
        totals = event.usage;
        return [{ type: "usage", usage: tokensBeyond(before, totals) }];
      }
      case "turn.failed":
        end = (now) => {
          const ending = failed(event.error.message, now);
          return ending.outcome === "output-limit" ? { ...ending, text } : ending;
        };
        return [];
    }
  }

  return jsonReader(request, {
    events,
    read,
    ending: ({ endedAt }) => end?.(endedAt),
    conversation: () => (id === undefined ? undefined : { id, totals }),
    lost: /no rollout found|thread not found/i,
  });
}
