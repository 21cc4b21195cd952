import { type AgentEvent, type AgentReader, type AgentRequest, NO_USAGE, type Usage } from "@dogged/core";
import { z } from "zod";
import { Answer } from "../output/answer.js";
import { answered, cutShort, type Ending, failed } from "../output/ending.js";
import { amount, lenient, notice, optionalText, toolStarted } from "../output/events.js";
import { jsonReader } from "../output/json-reader.js";
import { ToolCalls } from "../output/tool-calls.js";
import { spentSince } from "../output/totals.js";

const AUTH_REQUIRED = -32000;
const CHANGING = ["edit", "delete", "move", "execute"];

const toolSchema = z.object({
  sessionUpdate: z.enum(["tool_call", "tool_call_update"]),
  toolCallId: z.string(),
  name: optionalText,
  title: optionalText,
  kind: optionalText,
  status: optionalText,
});
type ToolUpdate = z.infer<typeof toolSchema>;

const updateSchema = z.discriminatedUnion("sessionUpdate", [
  z.object({
    sessionUpdate: z.literal("agent_message_chunk"),
    messageId: optionalText,
    content: z.object({ text: z.string() }),
    /** Gemini CLI starts a reply again after its stream broke. */
    _meta: lenient(z.object({ reset: z.boolean() })),
  }),
  toolSchema,
  z.object({
    sessionUpdate: z.literal("usage_update"),
    used: amount,
    cost: lenient(z.object({ amount, currency: z.literal("USD") })),
  }),
]);

const usageSchema = z
  .object({
    totalTokens: amount,
    inputTokens: amount,
    outputTokens: amount,
    thoughtTokens: amount,
    cachedReadTokens: amount,
    cachedWriteTokens: amount,
  })
  .transform(({ totalTokens, inputTokens, outputTokens, thoughtTokens, cachedReadTokens, cachedWriteTokens }) => {
    // Agents differ on whether the input count includes the cache. The total tells.
    const overlap = totalTokens === inputTokens + outputTokens ? cachedReadTokens + cachedWriteTokens : 0;
    const input = Math.max(0, inputTokens - overlap);
    return { input, output: outputTokens + thoughtTokens, cacheRead: cachedReadTokens, cacheWrite: cachedWriteTokens };
  });

const errorSchema = z.object({ acp: z.literal("error"), stage: z.string(), code: z.number(), message: z.string() });

const events = z.discriminatedUnion("acp", [
  z.object({ acp: z.literal("session"), id: z.string() }),
  z.object({ acp: z.literal("update"), update: updateSchema }),
  z.object({
    acp: z.literal("permission"),
    toolCallId: z.string(),
    title: optionalText,
    kind: optionalText,
    granted: z.boolean(),
  }),
  z.object({
    acp: z.literal("done"),
    response: z.object({ stopReason: z.string(), usage: lenient(usageSchema) }),
  }),
  errorSchema,
]);

/** What one agent is known to mean beyond the protocol. */
export interface AcpQuirks {
  /** Every model reply is followed by a `usage_update` whose `used` is that reply's tokens. */
  readonly countsReplies?: boolean;
  /** `max_tokens` means that the context is full, not that the answer was cut. */
  readonly maxTokensIsOverflow?: boolean;
}

function endingOfError({ stage, code, message }: z.infer<typeof errorSchema>, now: number): Ending {
  if (code === AUTH_REQUIRED && stage !== "prompt") return { outcome: "auth", text: "", error: message };
  const ending = failed(message, now, code >= 400 && code < 600 ? code : undefined);
  if (ending.outcome !== "crashed") return ending;
  if (stage === "continue") return { ...ending, error: `Loading the session failed: ${ending.error}` };
  if (stage === "model") return { ...ending, error: `Choosing the model failed: ${ending.error}`, permanent: true };
  return stage === "initialize" ? { ...ending, permanent: true } : ending;
}

