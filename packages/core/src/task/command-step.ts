import { z } from "zod";
import { type CommandResult, commandResultSchema } from "../executor/executor.js";
import { readCommandOutput } from "../executor/index.js";
import type { StepType } from "../step/step-type.js";
import { formatDuration } from "../text/duration.js";
import { footprintSchema, guardOf, measure, trackingSchema } from "./footprint.js";
import { stopOf } from "./interruption.js";
import { keepFiles } from "./keep-files.js";
import { taskFilesSchema } from "./task.js";

/** The most stdout that a command task gives as its `text`. */
export const LARGEST_COMMAND_OUTPUT = 1024 * 1024;

const inputSchema = z.object({
  command: z.string(),
  cwd: z.string(),
  env: z.record(z.string(), z.string()).optional(),
  timeoutMs: z.number(),
  setup: z.string().optional(),
  tracking: trackingSchema.optional(),
  /** Whether it may run again if its keeper is lost. */
  mayRetry: z.boolean(),
});

const resultSchema = z.object({
  result: commandResultSchema.extend({ truncated: z.boolean() }),
  text: z.string(),
  next: z.enum(["end", "retry", "interrupted", "withdrawn"]),
  footprint: footprintSchema.optional(),
  files: taskFilesSchema,
});
type CommandAttempt = z.infer<typeof resultSchema>;

/** How a command ended, in one line that follows its name, and then the useful part of its output. */
export function describeCommand(result: CommandResult): string {
  const { outcome, exitCode, signal, stdout, stderr, startedAt, endedAt } = result;
  // A command that never started has only the executor's reason on its stderr.
  const reason = stderr.trim().split("\n")[0]?.replace(/\.$/, "");
  const endings: Record<CommandResult["outcome"], string> = {
    exited: exitCode === null ? `was ended by ${signal}` : `exited with code ${exitCode}`,
    timeout: `timed out after ${formatDuration(endedAt - startedAt)}`,
    cancelled: "was cancelled",
    lost: result.loss
      ? `has no result: ${result.loss.reason.replace(/\.$/, "")}`
      : "was lost before its result was recorded",
    "not-started": `could not be started${reason ? `: ${reason}` : ""}`,
  };
  const streams = Object.entries({ stdout, stderr }).filter(([, text]) => text.trim() !== "");
  return [`${endings[outcome]}.`, ...streams.map(([name, text]) => `${name}:\n${text.trimEnd()}`)].join("\n");
}

/** One attempt of a command task. */
export const commandStep: StepType<z.infer<typeof inputSchema>, CommandAttempt> = {
  name: "command-task",
  input: inputSchema,
  result: resultSchema,
  async run({ command, cwd, env, timeoutMs, setup, tracking, mayRetry }, attempt): Promise<CommandAttempt> {
    const guard = guardOf(attempt, cwd, tracking);
    const call = { command, cwd, timeoutMs, setup, ...(env && { env }) };
    const result = await attempt.command("command", call, { witness: guard?.witness });
    const { footprint } = await measure(attempt, cwd, guard, tracking);
    const output = await readCommandOutput(attempt.callDirectory("command"), { maxBytes: LARGEST_COMMAND_OUTPUT });
    const { text, truncated } = output;
    const retry = result.outcome === "lost" && mayRetry && !result.loss?.permanent ? "retry" : "end";
    return {
      result: { ...result, truncated },
      text: truncated ? text : text.replace(/\r?\n$/, ""),
      next: result.outcome === "cancelled" ? stopOf(attempt) : retry,
      footprint,
      files: await keepFiles(attempt, { answer: text, footprint, cwd, env }),
    };
  },
};
