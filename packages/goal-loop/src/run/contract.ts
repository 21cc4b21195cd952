import { join } from "node:path";
import {
  agentChoiceSchema,
  agentShape,
  limitsSchema,
  pathWithin,
  profileRequestSchema,
  profileSchema,
  protectionSchema,
} from "@dogged/core";
import { checksSchema, findingSchema, verifierOptionsSchema } from "@dogged/verifier/schema";
import { z } from "zod";
import type { GoalState } from "../machine/state.js";

const LONGEST_OBJECTIVE = 32_000;

const globs = z.array(z.string()).optional();
const flag = z.boolean().optional();
const path = z.string().min(1).optional();
const { shape: profile } = profileRequestSchema;

/** What a user asks for. What is absent comes from the project's config. */
export const goalRequestSchema = z.strictObject({
  objective: z
    .string()
    .trim()
    .min(1, "The objective must not be empty")
    .max(LONGEST_OBJECTIVE, "The objective is over 32,000 characters; put the detail in a file and name that")
    .describe("What is to be done, in words"),
  checks: checksSchema
    .optional()
    .describe("A shell command that exits 0 only when the work is done (default: the config's)"),
  protect: globs.describe("Undo the agent's changes here, as for existing tests"),
  allowEdit: globs.describe("Lift the protection here, as for tests that it may change"),
  readOnly: flag.describe("Write only to the goal's artifact folder; needs no check"),
  worktree: flag.describe("Work in a worktree, which `apply` merges, so that other work can go on"),
  ...verifierOptionsSchema.shape,
  strict: flag.describe("Wait for approval if the verdict has concerns"),
  ifFailing: flag.describe("Succeed at once, with no agent, if the checks already pass"),
  judge: flag.describe("Get a second opinion once the checks pass"),
  judgeAgent: agentShape.agent.describe("The agent that judges (default: the worker)"),
  judgeModel: agentShape.model.describe("The model that judges"),
  specs: z.array(z.string().min(1)).max(20).optional().describe("A file of requirements, which the judge grades"),
  name: z.string().trim().min(1).max(100).optional().describe("A short name to show"),
  checkDir: path.describe("Where checks run, relative to the project's root"),
  progressFile: path.describe("Where the agent keeps its notes, relative to the project's root"),
  fresh: flag.describe("Start each turn in a new conversation"),
  compactEvery: z
    .number()
    .int()
    .positive()
    .optional()
    .describe("Replace the conversation by a summary after this many turns"),
  ...agentShape,
  role: profile.role.describe("A role for the agent, such as implementer"),
  skills: profile.skills.describe("A SKILL.md folder to point the agent to"),
  systemPrompt: profile.systemPrompt.describe("Added to the agent's system prompt"),
});
export type GoalRequest = z.input<typeof goalRequestSchema>;

const earlierWorkSchema = z.object({
  /** Snapshots of the files without that work, and with it, as they are now. */
  before: z.string(),
  after: z.string(),
  /** It is judged at once, and an agent is started only if it is rejected. */
  claimed: z.boolean().optional(),
});

/** What a follow-up knows of the work that it carries on. */
const followsSchema = z.object({
  /** The runs that did it, nearest first. */
  lineage: z.array(z.string()),
  /** The snapshots around the part that goals did. It stays in the files, and is judged with the follow-up's own. */
  work: z.object({ before: z.string(), after: z.string() }).optional(),
  /** The worktree that holds it, which the follow-up takes over. */
  worktree: z.object({ directory: z.string(), base: z.string() }).optional(),
  /** What was found about the part that a run of another kind did, which is not judged again. */
  kept: z
    .object({ concerns: z.array(findingSchema), fixedTests: z.array(z.string()), newTests: z.array(z.string()) })
    .optional(),
});
export type Follows = z.infer<typeof followsSchema>;

/** What a run can ask of a goal inside it, beyond what a user can. */
export const innerGoalRequestSchema = goalRequestSchema.extend({
  objective: z.string().trim().min(1),
  /** Work that is in the files already. It is judged with the goal's own, against the files without it. */
  earlierWork: earlierWorkSchema.optional(),
  follows: followsSchema.optional(),
  toolLimits: profile.toolLimits,
  /** Those of the checks that may be unable to run before the work, as it has yet to make what they start. */
  newChecks: z.array(z.string()).optional(),
  /** Checks that the work must pass later. Their files are protected, and the goal needs no check of its own. */
  laterChecks: z.array(z.string()).optional(),
});

/** What `resume` can change, besides the limits. */
export const goalAmendmentsSchema = z.strictObject({
  checks: checksSchema.min(1).optional(),
  allowEdit: globs,
  ...agentShape,
});

/** A file of requirements, as it was when the goal began. */
export const specSchema = z.object({ path: z.string(), text: z.string() });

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
  progressFileGiven: z.boolean().optional(),
  readOnly: z.boolean(),
  /** Present if the goal works in a worktree of its own, to which the paths above then move. */
  worktree: z.object({ setup: z.string().optional(), copy: z.array(z.string()).optional() }).optional(),
  /** The command that installs the project's dependencies, if it had none when the goal began. */
  install: z.string().optional(),
  verifier: verifierOptionsSchema.optional(),
  strict: z.boolean().optional(),
  ifFailing: z.boolean().optional(),
  earlierWork: earlierWorkSchema.optional(),
  follows: followsSchema.optional(),
  newChecks: z.array(z.string()).optional(),
  judge: z.boolean(),
  /** Absent if the worker judges. */
  judgeAgent: agentChoiceSchema.optional(),
  specs: z.array(specSchema).optional(),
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
    progressFile:
      contract.progressFileGiven || contract.defaultsApplied.includes("progressFile")
        ? moved(contract.progressFile)
        : contract.progressFile,
  };
}
