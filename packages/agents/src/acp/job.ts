import { agentRequestSchema, mcpServerSchema } from "@dogged/core";
import { z } from "zod";

/** What the bridge reads from its stdin: one prompt for one agent. */
export const jobSchema = z.object({
  program: z.string(),
  args: z.array(z.string()),
  cwd: z.string(),
  prompt: z.string(),
  systemPrompt: z.string().optional(),
  model: z.string().optional(),
  /** The session to continue. */
  sessionId: z.string().optional(),
  servers: z.array(mcpServerSchema.extend({ name: z.string() })),
  extraDirectories: z.array(z.string()),
  /** What is granted when the agent asks. */
  grant: agentRequestSchema.shape.access,
});
export type Job = z.infer<typeof jobSchema>;

/** What the bridge was doing when it failed. */
export type Stage = "initialize" | "open" | "continue" | "model" | "prompt";
