import type { AgentDriver, AgentLaunch, AgentRequest, DriverContext } from "@dogged/core";
import { needsProgram } from "../launch/programs.js";
import { driverFile, option, systemPromptFile, usableServers } from "../launch/request.js";
import { FULLY_CAPABLE } from "./capabilities.js";
import { claudeReader } from "./claude-reader.js";

/** The last `--permission-mode` wins, so the user's arguments can change a call that writes, but no other. */
function accessFlags(request: AgentRequest): string[] {
  const own = request.agent.args ?? [];
  const served = usableServers(request).map(([name]) => `mcp__${name}`);
  switch (request.access) {
    case "write":
      return ["--permission-mode", "acceptEdits", "--allowedTools", ["Bash", ...served].join(","), ...own];
    case "read-only":
      return [
        ...own,
        ...["--permission-mode", "dontAsk", "--tools", "Read,Grep,Glob,WebFetch,WebSearch"],
        ...["--disallowedTools", "Bash,Edit,Write,NotebookEdit"],
        ...served.flatMap((server) => ["--allowedTools", server]),
      ];
    case "none":
      return [...own, "--tools", "", "--disallowedTools", "*", "--strict-mcp-config"];
  }
}

async function serverFile(request: AgentRequest, context: DriverContext): Promise<string | undefined> {
  // Otherwise the model would have to search for the tools before it could call them.
  const servers = usableServers(request).map(([name, server]) => [name, { ...server, alwaysLoad: true }]);
  if (servers.length === 0) return undefined;
  return await driverFile(context, "mcp-servers.json", JSON.stringify({ mcpServers: Object.fromEntries(servers) }));
}

async function launch(request: AgentRequest, context: DriverContext): Promise<AgentLaunch> {
  const { agent, conversation, extraDirectories = [] } = request;
  return {
    program: agent.command ?? "claude",
    args: [
      ...["--print", "--output-format", "stream-json", "--verbose", "--include-partial-messages"],
      ...option("--resume", conversation?.id),
      ...option("--model", agent.model),
      ...option("--append-system-prompt-file", await systemPromptFile(request, context)),
      ...option("--mcp-config", await serverFile(request, context)),
      ...extraDirectories.flatMap((path) => ["--add-dir", path]),
      ...accessFlags(request),
    ],
    env: { PWD: request.cwd },
    stdin: request.compact ? `/compact ${request.prompt}` : request.prompt,
  };
}

export const claudeDriver: AgentDriver = {
  name: "claude",
  capabilities: { ...FULLY_CAPABLE, compaction: true, cost: "final" },
  unavailable: needsProgram("claude", "@anthropic-ai/claude-code"),
  launch,
  reader: claudeReader,
};
