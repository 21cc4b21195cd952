import { agentRequestSchema, mcpServerSchema } from "@dogged/core";
import { z } from "zod";

/** What the bridge reads from its stdin: one prompt for one agent. */
export const jobSchema = agentRequestSchema
  .pick({ cwd: true, prompt: true, systemPrompt: true, conversation: true, extraDirectories: true })
  .extend({
    program: z.string(),
    args: z.array(z.string()).readonly(),
    model: z.string().optional(),
    servers: z.array(mcpServerSchema.extend({ name: z.string() })),
    /** What is granted when the agent asks. */
    grant: agentRequestSchema.shape.access,
  });
export type Job = z.infer<typeof jobSchema>;

/** What the bridge was doing when it failed. */
export type Stage = "initialize" | "open" | "continue" | "model" | "prompt";
