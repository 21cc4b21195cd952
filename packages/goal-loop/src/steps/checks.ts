import {
  type Attempt,
  DEFAULT_LIMITS,
  describeLack,
  missingDependencies,
  pathWithin,
  type StepType,
} from "@dogged/core";
import { z } from "zod";
import { type CheckResult, type Verification, verificationSchema } from "../machine/events.js";
import { GoalFiles } from "./goal-files.js";
import { siteSchema } from "./site.js";

const inputSchema = z.object({ site: siteSchema, checks: z.array(z.string()), directory: z.string() });
export type ChecksInput = z.infer<typeof inputSchema>;

function lackOf({ site, directory }: Omit<ChecksInput, "checks">, { host }: Attempt): Verification["lack"] {
  const { root } = host.project;
  if (site.base !== undefined || site.readOnly || host.executorAbilities.setsUpWorktrees || site.cwd === root)
    return undefined;
  const missing = missingDependencies(root, site.cwd, [pathWithin(site.cwd, directory) ?? ""]);
  const { message, advice } = describeLack(root, site.cwd, missing);
  return { message: missing.length > 0 ? message : undefined, advice };
}

async function runChecks({ site, checks, directory }: ChecksInput, attempt: Attempt): Promise<Verification> {
  const guard = new GoalFiles(attempt, site, { couldWrite: false });
  const interrupted = await guard.hasBegun();
  if (!interrupted) await guard.open();
  const timeoutMs = attempt.limits.checkTimeoutMs ?? DEFAULT_LIMITS.checkTimeoutMs;
  const results: CheckResult[] = [];
  let endedAt = attempt.startedAt;
  let cutOff: Verification["cutOff"];
  let loss: Verification["loss"];
  for (const [index, command] of checks.entries()) {
    const call = { command, cwd: directory, timeoutMs, purpose: "check" } as const;
    const { outcome, exitCode, stdout, stderr, ...rest } = await attempt.command(`check-${index + 1}`, call, {
      witness: guard.witness,
    });
    endedAt = Math.max(endedAt, rest.endedAt);
    if (outcome === "cancelled" || outcome === "lost") {
      cutOff = outcome === "lost" ? "lost" : "aborted";
      loss = rest.loss;
      break;
    }
    results.push({
      command,
      directory,
      outcome,
      exitCode,
      stdout,
      stderr,
      durationMs: rest.endedAt - rest.startedAt,
    });
  }
  const files = await guard.close();
  // While no runner was there, the user may have changed files under the checks.
  if (interrupted && files.before !== files.after) cutOff ??= "aborted";
  return { checks: results, cutOff, loss, lack: lackOf({ site, directory }, attempt), files, endedAt };
}

/** Runs every check, one after another, also after one has failed. */
export const checksStep: StepType<ChecksInput, Verification> = {
  name: "goal-checks",
  input: inputSchema,
  result: verificationSchema,
  run: runChecks,
};
