import { join } from "node:path";
import type { AgentDriver, AgentLaunch, AgentRequest, DriverContext, McpServer } from "@dogged/core";
import { z } from "zod";
import { needsProgram } from "../launch/programs.js";
import { driverFile, option, systemPromptFile, usableServers } from "../launch/request.js";
import { settingsAt } from "../launch/settings.js";
import { versionsOf } from "../launch/version.js";
import { piDirectory, piNeeds } from "../needs/pi.js";
import { FULLY_CAPABLE } from "./capabilities.js";
import { piReader } from "./pi-reader.js";

const PACKAGE = "@earendil-works/pi-coding-agent";

type Servers = readonly [name: string, server: McpServer][];

const mcpFileSchema = z.object({ mcpServers: z.record(z.string(), z.unknown()) });

/** What a server is called in the names of its tools. */
const toolPrefix = (name: string): string => name.replace(/\W/g, "_");

/** The call's servers, renamed where one of the user's own would hide them. */
async function serversFor(request: AgentRequest, { env }: DriverContext): Promise<Servers> {
  const servers = usableServers(request);
  if (servers.length === 0) return [];
  const files = await Promise.all(
    [piDirectory(env), join(request.cwd, ".pi")].map((at) => settingsAt(join(at, "mcp.json"))),
  );
  const taken = files
    .flatMap((file) => Object.keys(mcpFileSchema.safeParse(file).data?.mcpServers ?? {}))
    .map(toolPrefix);
  const free = (name: string): string => (taken.includes(toolPrefix(name)) ? free(`${name}_call`) : name);
  return servers.map(([name, server]) => [free(name), server]);
}

/** pi has no flag for a server, but an extension can add one for a session, beside those that the user has set up. */
function serverExtension(servers: Servers): string {
  const direct = servers.map(([name, server]) => [name, { ...server, exposure: "direct" }]);
  return `export default (pi) => {\n  for (const [name, server] of ${JSON.stringify(direct)}) pi.registerMcpServer?.(name, server);\n};\n`;
}

/** Only its terminal interface has `/compact`, but an extension's command can do the same. */
const COMPACT_EXTENSION = `export default (pi) => pi.registerCommand("dogged-compact", {
  handler: (customInstructions, context) =>
    new Promise((end) => context.compact({ customInstructions, onComplete: () => end(), onError: () => end() })),
});
`;

function toolFlags(request: AgentRequest, servers: Servers): string[] {
  if (request.access === "write") return [];
  if (request.access === "none") return ["--no-tools"];
  const served = servers.map(([name]) => `mcp__${toolPrefix(name)}__*`);
  return ["--tools", ["read", "grep", "find", "ls", ...served].join(",")];
}

async function launch(request: AgentRequest, context: DriverContext): Promise<AgentLaunch> {
  const { agent, conversation } = request;
  const servers = await serversFor(request, context);
  const extension =
    servers.length > 0 ? await driverFile(context, "mcp-servers.js", serverExtension(servers)) : undefined;
  return {
    program: agent.command ?? "pi",
    args: [
      ...["--mode", "json"],
      // `--session-id` would replace a lost session by an empty one, and carry on.
      ...(conversation ? ["--session", conversation.id] : ["--session-id", context.conversationId]),
      ...option("--model", agent.model),
      ...option("--append-system-prompt", await systemPromptFile(request, context)),
      ...option("--extension", extension),
      ...(request.compact ? ["--extension", await driverFile(context, "compact.js", COMPACT_EXTENSION)] : []),
      ...toolFlags(request, servers),
      ...(agent.args ?? []),
    ],
    env: { PWD: request.cwd },
    stdin: request.compact ? `/dogged-compact ${request.prompt}` : request.prompt,
  };
}

export const piDriver: AgentDriver = {
  name: "pi",
  capabilities: { ...FULLY_CAPABLE, compaction: true },
  unavailable: needsProgram("pi", PACKAGE),
  versions: versionsOf("pi", PACKAGE, [
    { fixedIn: "0.80.4", what: "it does not say when its answer is complete, and every call would fail", fatal: true },
    { fixedIn: "0.99.0", what: "it has no MCP tools, such as those with which a goal's worker reports and delegates" },
  ]),
  sandboxNeeds: piNeeds,
  launch,
  reader: piReader,
};
