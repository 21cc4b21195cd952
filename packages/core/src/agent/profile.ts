import { DoggedError } from "@dogged/errors";
import { z } from "zod";
import type { Host } from "../plugin/host.js";
import type { Limits } from "../run/limits.js";
import { type AgentCapabilities, type AgentChoice, agentChoiceSchema, agentRequestSchema } from "./driver.js";

/** Who should do a piece of work, in the user's words. What is absent comes from the role, then from the config. */
export const profileRequestSchema = z.object({
  agent: z.string().min(1).optional(),
  /** A shell command that acts as the agent. */
  agentCmd: z.string().trim().min(1).optional(),
  model: z.string().min(1).optional(),
  role: z.string().min(1).optional(),
  skills: z.array(z.string().min(1)).optional(),
  systemPrompt: z.string().optional(),
});
export type ProfileRequest = z.infer<typeof profileRequestSchema>;

/** A request with everything looked up, fit to be fixed in a journal. It changes when its role or a skill does. */
export const profileSchema = z.object({
  agent: agentChoiceSchema,
  /** Tried in order when the provider fails. */
  fallbacks: z.array(agentChoiceSchema),
  systemPrompt: z.string().optional(),
  /** What the role allows. */
  access: agentRequestSchema.shape.access.optional(),
  maxTurns: z.number().optional(),
  role: z.string().optional(),
  skills: z.array(z.object({ name: z.string(), path: z.string(), hash: z.string() })),
  /** For the user, such as a skill that was not found. */
  warnings: z.array(z.string()),
});
export type Profile = z.infer<typeof profileSchema>;

/** What a piece of work depends on. */
export interface AgentNeeds {
  readonly limits?: Limits;
  readonly access?: "write" | "read-only" | "none";
  readonly maxTurns?: boolean;
}

function lacking(agent: AgentChoice, can: AgentCapabilities, needs: AgentNeeds): [string, string] | undefined {
  if (agent.model !== undefined && !can.model) return ["be given a model", "Leave out the model"];
  if (needs.limits?.maxCost && can.cost === "none") return ["report its cost", "Use --max-calls or --max-time instead"];
  if (needs.limits?.maxTokens && can.tokens === "none") {
    return ["report its tokens", "Use --max-calls or --max-time instead"];
  }
  if (needs.access === "read-only" && !can.readOnly) return ["be made read-only", "Let it write"];
  if (needs.access === "none" && !can.noTools) return ["run without tools", "Leave its tools on"];
  if (needs.maxTurns && !can.modelTurns) return ["be held to a number of turns", "Use a timeout instead"];
  return undefined;
}

/** Throws unless the profile's agent is installed, and it and its fallbacks can do what the work depends on. */
export async function assertUsable(profile: Profile, needs: AgentNeeds, host: Host): Promise<void> {
  for (const agent of [profile.agent, ...profile.fallbacks]) {
    const [what, instead] = lacking(agent, host.registry.driver(agent.driver).capabilities, needs) ?? [];
    if (what) {
      throw new DoggedError("unsupported-by-agent", `The agent "${agent.name}" cannot ${what}.`, {
        hint: `${instead}, or choose another agent.`,
      });
    }
  }
  const { agent } = profile;
  const problem = await host.registry.driver(agent.driver).unavailable(agent, host.env, host.project.root);
  if (problem) throw new DoggedError("missing-agent", problem.message, { hint: problem.hint });
}
