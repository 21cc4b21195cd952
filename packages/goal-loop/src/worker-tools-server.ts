import { fileURLToPath } from "node:url";
import type { McpServer } from "@dogged/core";

/** How an agent starts the MCP server that holds the tools of one attempt. */
export function workerToolsServer(directory: string, agent: "worker" | "delegate" = "worker"): McpServer {
  const main = fileURLToPath(new URL("../dist/worker-tools-main.js", import.meta.url));
  return { command: process.execPath, args: agent === "worker" ? [main, directory] : [main, directory, agent] };
}
