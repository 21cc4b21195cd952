import { homedir } from "node:os";
import { join } from "node:path";
import type { AgentDriver, AgentLaunch, AgentRequest, LaunchSite } from "@dogged/core";
import { systemDisk, unlessMissing } from "@dogged/system";
import { z } from "zod";
import { bridged } from "../acp-bridge.js";
import { needsProgram } from "../launch/programs.js";
import {
  option,
  promptWithInstructions,
  siteFile,
  usableServers,
  userPassed,
  withoutOption,
} from "../launch/request.js";
import { parseSettings } from "../launch/settings.js";
import { geminiReader } from "./gemini-reader.js";

const SYSTEM_DIRECTORY = process.platform === "darwin" ? "/Library/Application Support/GeminiCli" : "/etc/gemini-cli";
const YOLO = ["--yolo", "-y"];
const CHANGING = ["write_file", "replace", "run_shell_command", "enter_plan_mode", "exit_plan_mode"];

const signedIn = z.object({ security: z.object({ auth: z.object({ selectedType: z.string() }) }) });
const sandboxed = z.object({
  tools: z.object({ sandbox: z.union([z.literal(true), z.string(), z.object({ enabled: z.literal(true) })]) }),
});

function userDirectory({ env }: LaunchSite): string {
  return join(env.GEMINI_CLI_HOME || env.HOME || homedir(), ".gemini");
}

/**
 * Only over ACP does Gemini CLI take extra MCP servers, and remember a turn that was interrupted. But its sandbox
 * launcher swallows ACP's first message, and it loads a session over ACP only if its settings name a way to sign in.
 */
async function acpWorks(request: AgentRequest, site: LaunchSite): Promise<boolean> {
  if (userPassed(request, "--sandbox", "-s") || !/^(|0|false)$/i.test(site.env.GEMINI_SANDBOX ?? "")) return false;
  const [system, user, workspace] = await Promise.all(
    [
      site.env.GEMINI_CLI_SYSTEM_SETTINGS_PATH || join(SYSTEM_DIRECTORY, "settings.json"),
      join(userDirectory(site), "settings.json"),
      join(request.cwd, ".gemini", "settings.json"),
    ].map(async (path) => parseSettings(String((await unlessMissing(systemDisk.readFile(path))) ?? "{}"))),
  );
  return (
    [system, user].some((settings) => signedIn.safeParse(settings).success) &&
    ![system, user, workspace].some((settings) => sandboxed.safeParse(settings).success)
  );
}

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

async function accessFlags(request: AgentRequest, site: LaunchSite): Promise<string[]> {
  const { args = [] } = request.agent;
  if (request.access === "write") {
    // `yolo` approves tool calls. It leaves the sandbox, and the user's own rules, as they are.
    return userPassed(request, "--approval-mode", ...YOLO) ? args : [...args, "--approval-mode", "yolo"];
  }
  return [
    ...withoutOption(args, "--approval-mode").filter((argument) => !YOLO.includes(argument)),
    ...["--approval-mode", "default", "--policy", await siteFile(site, "policy.toml", policy(request))],
    // Any `--policy` replaces the user's folder of policies.
    ...["--policy", join(userDirectory(site), "policies")],
  ];
}

async function launch(request: AgentRequest, site: LaunchSite): Promise<AgentLaunch> {
  const { agent, conversation, extraDirectories = [] } = request;
  const program = agent.command ?? "gemini";
  const args = [
    ...option("--model", agent.model),
    ...extraDirectories.flatMap((path) => ["--include-directories", path]),
    ...(await accessFlags(request, site)),
    // Without a terminal it does not start in a folder that the user has not yet trusted.
    "--skip-trust",
  ];
  if (await acpWorks(request, site)) {
    // The flags grant all that is due. What it still asks for, the user's rules have kept back.
    return bridged(request, { program, args: [...args, "--acp"] }, { grant: "none" });
  }
  return {
    program,
    args: [...args, "--output-format", "stream-json", ...option("--resume", conversation?.id)],
    env: { PWD: request.cwd },
    stdin: promptWithInstructions(request),
  };
}

export const geminiDriver: AgentDriver = {
  name: "gemini",
  capabilities: {
    model: true,
    readOnly: true,
    noTools: true,
    conversation: true,
    mcp: true,
    tokens: "final",
    cost: "none",
    toolEvents: true,
    modelTurns: true,
  },
  unavailable: needsProgram("gemini", "@google/gemini-cli"),
  launch,
  reader: geminiReader,
};
