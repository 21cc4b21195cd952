import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { appendJsonLine, readJsonLines } from "@dogged/system";
import { z } from "zod";
import type { Signal } from "../machine/claims.js";
import { claimSchema, type Report, reportSchema } from "../machine/events.js";

// The worker's tools read the goal from a directory in their attempt's, and leave their calls there.
const BRIEF = "goal.json";
const CALLS = "tool-calls.jsonl";
const CLOSED = "tool-calls.closed";

const briefSchema = z.object({
  goal: z.record(z.string(), z.unknown()),
  /** Where `save_artifact` writes; absent where it is not offered. */
  artifacts: z.string().optional(),
});
export type Brief = z.infer<typeof briefSchema>;

const toolCallSchema = z.discriminatedUnion("type", [
  reportSchema.extend({ type: z.literal("report") }),
  claimSchema.extend({ type: z.literal("claim") }),
  z.object({ type: z.literal("block"), reason: z.string() }),
]);
export type ToolCall = z.infer<typeof toolCallSchema>;

/** Apart from the attempt's other files, as a sandboxed worker may write to it. An earlier version used the attempt's own. */
export function toolDirectoryIn(attempt: string): string {
  const directory = existsSync(join(attempt, BRIEF)) ? attempt : join(attempt, "tools");
  mkdirSync(directory, { recursive: true, mode: 0o700 });
  return directory;
}

export function acceptToolCalls(directory: string, brief: Brief): void {
  writeFileSync(join(directory, BRIEF), JSON.stringify(brief), { mode: 0o600 });
}

export function readBrief(directory: string): Brief {
  return briefSchema.parse(JSON.parse(readFileSync(join(directory, BRIEF), "utf8")));
}

export function acceptsToolCalls(directory: string): boolean {
  return existsSync(join(directory, BRIEF)) && !existsSync(join(directory, CLOSED));
}

export function leaveCall(directory: string, call: ToolCall): void {
  appendJsonLine(join(directory, CALLS), call, { flush: true });
}

/** Refuses all later calls, and reads those that were made. The last claim or block stands. */
export function collectToolCalls(directory: string, clean: (text: string) => string): Signal & { reports: Report[] } {
  // The worker may have left a link of that name.
  rmSync(join(directory, CLOSED), { force: true, recursive: true });
  writeFileSync(join(directory, CLOSED), "", { mode: 0o600 });
  // A torn line was never acknowledged to the worker.
  const calls = readJsonLines(join(directory, CALLS)).flatMap((json) => toolCallSchema.safeParse(json).data ?? []);
  const reports = calls
    .filter((call) => call.type === "report")
    .slice(-5)
    .map(({ summary, nextStep }) => ({ summary: clean(summary), nextStep: nextStep && clean(nextStep) }));
  const last = calls.findLast((call) => call.type !== "report");
  if (last?.type === "block") return { reports, block: clean(last.reason) };
  if (!last) return { reports };
  return { reports, claim: { summary: clean(last.summary), evidence: last.evidence && clean(last.evidence) } };
}
