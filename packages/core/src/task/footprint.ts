import { listed } from "@dogged/text";
import { changeSchema } from "@dogged/workspace";
import { z } from "zod";
import type { Witness } from "../contracts/executor.js";
import type { Attempt, StepSummary } from "../contracts/step-type.js";
import { FileGuard } from "../guard/file-guard.js";
import { policySchema } from "../guard/policy.js";

/** What a task has changed over all its attempts so far. */
export const footprintSchema = z.object({
  before: z.string(),
  after: z.string(),
  /** The files when the latest attempt began. */
  start: z.string().optional(),
  changes: z.array(changeSchema),
  outside: z.array(z.string()),
  undone: z.array(z.string()).optional(),
});
export type Footprint = z.infer<typeof footprintSchema>;

/** How an attempt is to record its changes. */
export const trackingSchema = policySchema.extend({
  earlier: footprintSchema.optional(),
  /** In a worktree, whatever differs from the start is the task's. */
  isolated: z.boolean(),
  /** The tests that these steps have made are not protected from this one. */
  ownSteps: z.array(z.string()).optional(),
});
export type Tracking = z.infer<typeof trackingSchema>;

async function madeBy(attempt: Attempt, cwd: string, steps: readonly string[] = []): Promise<Set<string>> {
  const snapshots = attempt.snapshots(cwd);
  const made = new Set<string>();
  for (const { root, step, before, after } of steps.length > 0 ? attempt.reports() : []) {
    const changes = root === snapshots.root && steps.includes(step) ? await snapshots.diff(before, after) : [];
    for (const { path, kind } of changes) if (kind === "added") made.add(path);
  }
  return made;
}

/** Guards `work`, and gives the footprint once its processes have ended. `changed`: it added to that, or tried to. */
export async function tracked<Result>(
  attempt: Attempt,
  cwd: string,
  tracking: Tracking | undefined,
  work: (witness: Witness | undefined) => Promise<Result>,
): Promise<{ result: Result; footprint: Footprint | undefined; changed: boolean }> {
  const { earlier, isolated } = tracking ?? {};
  const guard = tracking && new FileGuard(attempt, cwd, policySchema.parse(tracking));
  const result = await work(guard?.witness);
  const guarded = await guard?.close({ own: await madeBy(attempt, cwd, tracking?.ownSteps) });
  if (!guarded) return { result, footprint: earlier, changed: false };
  const { before: start, after } = guarded;
  const before = earlier?.before ?? start;
  const paths = new Set([...(earlier?.changes ?? []).map(({ path }) => path), ...guarded.changed]);
  const changes = (await attempt.snapshots(cwd).diff(before, after)).filter(({ path }) => isolated || paths.has(path));
  const strayed = new Set([...(earlier?.outside ?? []), ...guarded.outside]);
  const outside = changes.map(({ path }) => path).filter((path) => strayed.has(path));
  const undone = [...new Set([...(earlier?.undone ?? []), ...guarded.undone])].sort();
  const footprint = { before, after, start, changes, outside, ...(undone.length > 0 && { undone }) };
  return { result, footprint, changed: guarded.changed.size + guarded.undone.size > 0 };
}

export function describeOutside(outside: readonly string[], isolated: boolean): string {
  const fate = isolated ? "Nothing was merged." : "The changes were left in place.";
  return `Changed outside its writes: ${listed(outside)}. ${fate}`;
}

/** Adds the changed paths to the summary of a task's attempt, which fails if any of them lies outside `writes`. */
export function withFootprint(summary: StepSummary, footprint?: Footprint, tracking?: Tracking): StepSummary {
  const { changes = [], outside = [] } = footprint ?? {};
  const facts = { ...summary, changed: changes.map(({ path }) => path) };
  if (summary.status !== "succeeded" || outside.length === 0) return facts;
  const message = describeOutside(outside, tracking?.isolated ?? false);
  return { ...facts, status: "failed", category: "outside-writes", message };
}
