import { at, listAt, textAt } from "./json.js";
import { type ModelMessage, SCRIPTED_USAGE, type WireFormat } from "./types.js";

const ROUTE = /\/models\/([^/:]+):streamGenerateContent$/;

const STATUS_NAMES: Readonly<Record<number, string>> = {
  400: "INVALID_ARGUMENT",
  401: "UNAUTHENTICATED",
  403: "PERMISSION_DENIED",
  404: "NOT_FOUND",
  429: "RESOURCE_EXHAUSTED",
  503: "UNAVAILABLE",
};

function messagesIn(content: unknown): ModelMessage[] {
  const text = textAt(content, "parts");
  if (at(content, "role") === "model") return [{ role: "assistant", text }];
  const results = listAt(content, "parts")
    .map((part) => at(part, "functionResponse", "response"))
    .filter((response) => response !== undefined)
    .map((response): ModelMessage => ({ role: "tool", text: textAt(response, "output") || JSON.stringify(response) }));
  return text === "" ? results : [...results, { role: "user", text }];
}

export const gemini: WireFormat = {
  name: "gemini",
  route: ROUTE,
  error: ({ status, message }) => ({ error: { code: status, message, status: STATUS_NAMES[status] ?? "INTERNAL" } }),
  parse: (body, path) => ({
    model: ROUTE.exec(path)?.[1] ?? "",
    system: textAt(body, "systemInstruction", "parts"),
    messages: listAt(body, "contents").flatMap(messagesIn),
    tools: listAt(body, "tools")
      .flatMap((group) => listAt(group, "functionDeclarations"))
      .map((tool) => textAt(tool, "name")),
  }),
  stream: ({ text, tool, stop }) => {
    const { input, cacheRead, output } = SCRIPTED_USAGE;
    const parts = [...(text ? [{ text }] : []), ...(tool ? [{ functionCall: tool }] : [])];
    const last = { content: { role: "model", parts: [{ text: "" }] }, finishReason: stop ? "MAX_TOKENS" : "STOP" };
    const usageMetadata = {
      promptTokenCount: input + cacheRead,
      cachedContentTokenCount: cacheRead,
      candidatesTokenCount: output,
      totalTokenCount: input + cacheRead + output,
    };
    return {
      content: parts.map((part) => ({ candidates: [{ content: { role: "model", parts: [part] } }] })),
      end: [{ candidates: [last], usageMetadata }],
    };
  },
};
