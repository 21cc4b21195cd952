import { fileURLToPath } from "node:url";
import type { McpServer } from "@dogged/core";
import type { ModelReply, ModelScript } from "@dogged/testkit";

/** Gives the first reply, and the next for each tool result in the request. The last one repeats. */
export function steps(...replies: [ModelReply, ...ModelReply[]]): ModelScript {
  return ({ messages }) => {
    const results = messages.filter(({ role }) => role === "tool").length;
    return replies[Math.min(results, replies.length - 1)] ?? replies[0];
  };
}

/** An MCP server whose tool `echo` answers with `prefix`, a space and its argument `text`. */
export function echoServer(prefix: string): McpServer {
  const main = fileURLToPath(new URL("../dist/echo-server-main.js", import.meta.url));
  return { command: process.execPath, args: [main, prefix] };
}
