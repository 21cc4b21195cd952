import { join } from "node:path";
import type { AgentDriver, AgentLaunch, AgentRequest, DriverContext } from "@dogged/core";
import { bridged } from "../acp-bridge.js";
import { needsProgram } from "../launch/programs.js";
import {
  driverFile,
  option,
  promptWithInstructions,
  usableServers,
  userPassed,
  withoutOption,
} from "../launch/request.js";
import { versionsOf } from "../launch/version.js";
import { geminiNeeds } from "../needs/gemini.js";
import { FULLY_CAPABLE } from "./capabilities.js";
import { geminiReader } from "./gemini-reader.js";
import { geminiEpilogue, repliesPath } from "./gemini-replies.js";
import { readGeminiSetUp, userDirectory } from "./gemini-set-up.js";

const RECORD = "--record-responses";
const YOLO = ["--yolo", "-y"];
const CHANGING = ["write_file", "replace", "run_shell_command", "enter_plan_mode", "exit_plan_mode"];

function policy(request: AgentRequest): string {
  const denied = JSON.stringify(request.access === "none" ? "*" : CHANGING);
  return [
    `toolName = ${denied}\ndecision = "deny"\npriority = 999`,
    ...usableServers(request).map(
      ([name]) => `mcpName = ${JSON.stringify(name)}\ntoolName = "*"\ndecision = "allow"\npriority = 998`,
    ),
  ]
    .map((rule) => `[[rule]]\n${rule}\n`)
    .join("\n");
}

async function accessFlags(request: AgentRequest, context: DriverContext): Promise<string[]> {
  const { args = [] } = request.agent;
  if (request.access === "write") {
    // `yolo` approves tool calls. It leaves the sandbox, and the user's own rules, as they are.
    return userPassed(request, "--approval-mode", ...YOLO) ? args : [...args, "--approval-mode", "yolo"];
  }
  return [
    ...withoutOption(args, "--approval-mode").filter((argument) => !YOLO.includes(argument)),
    ...["--approval-mode", "default", "--policy", await driverFile(context, "policy.toml", policy(request))],
    // Any `--policy` replaces the user's folder of policies.
    ...["--policy", join(userDirectory(context), "policies")],
  ];
}

/** Its own sandbox cannot start inside another. The variable goes before its settings. */
async function launch(request: AgentRequest, context: DriverContext): Promise<AgentLaunch> {
  if (!context.confined) return await launchAsSetUp(request, context);
  const args = request.agent.args?.filter((argument) => !/^(-s|--sandbox)(=|$)/.test(argument));
  const start = await launchAsSetUp({ ...request, agent: { ...request.agent, args } }, context);
  return { ...start, env: { ...start.env, GEMINI_SANDBOX: "false" } };
}

async function launchAsSetUp(request: AgentRequest, context: DriverContext): Promise<AgentLaunch> {
  const { agent, conversation, extraDirectories = [] } = request;
  const program = agent.command ?? "gemini";
  const { acpWorks, mayRecord } = await readGeminiSetUp(request, context);
  const args = [
    ...option("--model", agent.model),
    ...extraDirectories.flatMap((path) => ["--include-directories", path]),
    ...(await accessFlags(request, context)),
    ...(mayRecord && !userPassed(request, RECORD) ? [RECORD, repliesPath(context)] : []),
    // Without a terminal it does not start in a folder that the user has not yet trusted.
    "--skip-trust",
  ];
  // Only over ACP does it take extra MCP servers, and remember a turn that was interrupted.
  // The flags grant all that is due. What it still asks for, the user's rules have kept back.
  if (acpWorks) return bridged(request, { program, args: [...args, "--acp"], grant: "none" });
  return {
    program,
    args: [...args, "--output-format", "stream-json", ...option("--resume", conversation?.id)],
    env: { PWD: request.cwd },
    stdin: promptWithInstructions(request),
  };
}

export const geminiDriver: AgentDriver = {
  name: "gemini",
  capabilities: { ...FULLY_CAPABLE, tokens: "final", cost: "none" },
  unavailable: needsProgram("gemini", "@google/gemini-cli"),
  versions: versionsOf("gemini", "@google/gemini-cli"),
  sandboxNeeds: geminiNeeds,
  launch,
  reader: geminiReader,
  epilogue: geminiEpilogue,
};
