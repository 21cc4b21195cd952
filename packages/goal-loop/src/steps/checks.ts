import { type Attempt, DEFAULT_LIMITS, type StepType } from "@dogged/core";
import { z } from "zod";
import { type CheckResult, type Verification, verificationSchema } from "../machine/events.js";
import { FileGuard } from "./file-guard.js";
import { siteSchema } from "./site.js";

const inputSchema = z.object({ site: siteSchema, checks: z.array(z.string()), directory: z.string() });
export type ChecksInput = z.infer<typeof inputSchema>;

async function runChecks({ site, checks, directory }: ChecksInput, attempt: Attempt): Promise<Verification> {
  const guard = new FileGuard(attempt, site, { watchWorkspace: false });
  const interrupted = await guard.isOpen();
  if (!interrupted) await guard.open();
  const timeoutMs = attempt.limits.checkTimeoutMs ?? DEFAULT_LIMITS.checkTimeoutMs;
  const results: CheckResult[] = [];
  let endedAt = attempt.startedAt;
  let cutOff: Verification["cutOff"];
  let loss: Verification["loss"];
  for (const [index, command] of checks.entries()) {
    const call = { command, cwd: directory, timeoutMs };
    const { outcome, exitCode, stdout, stderr, ...rest } = await attempt.command(`check-${index + 1}`, call);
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
  const files = await guard.close(endedAt);
  // While no runner was there, the user may have changed files under the checks.
  if (interrupted && files.before !== files.after) cutOff ??= "aborted";
  return { checks: results, cutOff, loss, files, endedAt };
}

/** Runs every check, one after another, also after one has failed. */
export const checksStep: StepType<ChecksInput, Verification> = {
  name: "goal-checks",
  input: inputSchema,
  result: verificationSchema,
  run: runChecks,
};
