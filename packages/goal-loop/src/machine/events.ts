import {
  agentResultSchema,
  commandResultSchema,
  conversationSchema,
  limitsSchema,
  profileSchema,
  protectionSchema,
  usageSchema,
} from "@dogged/core/pure";
import { type CheckResult, checkResultSchema, type Finding, hasPassed, verdictSchema } from "@dogged/verifier/schema";
import { z } from "zod";

/** What a step did to the files, and what the host did about it. A `tree` is any string that stands for content. */
export const filesSchema = z.object({
  before: z.string(),
  /** After protected changes were undone. */
  after: z.string(),
  /** Whether anything but notes and undone changes differs. */
  changed: z.boolean(),
  /** Where the trees hold notes too: what stands for each without them. */
  content: z.object({ before: z.string(), after: z.string() }).optional(),
  /** Protected paths that were put back, and where the change is kept. */
  undone: z.array(z.string()).optional(),
  patch: z.string().optional(),
  /** Why protected changes were left in place. */
  notUndone: z.object({ reason: z.enum(["checkout", "blocked"]), message: z.string() }).optional(),
  /** Tests and manifests that this goal made, so that it may change them; and those that the user has since touched. */
  made: z.array(z.string()).optional(),
  adopted: z.array(z.string()).optional(),
});
export type Files = z.infer<typeof filesSchema>;

export const claimSchema = z.object({ summary: z.string(), evidence: z.string().optional() });
export type Claim = z.infer<typeof claimSchema>;

export const reportSchema = z.object({ summary: z.string(), nextStep: z.string().optional() });
export type Report = z.infer<typeof reportSchema>;

/** How one call of an agent went. */
export const callSchema = agentResultSchema
  .pick({ outcome: true, retryAt: true, permanent: true, endedBy: true })
  .extend({
    /** For the next attempt and for people. */
    failure: z.string().optional(),
    /** The program may have refused the conversation that it was to continue. */
    refusedConversation: z.boolean().optional(),
    /** No process was started, so it is no call as budgets count them. */
    unstarted: z.boolean().optional(),
    usage: usageSchema,
    durationMs: z.number(),
    endedAt: z.number(),
    files: filesSchema,
  });
export type Call = z.infer<typeof callSchema>;

export { hasTimedOut } from "@dogged/core/pure";

export const turnResultSchema = callSchema.extend({
  /** The end of it. */
  answer: z.string(),
  conversation: conversationSchema.optional(),
  reports: z.array(reportSchema),
  claim: claimSchema.optional(),
  /** What the worker needs from a person. */
  block: z.string().optional(),
});
export type TurnResult = z.infer<typeof turnResultSchema>;

export const compactionSchema = callSchema.extend({
  /** By the agent's own compaction, after which its conversation goes on. Otherwise it was asked for a summary. */
  own: z.boolean(),
  summary: z.string().optional(),
  conversation: conversationSchema.optional(),
});
export type Compaction = z.infer<typeof compactionSchema>;

export { type CheckResult, checkResultSchema, hasPassed };

export const verificationSchema = z.object({
  /** One for each check, unless it was cut off. The hidden ones follow, if those have passed. */
  checks: z.array(checkResultSchema),
  /** The verifier's. Without one, the checks alone decide. */
  verdict: verdictSchema.optional(),
  /** Additions to tests that were put back, as the original tests fail without them. */
  takenBack: z.object({ paths: z.array(z.string()), patch: z.string() }).optional(),
  /** A pause or a crash got in the way, so it says nothing and is done again. */
  cutOff: z.enum(["aborted", "lost"]).optional(),
  /** Why a check was lost, where that is known. A `permanent` loss is not done again unasked. */
  loss: commandResultSchema.shape.loss,
  /** Before any work in a worktree: what it lacks of the project's installed dependencies, if any, and how to get them. */
  lack: z.object({ message: z.string().optional(), advice: z.string() }).optional(),
  files: filesSchema,
  endedAt: z.number(),
});
export type Verification = z.infer<typeof verificationSchema>;

export const judgementSchema = callSchema.extend({
  /** Absent unless the call went well and its answer could be parsed. */
  verdict: z.object({ approved: z.boolean(), reason: z.string() }).optional(),
});
export type Judgement = z.infer<typeof judgementSchema>;

/** The user's changes to the contract. */
export const amendmentSchema = z.object({
  limits: limitsSchema.optional(),
  checks: z.array(z.string()).optional(),
  protection: protectionSchema.optional(),
  profile: profileSchema.optional(),
});
export type Amendment = z.infer<typeof amendmentSchema>;

