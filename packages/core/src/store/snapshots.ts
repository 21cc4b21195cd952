import { readLog } from "@dogged/event-log";
import { openSnapshots, type Snapshots, snapshotRulesSchema } from "@dogged/workspace";
import type { Host } from "../plugin/host.js";
import { journalEventSchema, runEventSchema } from "../run/events.js";
import { relocationOf } from "./former-places.js";
import { assertNotImported } from "./imported.js";
import { projectPaths, runPaths } from "./paths.js";
import { openPayloads } from "./payloads.js";
import { unknownRun } from "./run-ids.js";

/** A run's snapshots, under the rules frozen at its start, for a process that does not own it. */
export async function readSnapshots(host: Host, id: string): Promise<Snapshots> {
  const paths = runPaths(host.project, id);
  for await (const { event } of readLog(paths.journal, { schema: journalEventSchema })) {
    const created = runEventSchema.parse(relocationOf(paths)(event));
    if (created.type !== "run.created") break;
    assertNotImported(created);
    const rules = snapshotRulesSchema.parse(await openPayloads(paths).load(created.rules));
    return openSnapshots({ root: created.root, store: projectPaths(host.project).snapshots, rules });
  }
  throw unknownRun(id, host.project);
}
