import { formatDuration } from "@dogged/text";
import { type CommandResult, durationOf } from "../contracts/executor.js";

/** How a command ended, in one line that follows its name, and then the useful part of its output. */
export function describeCommand(result: CommandResult): string {
  const { outcome, exitCode, signal, stdout, stderr } = result;
  // A command that never started has only the executor's reason on its stderr.
  const reason = stderr.trim().split("\n")[0]?.replace(/\.$/, "");
  const endings: Record<CommandResult["outcome"], string> = {
    exited: exitCode === null ? `was ended by ${signal}` : `exited with code ${exitCode}`,
    timeout: `timed out after ${formatDuration(durationOf(result))}`,
    cancelled: "was cancelled",
    lost: result.loss
      ? `has no result: ${result.loss.reason.replace(/\.$/, "")}`
      : "was lost before its result was recorded",
    "not-started": `could not be started${reason ? `: ${reason}` : ""}`,
  };
  const streams = Object.entries({ stdout, stderr }).filter(([, text]) => text.trim() !== "");
  return [`${endings[outcome]}.`, ...streams.map(([name, text]) => `${name}:\n${text.trimEnd()}`)].join("\n");
}
