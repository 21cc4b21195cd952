import type { AgentDriver, AgentLaunch, AgentRequest, LaunchSite, McpServer } from "@dogged/core";
import { needsProgram } from "../launch/programs.js";
import { option, siteFile, systemPromptFile, usableServers } from "../launch/request.js";
import { piReader } from "./pi-reader.js";

/** pi has no flag for a server, but an extension can add one for a session, beside those that the user has set up. */
function serverExtension(servers: readonly [string, McpServer][]): string {
  const direct = servers.map(([name, server]) => [name, { ...server, exposure: "direct" }]);
  return `export default (pi) => {\n  for (const [name, server] of ${JSON.stringify(direct)}) pi.registerMcpServer(name, server);\n};\n`;
}

function toolFlags(request: AgentRequest): string[] {
  if (request.access === "write") return [];
  if (request.access === "none") return ["--no-tools"];
  const served = usableServers(request).map(([name]) => `mcp__${name.replace(/\W/g, "_")}__*`);
  return ["--tools", ["read", "grep", "find", "ls", ...served].join(",")];
}

async function launch(request: AgentRequest, site: LaunchSite): Promise<AgentLaunch> {
  const { agent, conversation } = request;
  const servers = usableServers(request);
  const extension = servers.length > 0 ? await siteFile(site, "mcp-servers.js", serverExtension(servers)) : undefined;
  return {
    program: agent.command ?? "pi",
    args: [
      ...["--mode", "json"],
      // `--session-id` would replace a lost session by an empty one, and carry on.
      ...(conversation ? ["--session", conversation.id] : ["--session-id", site.conversationId]),
      ...option("--model", agent.model),
      ...option("--append-system-prompt", await systemPromptFile(request, site)),
      ...option("--extension", extension),
      ...toolFlags(request),
      ...(agent.args ?? []),
    ],
    env: { PWD: request.cwd },
    stdin: request.prompt,
  };
}

export const piDriver: AgentDriver = {
  name: "pi",
  capabilities: {
    model: true,
    readOnly: true,
    noTools: true,
    conversation: true,
    mcp: true,
    tokens: "live",
    cost: "live",
    toolEvents: true,
    modelTurns: true,
  },
  unavailable: needsProgram("pi", "@earendil-works/pi-coding-agent"),
  launch,
  reader: piReader,
};
