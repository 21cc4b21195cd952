import { homedir } from "node:os";
import { ALL_SERVERS, freezeSkills, loadRoles, type Role, roleNamed, systemPromptFor } from "@dogged/agents";
import {
  type AgentChoice,
  type Environment,
  listed,
  type Profile,
  type ProfileRequest,
  type Registry,
  suggest,
} from "@dogged/core";
import { DoggedError } from "@dogged/errors";
import type { Config } from "./config/schema.js";

export interface ProfileSources {
  readonly config: Config;
  readonly registry: Registry;
  readonly root: string;
  readonly env: Environment;
}

/** These drivers are no agent until they are given a command. */
const NEED_A_COMMAND = ["command", "acp"];
/** These work only while their host is open, so they are used only when named. */
const NEED_A_HOST = ["opencode-session"];

function agentNames({ config, registry }: ProfileSources): string[] {
  const drivers = registry.drivers
    .map(({ name }) => name)
    .filter((name) => ![...NEED_A_COMMAND, ...NEED_A_HOST].includes(name));
  return [...new Set([...drivers, ...Object.keys(config.agents ?? {})])];
}

export function namedAgent(name: string, sources: ProfileSources): AgentChoice {
  const { config, registry } = sources;
  const names = agentNames(sources);
  if (!names.includes(name) && !NEED_A_HOST.includes(name)) {
    const close = suggest(name, names);
    throw new DoggedError("unknown-agent", `There is no agent "${name}".${close ? ` Did you mean "${close}"?` : ""}`, {
      hint: `Choose one of ${names.join(", ")}, or pass --agent-cmd CMD.`,
    });
  }
  const entry = config.agents?.[name];
  const driver = entry?.driver ?? (registry.drivers.some((known) => known.name === name) ? name : "command");
  return { ...entry, name, driver: registry.driver(driver).name };
}

/** The agents that could be started here. Nothing is run to find out. */
export async function installedAgents(sources: ProfileSources): Promise<string[]> {
  const installed: string[] = [];
  for (const name of agentNames(sources)) {
    const agent = namedAgent(name, sources);
    if (!(await sources.registry.driver(agent.driver).unavailable(agent, sources.env, sources.root)))
      installed.push(name);
  }
  return installed;
}

async function onlyAgent(sources: ProfileSources): Promise<string> {
  const [only, ...others] = await installedAgents(sources);
  if (only !== undefined && others.length === 0) return only;
  const names = only === undefined ? agentNames(sources) : [only, ...others];
  const message =
    only === undefined
      ? `No coding agent is installed. Dogged looked for ${names.join(", ")}.`
      : `Several agents are installed: ${names.join(", ")}.`;
  const hint = `Pass --agent ${names[0]} or --agent-cmd CMD, or set \`agent\` in .dogged/config.yaml.`;
  throw new DoggedError("missing-agent", message, { hint: only === undefined ? `Install one. ${hint}` : hint });
}

/** The limits that this agent does not keep, and that a run may go on without. */
function unheldLimits(role: Role | undefined, { name, driver }: AgentChoice, { registry }: ProfileSources): string[] {
  const { denied = [], required = [], mcpTools } = role?.toolLimits ?? {};
  const unheld = [...denied, ...(mcpTools ? [ALL_SERVERS] : [])]
    .filter((tool) => !required.includes(tool) && !registry.driver(driver).canDeny?.(tool))
    .map((tool) => (tool === ALL_SERVERS ? "MCP servers" : tool));
  const hint = "Set them in the agent's own settings.";
  return unheld.length > 0 ? [`${role?.file}: its limits on ${listed(unheld)} do not hold with ${name}. ${hint}`] : [];
}

/** Looks a request up: what it leaves open comes from its role, then from the config. */
export async function resolveProfile(request: ProfileRequest, sources: ProfileSources): Promise<Profile> {
  const { config, root, env } = sources;
  if (request.agent && request.agentCmd) {
    throw new DoggedError("invalid-input", "Both an agent and an agent command were given.", {
      hint: "Pass either --agent or --agent-cmd.",
    });
  }
  const role = request.role === undefined ? undefined : roleNamed(await loadRoles(root), request.role);
  const chosen: AgentChoice = request.agentCmd
    ? { name: "command", driver: "command", command: request.agentCmd }
    : namedAgent(request.agent ?? role?.agent ?? config.agent ?? (await onlyAgent(sources)), sources);
  // A model is meant for the agent that it was written beside.
  const suits = (agent: string | undefined): boolean => (agent ?? chosen.name) === chosen.name && !request.agentCmd;
  const isOthers = role?.modelFor !== undefined && !chosen.driver.startsWith(role.modelFor);
  const roleModel = suits(role?.agent) && !isOthers ? role?.model : undefined;
  const model = request.model ?? roleModel ?? (suits(config.agent) ? config.model : undefined) ?? chosen.model;
  const toolLimits = role?.toolLimits ?? request.toolLimits;
  const limited = toolLimits && { toolLimits };
  const agent = { ...chosen, model, ...limited };
  const fallbacks = (request.agentCmd ? [] : (config.fallbacks ?? []))
    .map((fallback) => {
      const other = fallback.agent === undefined ? agent : namedAgent(fallback.agent, sources);
      return { ...other, model: fallback.model ?? other.model, ...limited };
    })
    .filter((other) => other.name !== agent.name || other.model !== agent.model);
  const wanted = [...(role?.skills ?? []), ...(request.skills ?? [])];
  const { skills, missing } = await freezeSkills(wanted, { projectRoot: root, home: env.HOME || homedir() });
  return {
    agent,
    fallbacks,
    systemPrompt: systemPromptFor({ role, skills, language: config.language, extra: request.systemPrompt }),
    access: role?.access,
    maxTurns: role?.maxTurns,
    role: role?.name,
    skills: skills.map(({ name, path, hash }) => ({ name, path, hash })),
    warnings: [
      ...(role?.warnings ?? []),
      ...new Set([agent, ...fallbacks].flatMap((choice) => unheldLimits(role, choice, sources))),
      ...(isOthers && !request.model ? [`${role.file}: its model is for ${role.modelFor}, so it is not used.`] : []),
      ...missing.map(({ name, searched }) => `The skill "${name}" was not found at ${searched.join(", ")}.`),
      ...((await sources.registry.driver(agent.driver).cautions?.(agent, env, root, request.confined)) ?? []),
    ],
  };
}
