import { join } from "node:path";
import { clip } from "@dogged/text";
import { PASSES_WHEN_FLAKY, verify } from "@dogged/verifier";
import { type CheckResult, type Protection, withoutPassingTests } from "@dogged/verifier/schema";
import { z } from "zod";
import { DEFAULT_LIMITS } from "../contracts/limits.js";
import type { Attempt, StepSummary } from "../contracts/step-type.js";
import type { Verified } from "../contracts/verified.js";
import { describeCommand } from "../step/describe-command.js";
import { stopOf } from "../step/interruption.js";
import { runPaths } from "../store/paths.js";
import { type Checked, withChecks } from "./checks.js";
import { describeRejection } from "./rejection.js";

/** Why checks that had passed give no pass now. Only `failed` says something about the files. */
export const objectionSchema = z.object({
  reason: z.enum(["failed", "lost", "unsteady", "interrupted", "withdrawn"]),
  message: z.string(),
});
export type Objection = z.infer<typeof objectionSchema>;

export function summarizeObjection(objection: Objection | undefined, category: string = "check-failed"): StepSummary {
  if (!objection) return { status: "succeeded" };
  const { reason, message } = objection;
  if (reason === "interrupted" || reason === "withdrawn") return { status: "cancelled", message };
  return { status: "failed", category: reason === "failed" ? category : reason, message };
}

interface Place {
  /** A plain name, unique in the attempt. */
  readonly part: string;
  /** Where `tree` is, and the files to compare it with. */
  readonly root: string;
  readonly tree: string;
  readonly before: string;
  /** The checks have failed on this very tree before. */
  readonly hasFailed?: boolean | undefined;
  readonly inCopy?: boolean | undefined;
}

/** Edits of tests were weighed where they were made, so a test that went with its file's edit is not lost. */
const NOTHING_PROTECTED: Protection = {
  ...{ asked: [], scripts: [], config: [], tests: [] },
  ...{ packageScripts: false, manifests: false, allowed: ["**"] },
};

export function cutOff(attempt: Attempt, outcome: "cancelled" | "lost", why?: string): Objection {
  if (outcome === "cancelled") return { reason: stopOf(attempt), message: "The checks were stopped." };
  return { reason: "lost", message: `A check has no result${why ? `: ${why}` : "."}` };
}

function envOf({ host }: Attempt, { run, step, env }: Verified): Record<string, string> {
  return { DOGGED_RUN_ID: run, DOGGED_STEP: step, DOGGED_ARTIFACTS: runPaths(host.project, run).artifacts, ...env };
}

async function repeatCommand(attempt: Attempt, work: Verified, place: Place): Promise<Objection | undefined> {
  const [command = ""] = work.checks;
  const { timeoutMs = DEFAULT_LIMITS.checkTimeoutMs, command: { text = command } = {} } = work;
  for (let number = 1; number <= (place.hasFailed ? PASSES_WHEN_FLAKY : 1); number++) {
    const call = { command, cwd: place.root, env: envOf(attempt, work), timeoutMs };
    const result = await attempt.command(`check-${number}-${place.part}`, call);
    const { outcome, exitCode, loss } = result;
    if (outcome === "cancelled" || outcome === "lost") return cutOff(attempt, outcome, loss?.reason);
    const stdout = withoutPassingTests(result.stdout);
    if (outcome !== "exited" || exitCode !== 0)
      return { reason: "failed", message: `\`${clip(text, 200)}\` ${describeCommand({ ...result, stdout })}` };
  }
  return undefined;
}

/** Runs checks that have passed before on the files as they are now. Without an objection, they pass here too. */
export async function recheck(
  attempt: Attempt,
  work: Verified,
  place: Place,
): Promise<{ objection?: Objection | undefined; checks: CheckResult[] }> {
  if (work.command) return { objection: await repeatCommand(attempt, work, place), checks: [] };
  const { part, root, tree, before, hasFailed, inCopy } = place;
  const { checks, hiddenChecks, testReports, allowFailing, passes, timeoutMs, setup, directory = "" } = work;
  const plan = { checks, hiddenChecks, testReports, allowFailing, passes, timeoutMs, setup, root, part };
  const located = { ...plan, directory: join(root, directory), env: envOf(attempt, work) };
  const result = await withChecks<Checked>(attempt, located, undefined, (setting) =>
    verify({
      ...{ ...setting, tree, inCopy, work: { before, after: tree }, failedOn: hasFailed ? [tree] : [] },
      protection: NOTHING_PROTECTED,
      editedTests: "concern",
    }),
  );
  const { verdict, loss } = result;
  if (!verdict) return { objection: cutOff(attempt, result.cutOff ?? "lost", loss?.reason), checks: [] };
  const message = describeRejection(verdict.reasons, result.checks);
  return {
    objection: verdict.verdict === "rejected" ? { reason: "failed", message } : undefined,
    checks: result.checks,
  };
}
