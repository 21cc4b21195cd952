import { branchPlanSchema, commandSchema, type ExtendedRun, innerApprovalSchema } from "@dogged/core";
import { findingSchema } from "@dogged/verifier/schema";
import { z } from "zod";

/** Where branches are pushed. It holds no credentials. */
export const destinationSchema = z.object({
  remote: z.string(),
  url: z.string(),
  /** Absent for a remote that is on no known forge. */
  forge: z.object({ kind: z.string(), url: z.string(), repository: z.string() }).optional(),
});
export type Destination = z.infer<typeof destinationSchema>;
export const forgeDestinationSchema = destinationSchema.required({ forge: true });
export type ForgeDestination = z.infer<typeof forgeDestinationSchema>;
export type ForgePlace = ForgeDestination["forge"];

const texts = z.array(z.string()).readonly();
export const evidenceSchema = z.object({ checks: texts, fixedTests: texts, newTests: texts });

export const deliveredSchema = z.object({
  name: z.string(),
  commit: z.string(),
  /** The commit that the run itself made. Merges and rounds go on from it. */
  made: z.string(),
  /** The last commit that a verdict on the whole work can compare with. */
  since: z.string(),
  /** The commits that the run has pushed, oldest first. */
  pushed: z.array(z.string()).default([]),
  pullRequest: z.object({ number: z.number(), url: z.string(), describes: z.string() }).optional(),
  /** The round that made `commit`. */
  lastRound: z.number().optional(),
  /** The comments, failed checks and conflicts that a round has answered. */
  answered: z.array(z.string()).default([]),
});
export type Delivered = z.infer<typeof deliveredSchema>;

/** What a pull request asks for at one moment. */
export const requestsSchema = z.object({
  branch: z.string(),
  head: z.string(),
  /** The branch that it conflicts with. */
  conflictsWith: z.string().optional(),
  checks: z.array(z.object({ id: z.string(), name: z.string(), log: z.string().optional() })),
  comments: z.array(z.object({ id: z.string(), author: z.string(), body: z.string(), place: z.string().optional() })),
});
export type Requests = z.infer<typeof requestsSchema>;

export const dataSchema = z.object({
  plan: branchPlanSchema,
  /** The run's kind makes the commits. */
  ownCommits: z.boolean().optional(),
  /** For a run that worked elsewhere: the snapshots around its work, and the `base` that was asked for. */
  shipped: z.object({ before: z.string(), after: z.string(), base: z.string() }).optional(),
  /** Goes up when the work is committed anew, which needs new steps. */
  version: z.number().default(1),
  withheld: z.array(z.string()),
  destination: destinationSchema.optional(),
  followUp: z.boolean().optional(),
  /** The work as a commit, before any branch has it. */
  committed: z
    .object({
      commit: z.string(),
      verified: z.boolean(),
      evidence: evidenceSchema,
      worktree: z.object({ directory: z.string(), tree: z.string() }),
    })
    .optional(),
  branches: z.array(deliveredSchema).default([]),
  /** Raised by the goals that mended the work, and by delivery itself. */
  concerns: z.array(findingSchema).default([]),
  /** How many waits for the forge have ended, how many rounds have begun, and how many a person has seen. */
  waits: z.number().default(0),
  rounds: z.number().default(0),
  roundsSeen: z.number().default(0),
  round: requestsSchema.optional(),
  /** How many of `concerns` there were when that round began. */
  concernsBefore: z.number().default(0),
  /** The reasons of the stops after which a person has resumed the run. A replay after a crash is no such consent. */
  resumedAfter: z.array(z.string()).default([]),
  /** The mending goal that has stopped for a person, what it asks, and what it has been told. */
  stopped: z
    .object({
      step: z.string(),
      question: z.string().optional(),
      approval: innerApprovalSchema.optional(),
      told: z.array(commandSchema),
    })
    .optional(),
  /** A person's changes to the terms of such goals. */
  amendments: z.record(z.string(), z.unknown()).optional(),
});
export type DeliveryData = z.infer<typeof dataSchema>;
export type Delivery = ExtendedRun<DeliveryData>;

/** Puts a branch's new state on record, and gives it. */
export function updateBranch(delivery: Delivery, branch: Delivered, news?: string): Delivered {
  const { branches } = delivery.data;
  const at = branches.findIndex(({ name }) => name === branch.name);
  delivery.update({ branches: at < 0 ? [...branches, branch] : branches.with(at, branch) }, news);
  return branch;
}
