import {
  type Attempt,
  DEFAULT_LIMITS,
  describeLack,
  missingDependencies,
  pathWithin,
  type StepSummary,
  type StepType,
} from "@dogged/core";
import { z } from "zod";
import { type CheckResult, hasPassed, isVoid, type Verification, verificationSchema } from "../machine/events.js";
import { howItEnded } from "../machine/wording.js";
import { goalContextSchema, goalFiles } from "./goal-files.js";

const inputSchema = z.object({ site: goalContextSchema, checks: z.array(z.string()), directory: z.string() });
export type ChecksInput = z.infer<typeof inputSchema>;

function lackOf({ site: context, directory }: ChecksInput, { host }: Attempt): Verification["lack"] {
  const { root } = host.project;
  if (context.base !== undefined || context.readOnly || host.executorAbilities.setsUpWorktrees || context.cwd === root)
    return undefined;
  const missing = missingDependencies(root, context.cwd, [pathWithin(context.cwd, directory) ?? ""]);
  const { message, advice } = describeLack(root, context.cwd, missing);
  return { message: missing.length > 0 ? message : undefined, advice };
}

async function runChecks(input: ChecksInput, attempt: Attempt): Promise<Verification> {
  const { site: context, checks, directory } = input;
  const watch = goalFiles(attempt, context, { couldWrite: false });
  const interrupted = (await watch.guard.start()) !== undefined;
  if (!interrupted) await watch.open();
  const timeoutMs = attempt.limits.checkTimeoutMs ?? DEFAULT_LIMITS.checkTimeoutMs;
  const results: CheckResult[] = [];
  let endedAt = attempt.startedAt;
  let cutOff: Verification["cutOff"];
  let loss: Verification["loss"];
  for (const [index, command] of checks.entries()) {
    const call = { command, cwd: directory, timeoutMs, purpose: "check" } as const;
    const result = await attempt.command(`check-${index + 1}`, call, { witness: watch.guard.witness });
    const { outcome, exitCode, stdout, stderr } = result;
    endedAt = Math.max(endedAt, result.endedAt);
    if (outcome === "cancelled" || outcome === "lost") {
      cutOff = outcome === "lost" ? "lost" : "aborted";
      loss = result.loss;
      break;
    }
    const durationMs = result.endedAt - result.startedAt;
    results.push({ command, directory, outcome, exitCode, stdout, stderr, durationMs });
  }
  const files = await watch.close();
  // While no runner was there, the user may have changed files under the checks.
  if (interrupted && files.before !== files.after) cutOff ??= "aborted";
  return { checks: results, cutOff, loss, lack: lackOf(input, attempt), files, endedAt };
}

function endingOf(verification: Verification): StepSummary {
  const { checks, cutOff, loss } = verification;
  if (cutOff === "aborted") return { status: "cancelled", category: "cancelled", message: "The checks were cut off." };
  if (cutOff) return { status: "failed", category: "lost", message: loss?.reason ?? "A check has no result." };
  const failed = checks.find((check) => !hasPassed(check));
  if (failed) {
    const category = failed.outcome === "exited" ? "command-failed" : failed.outcome;
    return { status: "failed", category, message: `\`${failed.command}\` fails (${howItEnded(failed)}).` };
  }
  if (!isVoid(verification)) return { status: "succeeded" };
  return { status: "failed", category: "check-alters-protected", message: "The checks changed protected files." };
}

/** Runs every check, one after another, also after one has failed. */
export const checksStep: StepType<ChecksInput, Verification> = {
  name: "goal-checks",
  input: inputSchema,
  result: verificationSchema,
  run: runChecks,
  summarize: (verification) => ({
    ...endingOf(verification),
    texts: verification.checks.map(({ command, stdout, stderr }) => ({
      name: `check ${command}`,
      text: [stdout, stderr].filter(Boolean).join("\n"),
    })),
  }),
};
