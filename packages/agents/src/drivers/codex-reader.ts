import {
  type AgentEvent,
  type AgentReader,
  type AgentRequest,
  addUsage,
  NO_USAGE,
  totalTokens,
  type Usage,
  usageSchema,
} from "@dogged/core";
import { z } from "zod";
import { answered, type Ending, failed } from "../output/ending.js";
import { COMPACTED, lenient, notice, optionalText, toolStarted } from "../output/events.js";
import { jsonReader } from "../output/json-reader.js";
import { ToolCalls } from "../output/tool-calls.js";
import { tokensBeyond, tokensIn } from "../output/totals.js";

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

const countsSchema = tokensIn("input_tokens", "output_tokens", "cached_input_tokens", "cache_write_input_tokens");
/** Its count of input includes the cache. */
export const codexTokensSchema: z.ZodType<Usage> = countsSchema.transform((counts) => ({
  ...counts,
  input: Math.max(0, counts.input - counts.cacheRead - counts.cacheWrite),
}));

/** The type of the lines that the epilogue adds, one for each thread. */
export const ROLLOUTS = "dogged.rollout";

const events = z.discriminatedUnion("type", [
  z.object({ type: z.literal(ROLLOUTS), subagent: z.boolean(), usage: usageSchema }),
  z.object({ type: z.literal("thread.started"), thread_id: z.string() }),
  z.object({ type: z.enum(["item.started", "item.completed"]), item: itemSchema }),
  z.object({ type: z.literal("error"), message: z.string() }),
  z.object({ type: z.literal("turn.completed"), usage: lenient(codexTokensSchema) }),
  z.object({ type: z.literal("turn.failed"), error: z.object({ message: z.string() }) }),
]);

function started({ id, type, server, tool, command, query, changes, arguments: input }: Item): AgentEvent {
  const name = type === "mcp_tool_call" ? `mcp__${server}__${tool}` : (tool ?? type);
  return toolStarted(id, name, command ?? query ?? input ?? changes.map(({ path }) => path).join(" "));
}

export function codexReader(request: AgentRequest): AgentReader {
  const calls = new ToolCalls();
  let id: string | undefined;
  /** Codex reports the whole thread's tokens, and only after a turn that succeeded. */
  let totals = request.conversation?.totals;
  let hasTotals = false;
  let subagents: "unseen" | "counted" | undefined;
  let text = "";
  let end: ((now: number) => Ending) | undefined;

  function readItem(item: Item, completed: boolean): AgentEvent[] {
    if (item.type === "error") return [notice(item.message ?? "Error")];
    if (item.type === "agent_message" && completed) {
      text = item.text ?? "";
      return [{ type: "text", text: `${text}\n` }];
    }
    if (!TOOLS.includes(item.type)) return [];
    if (item.type === "collab_tool_call") subagents ??= "unseen";
    // A command left running in the background can end after the final message.
    const out = calls.finish(item.id) ? [] : [started(item)];
    if (out.length > 0) text = "";
    if (!completed) {
      calls.start(item.id, true);
      return out;
    }
    calls.note(CHANGING.includes(item.type), item.status === "declined" ? (item.command ?? item.type) : undefined);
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
        end = () => calls.judge(answered(text), request);
        // It compacts in silence, and fails the turn if it cannot.
        const told = request.compact ? [notice(COMPACTED)] : [];
        if (!event.usage) return told;
        const before = totals && totalTokens(totals) <= totalTokens(event.usage) ? totals : NO_USAGE;
        [totals, hasTotals] = [event.usage, true];
        return [...told, { type: "usage", usage: tokensBeyond(before, totals) }];
      }
      case ROLLOUTS:
        if (event.subagent) subagents = "counted";
        else if (hasTotals) return [];
        else totals = addUsage(totals ?? NO_USAGE, event.usage);
        return [{ type: "usage", usage: event.usage }];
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
    isClosed: () => end !== undefined,
    spent: (counted) => (subagents === "unseen" ? { ...counted, partial: true } : counted),
    conversation: () => ({ id, totals }),
    lost: /no rollout found|thread not found/i,
  });
}
