// Serves a worker's tools over MCP on stdio. The argument is the directory of the attempt that they belong to.
// A delegate, named by a second argument, has no say in the goal.
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { delegationTools } from "./delegation/tools.js";
import { workerTools } from "./tools/worker-tools.js";

const [desk = "", agent = "worker"] = process.argv.slice(2);
const server = new McpServer({ name: "dogged", version: "1" });
const tools = [...(agent === "worker" ? workerTools(desk) : []), ...delegationTools(desk)];
for (const { name, description, input, call } of tools) {
  server.registerTool(name, { description, inputSchema: input }, async (args: unknown) => {
    const { ok, text } = await call(desk, args);
    return { content: [{ type: "text" as const, text }], isError: !ok };
  });
}
void server.connect(new StdioServerTransport());
