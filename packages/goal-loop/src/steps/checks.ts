import {
  type Attempt,
  type Checked,
  checkAtStart,
  checkWork,
  comparisonSchema,
  describeLack,
  missingDependencies,
  pathWithin,
  type StepSummary,
  type StepType,
  takeBack,
} from "@dogged/core";
import {
  type Baseline,
  baselineSchema,
  checkReport,
  describeFailure,
  describeFinding,
  verifierOptionsSchema,
} from "@dogged/verifier/schema";
import { z } from "zod";
import { hasPassed, isPassed, isVoid, type Verification, verificationSchema } from "../machine/events.js";
import { goalContextSchema, goalFiles } from "./goal-files.js";

const inputSchema = z.object({
  site: goalContextSchema,
  checks: z.array(z.string()),
  directory: z.string(),
  options: verifierOptionsSchema.optional(),
  /** Absent before any work, and in a read-only goal: then the checks are only run. */
  against: comparisonSchema.optional(),
  /** The goal goes by this verdict, so its concerns are the run's. */
  isClaim: z.boolean().optional(),
  /** Without `against`, how often in a row the checks must pass. Default: once. */
  rounds: z.number().optional(),
});
export type ChecksInput = z.infer<typeof inputSchema>;

/** The baseline lists every test, and stays out of the goal's own events. */
const resultSchema = verificationSchema.extend({ baseline: baselineSchema.optional() });
type ChecksResult = z.infer<typeof resultSchema>;

function lackOf({ site: context, directory }: ChecksInput, { host }: Attempt): Verification["lack"] {
  const { root } = host.project;
  if (context.base !== undefined || context.readOnly || host.executorAbilities.setsUpWorktrees || context.cwd === root)
    return undefined;
  const missing = missingDependencies(root, context.cwd, [pathWithin(context.cwd, directory) ?? ""]);
  const { message, advice } = describeLack(root, context.cwd, missing);
  return { message: missing.length > 0 ? message : undefined, advice };
}

type Outcome = Checked & { readonly tree?: string; readonly baseline?: Omit<Baseline, "tree"> | undefined };

async function runChecks(input: ChecksInput, attempt: Attempt): Promise<ChecksResult> {
  const { site: context, checks, directory, options, against, isClaim } = input;
  const watch = goalFiles(attempt, context, { couldWrite: false });
  const { witness } = watch.guard;
  const interrupted = (await watch.guard.start()) !== undefined;
  if (!interrupted) await watch.open();
  const plan = { ...options, checks, directory, root: context.cwd };
  const outcome: Outcome = await (against
    ? checkWork(attempt, plan, against, witness)
    : checkAtStart(attempt, plan, witness, input.rounds));
  const { verdict, loss, tree } = outcome;
  const files = await watch.close();
  // The user may have changed files under the checks: while no runner was there, or just as they began.
  const isDisturbed = (interrupted && files.before !== files.after) || (tree ?? files.before) !== files.before;
  const cutOff = outcome.cutOff === "lost" ? "lost" : outcome.cutOff || isDisturbed ? "aborted" : undefined;
  const endedAt = Math.max(attempt.startedAt, outcome.endedAt);
  const baseline = outcome.baseline && { ...outcome.baseline, tree: files.after };
  const result = {
    checks: outcome.checks,
    verdict,
    cutOff,
    loss,
    lack: lackOf(input, attempt),
    files,
    endedAt,
    baseline,
  } as const;
  if (!isClaim || cutOff) return result;
  attempt.concerns("goal", isPassed(result) ? (verdict?.concerns ?? []) : []);
  if (!outcome.takeBack || !attempt.mayRepair) return result;
  const { after, undone, patch } = await takeBack(attempt, {
    ...outcome.takeBack,
    root: context.cwd,
    from: files.after,
  });
  return { ...result, files: { ...files, after }, takenBack: { paths: undone, patch } };
}

function endingOf(verification: Verification): StepSummary {
  const { checks, cutOff, loss } = verification;
  if (cutOff === "aborted") return { status: "cancelled", category: "cancelled", message: "The checks were cut off." };
  if (cutOff) return { status: "failed", category: "lost", message: loss?.reason ?? "A check has no result." };
  const failed = checks.find((check) => !hasPassed(check));
  if (failed) {
    const category = failed.outcome === "exited" ? "command-failed" : failed.outcome;
    return { status: "failed", category, message: describeFailure(failed) };
  }
  const [reason] = verification.verdict?.reasons ?? [];
  if (reason) return { status: "failed", category: reason.code, message: describeFinding(reason) };
  if (!isVoid(verification)) return { status: "succeeded" };
  return { status: "failed", category: "check-alters-protected", message: "The checks changed protected files." };
}

/** Runs every check, also after one has failed, and has the verifier judge the work. */
export const checksStep: StepType<ChecksInput, ChecksResult> = {
  name: "goal-checks",
  input: inputSchema,
  result: resultSchema,
  run: runChecks,
  summarize: (verification) => ({
    ...endingOf(verification),
    texts: verification.checks.map(checkReport),
  }),
};
