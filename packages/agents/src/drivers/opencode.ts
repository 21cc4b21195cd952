import type { AgentDriver, AgentLaunch, AgentRequest, DriverContext, Environment } from "@dogged/core";
import { z } from "zod";
import { needsProgram } from "../launch/programs.js";
import { option, systemPromptFile, usableServers, userPassed, withoutOption } from "../launch/request.js";
import { parseSettings } from "../launch/settings.js";
import { versionsOf } from "../launch/version.js";
import { FULLY_CAPABLE } from "./capabilities.js";
import { opencodeReader } from "./opencode-reader.js";

const section = z.record(z.string(), z.unknown());
const configSchema = z.looseObject({
  instructions: z.array(z.string()).default([]),
  mcp: section.default({}),
  agent: section.default({}),
  experimental: section.default({}),
  permission: z.union([section, z.string().transform((action) => ({ "*": action }))]).default({}),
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

async function configFor(request: AgentRequest, context: DriverContext): Promise<object> {
  const { access, extraDirectories = [] } = request;
  const config = configSchema.parse(inlineConfig(context.env));
  // Nobody is there to grant what it asks for, such as reading `.env`, and the refusal would end the turn.
  config.experimental = { continue_loop_on_deny: true, ...config.experimental };
  const instructions = await systemPromptFile(request, context);
  if (instructions) config.instructions.push(instructions);
  for (const [name, { command, args }] of usableServers(request)) {
    config.mcp[name] = { type: "local", command: [command, ...args], enabled: true };
  }
  if (access !== "write") config.agent[`dogged-${access}`] = { mode: "primary", permission: RESTRICTED[access] };
  if (extraDirectories.length > 0) {
    // Keys are patterns. Under a key of its own the rule joins the user's `external_directory`, instead of replacing it.
    config.permission = {
      ...config.permission,
      "external_directory*": Object.fromEntries(extraDirectories.map((path) => [`${path}/*`, "allow"])),
    };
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
  launch,
  reader: opencodeReader,
};
