// Serves a worker's tools over MCP on stdio. The argument is the directory of the attempt that they belong to.
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { workerTools } from "./tools/worker-tools.js";

const [desk = ""] = process.argv.slice(2);
const server = new McpServer({ name: "dogged", version: "1" });
for (const { name, description, input, call } of workerTools(desk)) {
  server.registerTool(name, { description, inputSchema: input }, (args: unknown) => {
    const { ok, text } = call(desk, args);
    return { content: [{ type: "text" as const, text }], isError: !ok };
  });
}
await server.connect(new StdioServerTransport());
