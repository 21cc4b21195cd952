import { readLog } from "@dogged/event-log";
import { journalEventSchema, runEventSchema } from "../contracts/events.js";
import type { Host } from "../contracts/host.js";
import type { RunState } from "../contracts/run-state.js";
import { readRun } from "./checkpoint.js";
import { loadInput } from "./fold.js";
import { runPaths } from "./paths.js";
import { unknownRun } from "./run-ids.js";

/** A run's present state, and the input that it was created with, for a process that does not own it. */
export async function loadRun(host: Host, id: string): Promise<{ state: RunState; input: unknown }> {
  const { state } = await readRun(host, id);
  for await (const { event } of readLog(runPaths(host.project, id).journal, { schema: journalEventSchema })) {
    const created = runEventSchema.parse(event);
    if (created.type === "run.created") return { state, input: await loadInput(host, created) };
  }
  throw unknownRun(id, host.project);
}
