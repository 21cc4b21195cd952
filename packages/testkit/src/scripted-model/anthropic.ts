import { at, listAt, textAt } from "./json.js";
import { type Frame, type ModelMessage, SCRIPTED_USAGE, type WireFormat } from "./types.js";

function messagesIn(message: unknown): ModelMessage[] {
  const text = textAt(message, "content");
  const role = at(message, "role");
  if (role === "assistant") return [{ role, text }];
  const results = listAt(message, "content")
    .filter((block) => at(block, "type") === "tool_result")
    .map((block): ModelMessage => ({ role: "tool", text: textAt(block, "content") }));
  return role === "user" && text !== "" ? [...results, { role, text }] : results;
}

export const anthropic: WireFormat = {
  name: "anthropic",
  route: /\/messages$/,
  error: ({ code, message }) => ({ type: "error", error: { type: code, message } }),
  parse: (body) => ({
    model: textAt(body, "model"),
    system: textAt(body, "system"),
    messages: listAt(body, "messages").flatMap(messagesIn),
    tools: listAt(body, "tools").map((tool) => textAt(tool, "name")),
  }),
  stream: ({ text, tool, stop }, model, id) => {
    const { input, cacheRead, output } = SCRIPTED_USAGE;
    const usage = {
      input_tokens: input,
      cache_read_input_tokens: cacheRead,
      cache_creation_input_tokens: 0,
      output_tokens: 1,
    };
    const message = {
      id: `msg_${id}`,
      type: "message",
      role: "assistant",
      model,
      content: [],
      stop_reason: null,
      usage,
    };
    const blocks: [start: object, delta: object][] = [];
    if (text)
      blocks.push([
        { type: "text", text: "" },
        { type: "text_delta", text },
      ]);
    if (tool) {
      blocks.push([
        { type: "tool_use", id: `toolu_${id}`, name: tool.name, input: {} },
        { type: "input_json_delta", partial_json: JSON.stringify(tool.args) },
      ]);
    }
    const frames = blocks.flatMap(([start, delta], index): Frame[] => [
      { type: "content_block_start", index, content_block: start },
      { type: "content_block_delta", index, delta },
      { type: "content_block_stop", index },
    ]);
    const reason = tool ? "tool_use" : "end_turn";
    return {
      content: [{ type: "message_start", message }, ...frames],
      end: [
        {
          type: "message_delta",
          delta: { stop_reason: stop ? "max_tokens" : reason },
          usage: { output_tokens: output },
        },
        { type: "message_stop" },
      ],
    };
  },
};