function endingOfStop(stopReason: string, text: string, quirks: AcpQuirks): Ending {
  const error = `The agent stopped with the reason ${stopReason}.`;
  if (stopReason === "end_turn") return answered(text, stopReason);
  if (stopReason === "cancelled") return { outcome: "cancelled", text: "", stopReason };
  if (stopReason !== "max_tokens") return { outcome: "crashed", text: "", stopReason, error };
  return quirks.maxTokensIsOverflow
    ? { outcome: "context-overflow", text: "", stopReason, error }
    : cutShort(text, stopReason);
}

/** Few agents give a tool's name. A title may hold its arguments too. */
function toolName(kind = "other", title = ""): string {
  return kind === "other" ? (/^[\w.-]+/.exec(title)?.[0] ?? kind) : kind;
}

/** Reads what the bridge prints. */
export function acpReader(request: AgentRequest, quirks: AcpQuirks = {}): AgentReader {
  const calls = new ToolCalls<{ changes: boolean; refused: boolean }>();
  let id: string | undefined;
  let answer = new Answer();
  let messageId: string | undefined;
  let totalCost = request.conversation?.totals?.cost;
  let repliesTokens = 0;
  let replied = false;
  let end: ((now: number) => Ending) | undefined;

  function readTool({ sessionUpdate, toolCallId: id, name, title, kind, status }: ToolUpdate): AgentEvent[] {
    const out: AgentEvent[] = [];
    if (sessionUpdate === "tool_call" && !calls.open.get(id)) {
      answer = new Answer();
      calls.start(id, { changes: CHANGING.includes(kind ?? ""), refused: false });
      out.push(toolStarted(id, name ?? toolName(kind, title), title));
    }
    const call = status === "completed" || status === "failed" ? calls.finish(id) : undefined;
    if (!call) return out;
    calls.note(call.changes && !call.refused);
    out.push({ type: "tool-finished", id, ok: status === "completed" });
    if (replied) out.push({ type: "model-turn" });
    replied = false;
    return out;
  }

  function readUpdate(update: z.infer<typeof updateSchema>): AgentEvent[] {
    if (update.sessionUpdate === "agent_message_chunk") {
      if (update._meta?.reset || update.messageId !== messageId) answer = new Answer();
      messageId = update.messageId;
      answer.add(update.content.text);
      return [{ type: "text", text: update.content.text }];
    }
    if (update.sessionUpdate !== "usage_update") return readTool(update);
    if (quirks.countsReplies) {
      repliesTokens += update.used;
      replied = true;
    }
    if (!update.cost) return [];
    const cost = spentSince(totalCost, update.cost.amount);
    totalCost = update.cost.amount;
    return [{ type: "usage", usage: { ...NO_USAGE, cost } }];
  }

  function read(event: z.infer<typeof events>): AgentEvent[] {
    switch (event.acp) {
      case "session":
        id = event.id;
        return [];
      case "update":
        return readUpdate(event.update);
      case "permission": {
        const what = event.title ?? event.kind ?? "a tool call";
        const call = calls.open.get(event.toolCallId);
        if (call) call.refused = !event.granted;
        if (!event.granted) calls.note(call?.changes ?? CHANGING.includes(event.kind ?? ""), what);
        return [notice(`${event.granted ? "Allowed" : "Refused"}: ${what}`)];
      }
      case "done": {
        const { stopReason, usage } = event.response;
        end = () => calls.judge(endingOfStop(stopReason, answer.text, quirks), request);
        if (!usage) return [];
        repliesTokens = 0;
        return [{ type: "usage", usage }];
      }
      case "error":
        end = (now) => endingOfError(event, now);
        return [];
    }
  }

  return jsonReader(request, {
    events,
    read,
    ending: ({ endedAt }) => end?.(endedAt),
    isClosed: () => end !== undefined,
    // Without the final count there is only each reply's sum, and most of that is input.
    spent: (counted): Usage => ({ ...counted, input: counted.input + repliesTokens }),
    conversation: () => (totalCost === undefined ? { id } : { id, totals: { ...NO_USAGE, cost: totalCost } }),
    lost: /^Loading the session failed/,
  });
}
