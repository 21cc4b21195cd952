import type { Command } from "commander";
import { examples } from "../action.js";

export function registerMcp(program: Command): void {
  program.commandsGroup("Set up:");
  const mcp = program
    .command("mcp")
    .description("serve Dogged's tools to Claude Code, Codex or another MCP client, on stdio")
    .option("--chat <name>", "own runs under this name, for a client that does not say which chat is calling")
    .option("--wait <duration>", "how long a wait lasts if the call does not say (default: 5m)")
    .action(async () => {
      const { serveStdio } = await import("@dogged/mcp/source");
      const { C: cwd, chat, wait } = mcp.optsWithGlobals<{ C?: string; chat?: string; wait?: string }>();
      process.exitCode = await serveStdio({ cwd, chat, wait });
    });
  examples(mcp, "dogged init --host claude --write", "dogged mcp --chat editor --wait 50s");
}
