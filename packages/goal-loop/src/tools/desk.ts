import { appendFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import type { Signal } from "../machine/claims.js";
import { claimSchema, type Report, reportSchema } from "../machine/events.js";

// A desk is a directory of one attempt. The worker's tools read the goal from it and leave their calls on it.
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

export function openDesk(desk: string, brief: Brief): void {
  writeFileSync(join(desk, BRIEF), JSON.stringify(brief), { mode: 0o600 });
}

export function readBrief(desk: string): Brief {
  return briefSchema.parse(JSON.parse(readFileSync(join(desk, BRIEF), "utf8")));
}

export function isDeskOpen(desk: string): boolean {
  return existsSync(join(desk, BRIEF)) && !existsSync(join(desk, CLOSED));
}

export function leaveCall(desk: string, call: ToolCall): void {
  // The leading newline keeps a line that a kill tore from spoiling this one.
  appendFileSync(join(desk, CALLS), `\n${JSON.stringify(call)}\n`, { mode: 0o600, flush: true });
}

function parseCall(line: string): ToolCall[] {
  try {
    return [toolCallSchema.parse(JSON.parse(line))];
  } catch (error) {
    // A torn line was never acknowledged to the worker.
    if (error instanceof SyntaxError || error instanceof z.ZodError) return [];
    throw error;
  }
}

/** Refuses all later calls, and reads those that were made. The last claim or block stands. */
export function closeDesk(desk: string, clean: (text: string) => string): Signal & { reports: Report[] } {
  writeFileSync(join(desk, CLOSED), "", { mode: 0o600 });
  const text = existsSync(join(desk, CALLS)) ? readFileSync(join(desk, CALLS), "utf8") : "";
  const calls = text.split("\n").filter(Boolean).flatMap(parseCall);
  const reports = calls
    .filter((call) => call.type === "report")
    .slice(-5)
    .map(({ summary, nextStep }) => ({ summary: clean(summary), nextStep: nextStep && clean(nextStep) }));
  const last = calls.findLast((call) => call.type !== "report");
  if (last?.type === "block") return { reports, block: clean(last.reason) };
  return last
    ? { reports, claim: { summary: clean(last.summary), evidence: last.evidence && clean(last.evidence) } }
    : { reports };
}
