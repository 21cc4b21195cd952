import { strictCommand } from "@dogged/shell-commands";
import { z } from "zod";
import { commandResultSchema } from "../contracts/executor.js";
import type { StepType } from "../contracts/step-type.js";
import { readCommandOutput } from "../executor/index.js";
import { stopOf } from "../step/interruption.js";
import { footprintSchema, tracked, trackingSchema, withFootprint } from "./footprint.js";
import { keepFiles } from "./keep-files.js";
import { noteCommand } from "./passed-command.js";
import { summarizeCommandResult } from "./summaries.js";
import { taskFilesSchema } from "./task.js";

/** The most stdout that a command task gives as its `text`. */
export const LARGEST_COMMAND_OUTPUT = 1024 * 1024;

const inputSchema = z.object({
  command: z.string(),
  strict: z.boolean().optional(),
  cwd: z.string(),
  env: z.record(z.string(), z.string()).optional(),
  timeoutMs: z.number(),
  setup: z.string().optional(),
  purpose: z.literal("check").optional(),
  tracking: trackingSchema.optional(),
  reads: z.array(z.string()).optional(),
  external: z.boolean().optional(),
  copiesAnswer: z.boolean().optional(),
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

/** One attempt of a command task. */
export const commandStep: StepType<z.infer<typeof inputSchema>, CommandAttempt> = {
  name: "command-task",
  input: inputSchema,
  result: resultSchema,
  async run(input, attempt): Promise<CommandAttempt> {
    const { cwd, env, timeoutMs, setup, purpose, tracking, mayRetry, copiesAnswer = true } = input;
    const command = input.strict ? strictCommand(input.command) : input.command;
    const call = { command, cwd, timeoutMs, setup, purpose, ...(env && { env }) };
    const { result, footprint } = await tracked(attempt, cwd, tracking, (witness) =>
      attempt.command("command", call, { witness }),
    );
    noteCommand(attempt, input, result, footprint);
    const output = await readCommandOutput(attempt.callDirectory("command"), { maxBytes: LARGEST_COMMAND_OUTPUT });
    const { text, truncated } = output;
    const retry = result.outcome === "lost" && mayRetry && !result.loss?.permanent ? "retry" : "end";
    return {
      result: { ...result, truncated },
      text: truncated ? text : text.replace(/\r?\n$/, ""),
      next: result.outcome === "cancelled" ? stopOf(attempt) : retry,
      footprint,
      files: await keepFiles(attempt, { answer: copiesAnswer ? text : undefined, footprint, cwd, env }),
    };
  },
  summarize: ({ result, footprint, files }, { tracking }) =>
    withFootprint({ ...summarizeCommandResult(result), files }, footprint, tracking),
};
