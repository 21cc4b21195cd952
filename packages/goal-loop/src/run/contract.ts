import { join } from "node:path";
import { limitsSchema, pathWithin, profileRequestSchema, profileSchema, protectionSchema } from "@dogged/core";
import { z } from "zod";
import type { GoalState } from "../machine/state.js";

const LONGEST_OBJECTIVE = 32_000;

const checksSchema = z.array(z.string().trim().min(1, "A check must not be empty").max(8000)).max(50);

/** What a user asks for. What is absent comes from the project's config. */
export const goalRequestSchema = z.strictObject({
  objective: z
    .string()
    .trim()
    .min(1, "The objective must not be empty")
    .max(LONGEST_OBJECTIVE, "The objective is over 32,000 characters; put the detail in a file and name that"),
  name: z.string().trim().min(1).max(100).optional(),
  /** Shell commands. Given any, those of the config do not apply. */
  checks: checksSchema.optional(),
  /** Relative to the project's root. */
  checkDir: z.string().min(1).optional(),
  protect: z.array(z.string()).optional(),
  allowEdit: z.array(z.string()).optional(),
  readOnly: z.boolean().optional(),
  worktree: z.boolean().optional(),
  judge: z.boolean().optional(),
  fresh: z.boolean().optional(),
  compactEvery: z.number().int().positive().optional(),
  ...profileRequestSchema.shape,
});
export type GoalRequest = z.input<typeof goalRequestSchema>;

/** What `resume` can change, besides the limits. */
export const goalAmendmentsSchema = z.strictObject({
  checks: checksSchema.min(1).optional(),
  allowEdit: z.array(z.string()).optional(),
  ...profileRequestSchema.pick({ agent: true, agentCmd: true, model: true }).shape,
});

/** Fixed in the journal when the goal starts. */
export const contractSchema = z.object({
  id: z.string(),
  name: z.string().optional(),
  objective: z.string(),
  checks: z.array(z.string()),
  /** Absolute, as are all these paths. */
  checkDirectory: z.string(),
  cwd: z.string(),
  progressFile: z.string(),
  readOnly: z.boolean(),
  /** Present if the goal works in a worktree of its own, to which the paths above then move. */
  worktree: z.object({ setup: z.string().optional(), copy: z.array(z.string()).optional() }).optional(),
  judge: z.boolean(),
  fresh: z.boolean(),
  compactEvery: z.number().optional(),
  profile: profileSchema,
  protection: protectionSchema,
  limits: limitsSchema,
  /** The terms that came from the config and not from the request. */
  defaultsApplied: z.array(z.string()),
});
export type Contract = z.infer<typeof contractSchema>;

/** The contract with the user's amendments, and with its paths in the goal's worktree while there is one. */
export function contractInForce(contract: Contract, { amended, limits, worktree }: GoalState): Contract {
  const { checks = contract.checks, protection = contract.protection, profile = contract.profile } = amended;
  const terms = { ...contract, checks, protection, profile, limits };
  if (!worktree || worktree.removed) return terms;
  const moved = (path: string): string => {
    const inner = pathWithin(contract.cwd, path);
    return inner === undefined ? path : join(worktree.directory, inner);
  };
  return {
    ...terms,
    cwd: worktree.directory,
    checkDirectory: moved(contract.checkDirectory),
    progressFile: contract.defaultsApplied.includes("progressFile")
      ? moved(contract.progressFile)
      : contract.progressFile,
  };
}
