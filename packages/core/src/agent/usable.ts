import { DoggedError } from "@dogged/errors";
import { listed } from "@dogged/text";
import type { AgentChoice, AgentDriver, Environment } from "../contracts/driver.js";
import type { Host } from "../contracts/host.js";
import type { AgentNeeds, Profile } from "../contracts/profile.js";

function lacking(agent: AgentChoice, driver: AgentDriver, needs: AgentNeeds): [string, string] | undefined {
  const can = driver.capabilities;
  const unheld = agent.toolLimits?.required.filter((tool) => !driver.canDeny?.(tool)) ?? [];
  if (unheld.length > 0)
    return [`be kept from ${listed(unheld)}, which its role denies`, "Take that limit out of the role's file"];
  if (agent.model !== undefined && !can.model) return ["be given a model", "Leave out the model"];
  const otherBudget = "Use --max-calls or --max-time instead";
  if (needs.limits?.maxCost && can.cost === "none") return ["report its cost", otherBudget];
  if (needs.limits?.maxTokens && can.tokens === "none") return ["report its tokens", otherBudget];
  if (needs.access === "read-only" && !can.readOnly) return ["be made read-only", "Let it write"];
  if (needs.access === "none" && !can.noTools) return ["run without tools", "Leave its tools on"];
  if (needs.maxTurns && !can.modelTurns) return ["be held to a number of turns", "Use a timeout instead"];
  return undefined;
}

/** By environment, which all the hosts of one runtime share: a workflow asks for each of its nodes. */
const versions = new WeakMap<Environment, Map<string, Promise<string | undefined>>>();

/** Throws for a version with which nothing works, and warns once of lesser faults. */
async function assertVersion(agent: AgentChoice, isFallback: boolean, host: Host): Promise<void> {
  const known = host.registry.driver(agent.driver).versions;
  if (!known?.faults) return;
  const asked = versions.get(host.env) ?? new Map<string, Promise<string | undefined>>();
  const key = JSON.stringify([agent.driver, agent.command]);
  const earlier = asked.get(key);
  const finding = earlier ?? known.find(agent, host.env, host.project.root);
  versions.set(host.env, asked.set(key, finding));
  const version = await finding;
  for (const { message, hint, fatal } of version === undefined ? [] : known.faults(version)) {
    if (fatal && !isFallback) {
      // The user may update it while this process lives.
      asked.delete(key);
      throw new DoggedError("unsupported-by-agent", message, { hint });
    }
    if (!earlier) host.warn(`${message} To update it: ${hint}`);
  }
}

/** Throws unless the profile's agent is installed and works, and it and its fallbacks can do what the work depends on. */
export async function assertUsable(profile: Profile, needs: AgentNeeds, host: Host): Promise<void> {
  for (const agent of [profile.agent, ...profile.fallbacks]) {
    const [what, instead] = lacking(agent, host.registry.driver(agent.driver), needs) ?? [];
    if (what) {
      throw new DoggedError("unsupported-by-agent", `The agent "${agent.name}" cannot ${what}.`, {
        hint: `${instead}, or choose another agent.`,
      });
    }
  }
  const { agent } = profile;
  const problem = await host.registry.driver(agent.driver).unavailable(agent, host.env, host.project.root);
  if (problem) throw new DoggedError("missing-agent", problem.message, { hint: problem.hint });
  if (needs.anyVersion) return;
  for (const choice of [agent, ...profile.fallbacks]) await assertVersion(choice, choice !== agent, host);
}
