import { describeFailure } from "../agent/describe-failure.js";
import { wasCutShort } from "../agent/retry-policy.js";
import type { CommandResult } from "../contracts/executor.js";
import type { StepSummary } from "../contracts/step-type.js";
import { describeCommand } from "../step/describe-command.js";

/** How one call of an agent ended, for a step type's `summarize`. */
export function summarizeAgentResult(result: Parameters<typeof describeFailure>[0]): StepSummary {
  if (result.outcome === "ok") return { status: "succeeded" };
  const status = wasCutShort(result) ? "cancelled" : "failed";
  return { status, category: result.outcome, message: describeFailure(result) };
}

/** How one command ended, for a step type's `summarize`. */
export function summarizeCommandResult(result: CommandResult): StepSummary {
  const { outcome, exitCode } = result;
  if (outcome === "exited" && exitCode === 0) return { status: "succeeded" };
  return {
    status: outcome === "cancelled" ? "cancelled" : "failed",
    category: outcome === "exited" ? "command-failed" : outcome,
    message: `The command ${describeCommand(result)}`,
  };
}
