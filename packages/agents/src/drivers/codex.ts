import type { AgentDriver, AgentLaunch, AgentRequest } from "@dogged/core";
import { needsProgram } from "../launch/programs.js";
import { option, promptWithInstructions, usableServers, userPassed, withoutOption } from "../launch/request.js";
import { versionsOf } from "../launch/version.js";
import { FULLY_CAPABLE } from "./capabilities.js";
import { codexReader } from "./codex-reader.js";
import { codexEpilogue } from "./codex-rollouts.js";

const SANDBOX_SWITCHES = ["--dangerously-bypass-approvals-and-sandbox", "--yolo", "--approve-for-me"];
const TOOL_FEATURES = ["shell_tool", "view_image", "multi_agent", "apps", "goals", "image_generation", "sleep_tool"];

/** JSON's strings and lists are TOML's too. */
function settings(request: AgentRequest): string[] {
  const servers = usableServers(request).map(
    ([name, { command, args }]) =>
      `mcp_servers.${name}={command=${JSON.stringify(command)},args=${JSON.stringify(args)},required=true,startup_timeout_sec=60,default_tools_approval_mode="approve"}`,
  );
  const noTools = [...TOOL_FEATURES.map((feature) => `features.${feature}=false`), 'web_search="disabled"'];
  // Otherwise Codex waits for the network without end.
  const always = ["features.unbounded_connection_retries=false", ...servers];
  // `exec` has no command for it, but compacts before a prompt if the conversation is longer than this.
  if (request.compact) return [...always, ...noTools, "model_auto_compact_token_limit=1"];
  return request.access === "none" ? [...always, ...noTools] : always;
}

function accessFlags(request: AgentRequest): string[] {
  const { agent, access, extraDirectories = [] } = request;
  if (access !== "write") {
    const args = withoutOption(agent.args, "--sandbox", "-s").filter(
      (argument) => !SANDBOX_SWITCHES.includes(argument),
    );
    return [...args, "--sandbox", "read-only"];
  }
  return [
    ...(userPassed(request, "--sandbox", "-s", ...SANDBOX_SWITCHES) ? [] : ["--sandbox", "workspace-write"]),
    ...(agent.args ?? []),
    ...extraDirectories.flatMap((path) => ["--add-dir", path]),
  ];
}

async function launch(request: AgentRequest): Promise<AgentLaunch> {
  const { agent, conversation, cwd } = request;
  return {
    program: agent.command ?? "codex",
    args: [
      "exec",
      ...settings(request).flatMap((setting) => ["--config", setting]),
      ...option("--model", agent.model),
      ...accessFlags(request),
      ...["--json", "--skip-git-repo-check", "--cd", cwd],
      ...option("resume", conversation?.id),
      "-",
    ],
    env: { PWD: cwd },
    stdin: request.compact ? "Use no tool, and answer this one message with OK." : promptWithInstructions(request),
  };
}

export const codexDriver: AgentDriver = {
  name: "codex",
  // No setting removes its patch tool or the user's MCP servers.
  capabilities: {
    ...FULLY_CAPABLE,
    compaction: true,
    noTools: false,
    tokens: "final",
    cost: "none",
    modelTurns: false,
  },
  unavailable: needsProgram("codex", "@openai/codex"),
  versions: versionsOf("codex", "@openai/codex"),
  launch,
  reader: codexReader,
  epilogue: codexEpilogue,
};