const turn = z.number().int();

export const goalEventSchema = z.discriminatedUnion("type", [
  /** For people: the contract in brief. */
  z.object({ type: z.literal("goal.introduced"), lines: z.array(z.string()), protection: protectionSchema.optional() }),
  z.object({ type: z.literal("goal.worktree-opened"), directory: z.string(), base: z.string() }),
  z.object({
    type: z.literal("goal.turn-started"),
    turn,
    attempt: z.number().int(),
    purpose: z.enum(["work", "wrap-up"]),
    /** Whether it counts against the turn limit. A retry never does. */
    charged: z.boolean(),
    last: z.boolean(),
    /** The user's messages that join the turn with this attempt. */
    messages: z.array(z.number()),
  }),
  z.object({ type: z.literal("goal.turn-finished"), turn, result: turnResultSchema }),
  z.object({ type: z.literal("goal.compaction-started"), turn }),
  /** It has no result where the host cannot compact. */
  z.object({ type: z.literal("goal.compaction-finished"), turn, result: compactionSchema.optional() }),
  /** Turn 0 is the run of the checks before any work. */
  z.object({ type: z.literal("goal.checks-started"), turn }),
  z.object({ type: z.literal("goal.checks-finished"), turn, verification: verificationSchema }),
  /** Work from before the goal is back in the files, now that the checks have run without it. */
  z.object({
    type: z.literal("goal.work-restored"),
    files: filesSchema,
    claimed: z.boolean().optional(),
    adopted: z.boolean().optional(),
  }),
  z.object({ type: z.literal("goal.judge-started"), turn }),
  z.object({ type: z.literal("goal.judge-finished"), turn, judgement: judgementSchema }),
  /** A claim that is not checked: nothing was changed, or the user has written since. */
  z.object({ type: z.literal("goal.claim-returned"), turn, reason: z.enum(["nothing-changed", "new-message"]) }),
  /** The files changed between the checks and the receipt. */
  z.object({ type: z.literal("goal.checks-outdated"), turn }),
  /** A strict goal has concerns, and waits for a person's word on these files. */
  z.object({ type: z.literal("goal.held"), turn, tree: z.string() }),
  z.object({ type: z.literal("goal.decided"), turn, approved: z.boolean(), comment: z.string().optional() }),
  z.object({ type: z.literal("goal.accepted"), turn, receipt: z.string().optional() }),
  z.object({ type: z.literal("goal.waited"), elapsed: z.boolean() }),
  z.object({ type: z.literal("goal.message"), text: z.string() }),
  z.object({ type: z.literal("goal.nudged") }),
  z.object({ type: z.literal("goal.amended"), amendment: amendmentSchema }),
  /** A person has set a stopped goal going again. A resume after a crash is not one. */
  z.object({ type: z.literal("goal.resumed") }),
  z.object({ type: z.literal("goal.forced"), to: z.enum(["succeeded", "blocked"]), reason: z.string() }),
  /** The worktree was merged into the workspace as of `tree`. `conflicted` names the step whose conflicts are open. */
  z.object({
    type: z.literal("goal.applied"),
    tree: z.string(),
    conflicted: z.string().optional(),
    removed: z.boolean(),
  }),
  z.object({ type: z.literal("goal.rewound"), to: z.string(), before: z.string(), after: z.string() }),
]);
export type GoalEvent = z.infer<typeof goalEventSchema>;
export type GoalEventOf<Type extends GoalEvent["type"]> = Extract<GoalEvent, { type: Type }>;

/** A check as views show it. */
export type JudgedCheck = CheckResult & { readonly passed: boolean };

export const judged = (check: CheckResult): JudgedCheck => ({ ...check, passed: hasPassed(check) });

export function withOutput(check: CheckResult, shorten: (text: string) => string): CheckResult {
  return { ...check, stdout: shorten(check.stdout), stderr: shorten(check.stderr) };
}

/** Whether it lets a claim stand. */
export function isPassed(verification: Verification): boolean {
  const { checks, verdict, cutOff } = verification;
  return !cutOff && checks.every(hasPassed) && verdict?.verdict !== "rejected" && !isVoid(verification);
}

/** Checks that changed protected files prove nothing. */
export function isVoid({ files }: Verification): boolean {
  return Boolean(files.undone?.length || files.notUndone);
}

/** The verdict's reasons, less those that only say that a check has failed: the checks themselves say more. */
export const reasonsBesideChecks = (verdict: Verification["verdict"]): Finding[] =>
  (verdict?.reasons ?? []).filter(({ code }) => !code.endsWith("check-failed"));
