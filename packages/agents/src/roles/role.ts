import { createHash } from "node:crypto";
import { toolLimitsSchema } from "@dogged/core";
import { z } from "zod";

export const roleSchema = z.object({
  name: z.string(),
  description: z.string(),
  access: z.enum(["write", "read-only", "none"]),
  /** What it denies beyond its access. */
  toolLimits: toolLimitsSchema.optional(),
  agent: z.string().optional(),
  model: z.string().optional(),
  /** The driver that `model` is written for, in a file of another program. Other agents keep their own model. */
  modelFor: z.string().optional(),
  /** Names or paths, for `freezeSkills`. */
  skills: z.array(z.string()),
  maxTurns: z.number().optional(),
  /** What the agent is told about its job. */
  prompt: z.string(),
  /** The file that defines it, relative to the project; absent for a built-in role. */
  file: z.string().optional(),
  /** For whoever uses it: where it differs from what its file says. */
  warnings: z.array(z.string()).optional(),
  /** SHA-256 of everything that changes how the role behaves, so not of its description or file. */
  hash: z.string(),
});
export type Role = z.infer<typeof roleSchema>;
export type RoleDefinition = Omit<Role, "hash">;

export function withHash(role: RoleDefinition): Role {
  const behaviour: unknown[] = [
    role.name,
    role.access,
    role.agent,
    role.model,
    role.skills,
    role.maxTurns,
    role.prompt,
  ];
  if (role.modelFor) behaviour.push(role.modelFor);
  if (role.toolLimits) behaviour.push(role.toolLimits);
  return { ...role, hash: createHash("sha256").update(JSON.stringify(behaviour)).digest("hex") };
}
