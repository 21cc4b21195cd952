import type { AgentDriver, AgentLaunch, AgentRequest, DriverContext } from "@dogged/core";
import { needsProgram } from "../launch/programs.js";
import { option, promptWithInstructions, usableServers, withoutOption } from "../launch/request.js";
import { versionsOf } from "../launch/version.js";
import { codexNeeds } from "../needs/codex.js";
import { FULLY_CAPABLE } from "./capabilities.js";
import { codexReader } from "./codex-reader.js";
import { codexEpilogue } from "./codex-rollouts.js";
import { chosenSandbox, isReadOnly, SANDBOX_SWITCHES, sandboxCautions } from "./codex-sandbox.js";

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

async function accessFlags(request: AgentRequest, { env, confined }: DriverContext): Promise<string[]> {
  const { agent, access, cwd, extraDirectories = [] } = request;
  const inMode = (mode: string): string[] => [
    ...withoutOption(agent.args, "--sandbox", "-s").filter(
      (argument) => !SANDBOX_SWITCHES.includes(argument) && !argument.startsWith("-s"),
    ),
    // A reviewer that the user has set up could let a command out of the sandbox.
    ...["--config", 'approval_policy="never"', "--sandbox", mode],
  ];
  // Its own sandbox cannot start inside another, which holds it to its access instead.
  if (access !== "write") return inMode(confined ? "danger-full-access" : "read-only");
  const choice = await chosenSandbox(agent, env, cwd);
  if (confined && !isReadOnly(choice)) return inMode("danger-full-access");
  return [
    ...(choice.mode === undefined ? ["--sandbox", "workspace-write"] : []),
    ...(agent.args ?? []),
    ...(isReadOnly(choice) ? [] : extraDirectories.flatMap((path) => ["--add-dir", path])),
  ];
}

async function launch(request: AgentRequest, context: DriverContext): Promise<AgentLaunch> {
  const { agent, conversation, cwd } = request;
  return {
    program: agent.command ?? "codex",
    args: [
      "exec",
      ...settings(request).flatMap((setting) => ["--config", setting]),
      ...option("--model", agent.model),
      ...(await accessFlags(request, context)),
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
  cautions: sandboxCautions,
  sandboxNeeds: codexNeeds,
  launch,
  reader: codexReader,
  epilogue: codexEpilogue,
};
