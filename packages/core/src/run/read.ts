// Reading a run, for a process that does not own it.
import { ignoring } from "@dogged/errors";
import { type Cursor, type Entry, readLog } from "@dogged/event-log";
import { type Snapshots, snapshotRulesSchema } from "@dogged/workspace";
import { type JournalEvent, journalEventSchema, type RunEventOf } from "../contracts/events.js";
import type { Host } from "../contracts/host.js";
import type { RunState } from "../contracts/run-state.js";
import { relocationOf } from "../store/former-places.js";
import { assertNotImported } from "../store/imported.js";
import { runPaths } from "../store/paths.js";
import { openPayloads } from "../store/payloads.js";
import { unknownRun } from "../store/run-ids.js";
import { openRunSnapshots } from "../store/snapshots.js";
import { readRun } from "./checkpoint.js";
import { loadInput, parseCreated } from "./fold.js";

/** The journal as it stands, with the paths of today. */
export async function* readEvents(host: Host, id: string, from?: Cursor): AsyncGenerator<Entry<JournalEvent>> {
  const paths = runPaths(host.project, id);
  const relocate = relocationOf(paths);
  for await (const entry of readLog(paths.journal, { schema: journalEventSchema, from })) yield relocate(entry);
}

async function readCreated(host: Host, id: string): Promise<RunEventOf<"run.created">> {
  for await (const { event } of readEvents(host, id)) return parseCreated(event, id);
  throw unknownRun(id, host.project);
}

/** `undefined` if there is no such run. */
export async function findRun(host: Host, id: string): Promise<RunState | undefined> {
  return (await readRun(host, id).catch(ignoring("unknown-run")))?.state;
}

/** A run's present state, and the input that it was created with. */
export async function loadRun(host: Host, id: string): Promise<{ state: RunState; input: unknown }> {
  return { state: (await readRun(host, id)).state, input: await loadInput(host, await readCreated(host, id)) };
}

/** A run's snapshots, under the rules frozen at its start. New ones are of its own folder, or else of `folder`. */
export async function readSnapshots(host: Host, id: string, folder?: string): Promise<Snapshots> {
  const created = await readCreated(host, id);
  assertNotImported(created);
  const rules = snapshotRulesSchema.parse(await openPayloads(runPaths(host.project, id)).load(created.rules));
  const { root } = created.isolation ? (await readRun(host, id)).state : created;
  return openRunSnapshots(host.project, folder ?? root, rules);
}
