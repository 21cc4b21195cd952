import { DEFAULT_LIMITS, limitsSchema, type Project, runPaths } from "@dogged/core";
import { readLog } from "@dogged/event-log";
import { z } from "zod";

const eventSchema = z.looseObject({ type: z.string() });
const limitingSchema = z.object({ type: z.enum(["run.created", "run.resumed"]), limits: limitsSchema });

/** The turn timeout of a run as it now stands. A request does not tell its driver. */
export async function turnTimeoutOf(project: Project, run: string): Promise<number> {
  let timeoutMs: number = DEFAULT_LIMITS.turnTimeoutMs;
  for await (const { event } of readLog(runPaths(project, run).journal, { schema: eventSchema })) {
    timeoutMs = limitingSchema.safeParse(event).data?.limits.turnTimeoutMs ?? timeoutMs;
  }
  return timeoutMs;
}
