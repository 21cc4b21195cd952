import { at, listAt, textAt } from "./json.js";
import { type Frame, type ModelMessage, SCRIPTED_USAGE, type WireFormat } from "./types.js";

const { cacheRead, output } = SCRIPTED_USAGE;
const input = SCRIPTED_USAGE.input + cacheRead;

const error: WireFormat["error"] = ({ code, message }) => ({ error: { message, type: code, code } });

function instructionsIn(items: readonly unknown[]): string[] {
  return items
    .filter((item) => /^(system|developer)$/.test(textAt(item, "role")))
    .map((item) => textAt(item, "content"));
}

function messagesIn(items: readonly unknown[]): ModelMessage[] {
  return items.flatMap((item): ModelMessage[] => {
    if (textAt(item, "type").endsWith("_call_output")) return [{ role: "tool", text: textAt(item, "output") }];
    const role = at(item, "role");
    return role === "user" || role === "assistant" || role === "tool" ? [{ role, text: textAt(item, "content") }] : [];
  });
}

export const openaiChat: WireFormat = {
  name: "openai-chat",
  route: /\/chat\/completions$/,
  error,
  parse: (body) => ({
    model: textAt(body, "model"),
    system: instructionsIn(listAt(body, "messages")).join("\n"),
    messages: messagesIn(listAt(body, "messages")),
    tools: listAt(body, "tools").map((tool) => textAt(tool, "function", "name")),
  }),
  stream: ({ text = "", tool, stop }, model, id) => {
    const head = { id: `chatcmpl-${id}`, object: "chat.completion.chunk", created: 0, model };
    const delta = (change: object, reason: string | null = null): Frame => ({
      ...head,
      choices: [{ index: 0, delta: change, finish_reason: reason }],
    });
    const content = [delta({ role: "assistant", content: text })];
    if (tool) {
      const call = { name: tool.name, arguments: JSON.stringify(tool.args) };
      content.push(delta({ tool_calls: [{ index: 0, id: `call_${id}`, type: "function", function: call }] }));
    }
    const usage = {
      prompt_tokens: input,
      prompt_tokens_details: { cached_tokens: cacheRead },
      completion_tokens: output,
      total_tokens: input + output,
    };
    return {
      content,
      end: [delta({}, stop ?? (tool ? "tool_calls" : "stop")), { ...head, choices: [], usage }, "[DONE]"],
    };
  },
};

function toolNames(tool: unknown): string[] {
  const name = textAt(tool, "name") || textAt(tool, "type");
  if (at(tool, "type") !== "namespace") return [name];
  return listAt(tool, "tools").map((member) => `${name}/${textAt(member, "name")}`);
}

export const openaiResponses: WireFormat = {
  name: "openai-responses",
  route: /\/responses$/,
  error,
  parse: (body) => {
    const given = at(body, "input");
    const items = typeof given === "string" ? [{ role: "user", content: given }] : listAt(given);
    const holders = [body, ...items.filter((item) => at(item, "type") === "additional_tools")];
    return {
      model: textAt(body, "model"),
      system: [textAt(body, "instructions"), ...instructionsIn(items)].filter(Boolean).join("\n"),
      messages: messagesIn(items),
      tools: holders.flatMap((holder) => listAt(holder, "tools")).flatMap(toolNames),
    };
  },
  stream: ({ text = "", tool, stop }, model, id) => {
    const response = { id: `resp_${id}`, object: "response", created_at: 0, model };
    const content: Frame[] = [{ type: "response.created", response }];
    const items: object[] = [];
    const add = (item: { id: string }, empty: object, type: string, delta: string): void => {
      const place = { output_index: items.push(item) - 1 };
      content.push(
        { type: "response.output_item.added", ...place, item: { ...item, ...empty } },
        { type, ...place, item_id: item.id, content_index: 0, delta },
        { type: "response.output_item.done", ...place, item },
      );
    };
    if (text !== "" || !tool) {
      const parts = [{ type: "output_text", text, annotations: [] }];
      const message = { type: "message", id: `msg_${id}`, role: "assistant", content: parts };
      add(message, { content: [] }, "response.output_text.delta", text);
    }
    if (tool) {
      const [name, namespace] = tool.name.split("/").reverse();
      const args = JSON.stringify(tool.args);
      const call = { type: "function_call", id: `fc_${id}`, call_id: `call_${id}`, name, namespace, arguments: args };
      add(call, { arguments: "" }, "response.function_call_arguments.delta", args);
    }
    const usage = {
      input_tokens: input,
      input_tokens_details: { cached_tokens: cacheRead },
      output_tokens: output,
      output_tokens_details: { reasoning_tokens: 0 },
      total_tokens: input + output,
    };
    const ending = stop
      ? { status: "incomplete", incomplete_details: { reason: "max_output_tokens" } }
      : { status: "completed" };
    const end = [{ type: `response.${ending.status}`, response: { ...response, ...ending, output: items, usage } }];
    return { content, end };
  },
};
