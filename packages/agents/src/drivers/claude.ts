import type { AgentDriver, AgentLaunch, AgentRequest, DriverContext } from "@dogged/core";
import { needsProgram } from "../launch/programs.js";
import { driverFile, option, systemPromptFile, usableServers, userPassed } from "../launch/request.js";
import { ALL_SERVERS, claudeName } from "../launch/tool-names.js";
import { versionsOf } from "../launch/version.js";
import { claudeNeeds, givenSettings } from "../needs/claude.js";
import { FULLY_CAPABLE } from "./capabilities.js";
import { claudeReader } from "./claude-reader.js";
import { usersServers } from "./claude-servers.js";

const PACKAGE = "@anthropic-ai/claude-code";

const ruleFor = (server: string): string => `mcp__${server}`;

/** What the shell could do anyway. The `deny` and `ask` rules of the user's settings go before these. */
async function alsoAllowed(request: AgentRequest, context: DriverContext): Promise<string[]> {
  if (userPassed(request, "--permission-mode", "--allowedTools", "--allowed-tools")) return [];
  const servers = request.agent.toolLimits?.mcpTools?.flatMap((tool) => claudeName(tool) ?? []);
  return ["Read", "WebFetch", "WebSearch", ...(servers ?? (await usersServers(request, context)).map(ruleFor))];
}

/** A denial goes before every rule that allows, the user's too. */
async function limitFlags(request: AgentRequest, context: DriverContext): Promise<string[]> {
  const { denied = [], mcpTools } = request.agent.toolLimits ?? {};
  const given = [...usableServers(request).map(([name]) => ruleFor(name)), ...(mcpTools ?? []).map(claudeName)];
  const isGiven = (server: string): boolean => given.some((tool) => `${tool}__`.startsWith(`${server}__`));
  const servers = mcpTools ? (await usersServers(request, context)).map(ruleFor) : [];
  const rules = [...denied.flatMap((tool) => claudeName(tool) ?? []), ...servers.filter((server) => !isGiven(server))];
  return [
    ...option("--disallowedTools", rules.join(",") || undefined),
    // This also leaves out the servers of plugins and of the account, which no file here lists.
    ...(mcpTools?.length === 0 ? ["--strict-mcp-config"] : []),
  ];
}

/** The last `--permission-mode` wins, so the user's arguments can change a call that writes, but no other. */
async function accessFlags(request: AgentRequest, context: DriverContext): Promise<string[]> {
  const own = request.agent.args ?? [];
  const served = usableServers(request).map(([name]) => ruleFor(name));
  switch (request.access) {
    case "write": {
      const allowed = ["Bash", ...served, ...(await alsoAllowed(request, context))];
      // While no runner is alive to end it, a wake-up call would begin another turn, whose answer would replace this one's.
      const timers = ["--disallowedTools", "ScheduleWakeup,CronCreate"];
      return ["--permission-mode", "acceptEdits", ...timers, "--allowedTools", allowed.join(","), ...own];
    }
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

/** Its own sandbox cannot start inside another. Only the last `--settings` counts, so this has the user's too. */
async function withoutSandbox({ agent, cwd }: AgentRequest, context: DriverContext): Promise<string> {
  const settings = { ...Object(await givenSettings(agent, cwd)), sandbox: { enabled: false } };
  return await driverFile(context, "settings.json", JSON.stringify(settings));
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
      ...(await accessFlags(request, context)),
      ...(request.access === "none" ? [] : await limitFlags(request, context)),
      ...option("--settings", context.confined ? await withoutSandbox(request, context) : undefined),
    ],
    // A background task would keep the program from exiting. Subagents then run within their tool call.
    env: {
      PWD: request.cwd,
      CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: context.env.CLAUDE_CODE_DISABLE_BACKGROUND_TASKS ?? "1",
    },
    stdin: request.compact ? `/compact ${request.prompt}` : request.prompt,
  };
}

export const claudeDriver: AgentDriver = {
  name: "claude",
  capabilities: { ...FULLY_CAPABLE, compaction: true },
  unavailable: needsProgram("claude", PACKAGE),
  versions: versionsOf("claude", PACKAGE),
  canDeny: (tool) => tool === ALL_SERVERS || claudeName(tool) !== undefined,
  sandboxNeeds: claudeNeeds,
  launch,
  reader: claudeReader,
};
