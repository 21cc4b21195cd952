import { planProtection } from "@dogged/verifier";
import { baselineSchema, type Protection, protectionSchema, verifierOptionsSchema } from "@dogged/verifier/schema";
import { z } from "zod";
import type { Witness } from "../contracts/executor.js";
import type { Attempt, StepType } from "../contracts/step-type.js";
import { type CheckPlan, checkAtStart, checkPlanSchema } from "../verify/checks.js";
import { cutOff, objectionSchema, summarizeObjection } from "../verify/recheck.js";
import { type Footprint, tracked } from "./footprint.js";
import { usualCheckFor } from "./test-commands.js";

/** What work is judged by. */
export const checkTermsSchema = verifierOptionsSchema.extend({
  /** With none, the project's own tests are looked for. */
  checks: z.array(z.string()),
  env: z.record(z.string(), z.string()).optional(),
  timeoutMs: z.number().optional(),
  setup: z.string().optional(),
  /** Path-set patterns, with the project's own. */
  protect: z.array(z.string()),
  allowEdit: z.array(z.string()),
  /** The work has a goal's protection. Otherwise an edit of a test or of a check's settings is a concern. */
  protectTests: z.boolean().optional(),
});
export type CheckTerms = z.infer<typeof checkTermsSchema>;

/** `isolated`: the root is the task's worktree, where nothing that the checks write may stay to be merged. */
export const checkPlaceSchema = z.object({ terms: checkTermsSchema, root: z.string(), isolated: z.boolean() });
type CheckPlace = z.infer<typeof checkPlaceSchema>;

export const startSchema = z.object({
  root: z.string(),
  checks: z.array(z.string()),
  protection: protectionSchema,
  baseline: baselineSchema.optional(),
  /** The checks change files by themselves. */
  writesFiles: z.boolean().optional(),
  objection: objectionSchema.optional(),
});
export type Start = z.infer<typeof startSchema>;

/** The checks, and what they make protected, as the files are now. */
export function planChecks({ terms, root }: CheckPlace, attempt: Attempt): Promise<Start> {
  return attempt.once("plan", startSchema, async () => {
    const usual = terms.checks.length === 0 && usualCheckFor(root);
    const checks = usual ? [usual] : terms.checks;
    const { hiddenChecks, protect, allowEdit } = terms;
    const { protection } = planProtection({ root, checks, hiddenChecks, checkDirectory: ".", protect, allowEdit });
    return { root, checks, protection };
  });
}

/** Runs checks under the guard, which undoes their changes to what `protection` covers. */
export async function watched<Result>(
  attempt: Attempt,
  { terms, root, isolated }: CheckPlace,
  { checks, protection }: { checks: string[]; protection?: Protection | undefined },
  work: (attempt: Attempt, plan: CheckPlan, witness: Witness | undefined) => Promise<Result>,
): Promise<{ result: Result; footprint: Footprint | undefined; writesFiles: boolean }> {
  const plan = checkPlanSchema.parse({ ...terms, checks, root, directory: root });
  const tracking = { protection, isolated: false };
  const { result, footprint, changed } = await tracked(attempt, root, tracking, (witness) =>
    work(attempt, plan, witness),
  );
  if (!isolated || !footprint?.changes.length) return { result, footprint, writesFiles: changed };
  await attempt.assertOwner();
  await attempt.snapshots(root).restore(footprint.before, { expected: footprint.after });
  return { result, footprint: { ...footprint, after: footprint.before, changes: [] }, writesFiles: true };
}

/** Runs the checks before any work. That they fail is no failure of the step. */
export const baselineStep: StepType<CheckPlace, Start> = {
  name: "task-baseline",
  input: checkPlaceSchema,
  result: startSchema,
  async run(input, attempt): Promise<Start> {
    const start = await planChecks(input, attempt);
    if (start.checks.length === 0) return start;
    const { result, footprint, writesFiles } = await watched(attempt, input, { checks: start.checks }, checkAtStart);
    if (result.cutOff) return { ...start, objection: cutOff(attempt, result.cutOff, result.loss?.reason) };
    const baseline = result.baseline && footprint && { ...result.baseline, tree: footprint.after };
    return { ...start, baseline, writesFiles };
  },
  summarize: ({ objection }) => summarizeObjection(objection),
};
