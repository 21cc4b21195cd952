import { z } from "zod";
import { agentChoiceSchema, agentRequestSchema, toolLimitsSchema } from "./driver.js";
import type { Limits } from "./limits.js";

export const profileRequestSchema = z.object({
  agent: z.string().min(1).optional(),
  /** A shell command that acts as the agent. */
  agentCmd: z.string().trim().min(1).optional(),
  model: z.string().min(1).optional(),
  role: z.string().min(1).optional(),
  skills: z.array(z.string().min(1)).optional(),
  systemPrompt: z.string().optional(),
  /** Those of earlier work that this carries on. They hold where no role gives any. */
  toolLimits: toolLimitsSchema.optional(),
});
/** Who should do a piece of work, in the user's words. What is absent comes from the role, then from the config. */
export type ProfileRequest = z.infer<typeof profileRequestSchema> & {
  /** The core sets it for a run in a sandbox. */
  readonly confined?: boolean;
};

/** For a run kind whose input holds a `Profile`. */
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
/** A request with everything looked up, fit to be fixed in a journal. It changes when its role or a skill does. */
export type Profile = z.infer<typeof profileSchema>;

/** What a piece of work depends on. */
export interface AgentNeeds {
  readonly limits?: Limits;
  readonly access?: "write" | "read-only" | "none";
  readonly maxTurns?: boolean;
  /** The program is not asked for its version. */
  readonly anyVersion?: boolean;
}
