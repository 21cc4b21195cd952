import type { AgentDriver, AgentLaunch, AgentRequest, DriverContext, Environment } from "@dogged/core";
import { z } from "zod";
import { needsProgram } from "../launch/programs.js";
import { option, systemPromptFile, usableServers, userPassed, withoutOption } from "../launch/request.js";
import { parseSettings } from "../launch/settings.js";
import { opencodeName } from "../launch/tool-names.js";
import { versionsOf } from "../launch/version.js";
import { opencodeNeeds } from "../needs/opencode.js";
import { FULLY_CAPABLE } from "./capabilities.js";
import { opencodeReader } from "./opencode-reader.js";

const section = z.record(z.string(), z.unknown());
const permission = z.union([section, z.string().transform((action) => ({ "*": action }))]).default({});
const agentSchema = z.looseObject({ permission });
const configSchema = z.looseObject({
  instructions: z.array(z.string()).default([]),
  mcp: section.default({}),
  agent: section.default({}),
  default_agent: z.string().optional(),
  experimental: section.default({}),
  permission,
});

/** An agent's own rules come last, so these hold whatever the user's config allows. A subagent would not have them. */
const RESTRICTED = {
  "read-only": { edit: "deny", bash: "deny", task: "deny" },
  none: { "*": "deny" },
};

/** The config that OpenCode takes from its environment, and lays over the user's files. */
function inlineConfig(env: Environment): unknown {
  return parseSettings(env.OPENCODE_CONFIG_CONTENT || "{}");
}

/**
 * Keys are patterns, and the last that matches wins. Each ends in stars that the user's own does not have, so that it
 * comes after that one, instead of taking its place.
 */
function rulesFor(request: AgentRequest): Record<string, unknown> {
  const { agent, extraDirectories = [] } = request;
  const { denied = [], mcpTools } = agent.toolLimits ?? {};
  const rules: Record<string, unknown> = {};
  if (mcpTools) rules["*_**"] = "deny";
  for (const tool of mcpTools ?? []) rules[opencodeName(tool).replace(/\*$/, "**")] = "allow";
  for (const tool of denied) rules[`${opencodeName(tool)}**`] = "deny";
  if (agent.toolLimits) for (const [name] of usableServers(request)) rules[`${name}_****`] = "allow";
  if (extraDirectories.length > 0)
    rules["external_directory*"] = Object.fromEntries(extraDirectories.map((path) => [`${path}/*`, "allow"]));
  return rules;
}

/** The agent that a call which writes runs as. */
function usersAgent(args: readonly string[] = [], byDefault: string = "build"): string {
  const parts = args.flatMap((argument) => argument.split(/(?<=^--agent)=/));
  return parts.findLast((_, at) => parts[at - 1] === "--agent") ?? byDefault;
}

async function configFor(request: AgentRequest, context: DriverContext): Promise<object> {
  const { access, agent } = request;
  const config = configSchema.parse(inlineConfig(context.env));
  // Nobody is there to grant what it asks for, such as reading `.env`, and the refusal would end the turn.
  config.experimental = { continue_loop_on_deny: true, ...config.experimental };
  const instructions = await systemPromptFile(request, context);
  if (instructions) config.instructions.push(instructions);
  for (const [name, { command, args }] of usableServers(request)) {
    config.mcp[name] = { type: "local", command: [command, ...args], enabled: true };
  }
  if (access !== "write") config.agent[`dogged-${access}`] = { mode: "primary", permission: RESTRICTED[access] };
  const rules = rulesFor(request);
  config.permission = { ...config.permission, ...rules };
  if (agent.toolLimits && access !== "none") {
    // The rules above reach subagents too, but an agent's own go before them.
    const name = access === "write" ? usersAgent(agent.args, config.default_agent) : `dogged-${access}`;
    const own = agentSchema.parse(config.agent[name] ?? {});
    config.agent[name] = { ...own, permission: { ...own.permission, ...rules } };
  }
  return config;
}

async function launch(request: AgentRequest, context: DriverContext): Promise<AgentLaunch> {
  const { agent, access, conversation, cwd } = request;
  return {
    program: agent.command ?? "opencode",
    args: [
      ...["run", "--format", "json", "--dir", cwd],
      // Its events tell of no retry, and give no cause for an error of its own, such as an unknown model.
      ...(userPassed(request, "--print-logs") ? [] : ["--print-logs"]),
      ...(userPassed(request, "--log-level") ? [] : ["--log-level", "ERROR"]),
      // Without a title, a model request is spent on one.
      ...(conversation ? ["--session", conversation.id] : ["--title", "Dogged"]),
      ...option("--model", agent.model),
      ...(access === "write"
        ? (agent.args ?? [])
        : [...withoutOption(agent.args, "--agent"), "--agent", `dogged-${access}`]),
    ],
    env: { PWD: cwd, OPENCODE_CONFIG_CONTENT: JSON.stringify(await configFor(request, context)) },
    stdin: request.prompt,
  };
}

const missing = needsProgram("opencode", "opencode-ai");

export const opencodeDriver: AgentDriver = {
  name: "opencode",
  // A call is printed only once it has finished.
  capabilities: { ...FULLY_CAPABLE, toolEvents: false },
  unavailable: async (agent, env, cwd) =>
    configSchema.safeParse(inlineConfig(env)).success
      ? await missing(agent, env, cwd)
      : { message: "OPENCODE_CONFIG_CONTENT is not a valid OpenCode config.", hint: "Correct its JSON, or unset it." },
  versions: versionsOf("opencode", "opencode-ai"),
  canDeny: () => true,
  sandboxNeeds: opencodeNeeds,
  launch,
  reader: opencodeReader,
};
