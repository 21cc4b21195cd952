// Serves a worker's tools over MCP on stdio. The argument is the directory of the attempt that they belong to.
// A second argument names a delegate.
import { McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { toolsFor } from "./tools/tools-for.js";

const [directory = "", agent] = process.argv.slice(2);
serveStdio(() => {
  const server = new McpServer({ name: "dogged", version: "1" });
  for (const { name, description, input, call } of toolsFor(directory, agent)) {
    server.registerTool(name, { description, inputSchema: input }, async (args: unknown) => {
      const { ok, text } = await call(directory, args);
      return { content: [{ type: "text" as const, text }], isError: !ok };
    });
  }
  return server;
});
