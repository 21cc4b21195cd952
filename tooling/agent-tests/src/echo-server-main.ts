// An MCP server with one tool, `echo`, which answers with this server's first argument and the text.
import { createInterface } from "node:readline";

interface Params {
  protocolVersion?: string;
  arguments?: { text?: string };
}

const inputSchema = { type: "object", properties: { text: { type: "string" } }, required: ["text"] };

const methods: Record<string, (params: Params) => object> = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: "echo", version: "1.0.0" },
  }),
  ping: () => ({}),
  "tools/list": () => ({ tools: [{ name: "echo", description: "Repeats a text", inputSchema }] }),
  "tools/call": (params) => ({ content: [{ type: "text", text: `${process.argv[2]} ${params.arguments?.text}` }] }),
};

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params = {} } = JSON.parse(line);
  const result = methods[method]?.(params);
  const reply = result ? { result } : { error: { code: -32601, message: "Method not found" } };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, ...reply }));
}
