import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { DoggedError, PROGRAM } from "@dogged/errors";
import { type Log, openLog } from "@dogged/event-log";
import { makeDirectory, systemDisk, writeDurably } from "@dogged/system";
import { isRunEvent, type JournalEvent, journalEventSchema, payloadsOf, runEventSchema } from "../contracts/events.js";
import type { Host } from "../contracts/host.js";
import type { Project } from "../contracts/project.js";
import { foldJournal } from "../run/fold.js";
import { readEvents } from "../run/read.js";
import { projectPaths, runPaths } from "../store/paths.js";
import { openPayloads } from "../store/payloads.js";
import { ensureProject } from "../store/project.js";
import { assertPlainId, topRunId } from "../store/run-ids.js";

/** A run's events with every large value in place, so that they stand alone. */
export async function* wholeEvents(host: Host, id: string): AsyncGenerator<JournalEvent> {
  const payloads = openPayloads(runPaths(host.project, id));
  for await (const { event } of readEvents(host, id)) {
    const whole: Record<string, unknown> = {};
    for (const [field, payload] of isRunEvent(event) ? payloadsOf(event) : []) {
      whole[field] = { value: await payloads.load(payload) };
    }
    yield { ...event, ...whole };
  }
}

function refuse(message: string): never {
  throw new DoggedError("invalid-archive", message, { hint: "Export the run again. Nothing was imported." });
}

/**
 * Builds a copy of a run from elsewhere, and of the runs inside it, out of sight. Such a run is marked as imported:
 * it can be read and removed, and never gets an owner, so nothing in it is ever run or signalled.
 */
export class RunImport {
  private readonly staging: Project;
  private readonly logs = new Map<string, { log: Log<JournalEvent>; stopped: boolean; at: number }>();

  constructor(
    private readonly host: Host,
    private readonly id: string,
  ) {
    assertPlainId(id);
    this.staging = { ...host.project, directory: join(projectPaths(host.project).runs, `.import-${randomUUID()}`) };
    this.assertFree();
  }

  async addEvent(run: string, event: JournalEvent): Promise<void> {
    if (topRunId(run) !== this.id || !/^[\w.+-]{1,200}$/.test(run))
      refuse(`The archive of ${this.id} holds the run ${JSON.stringify(run.slice(0, 200))}, which is no part of it.`);
    const paths = runPaths(this.staging, run);
    const known = this.logs.get(run);
    const stored: Record<string, unknown> = {};
    if (isRunEvent(event)) {
      const { data } = runEventSchema.safeParse(event);
      if (!data) refuse(`The archive has a ${event.type} event that this version cannot read.`);
      for (const [field, { value }] of payloadsOf(data)) stored[field] = await openPayloads(paths).store(value);
    }
    if ((event.type === "run.created") === Boolean(known) || (!known && event.id !== run)) {
      refuse(`The archive's journal of ${run} does not begin as it should.`);
    }
    if (!known) Object.assign(stored, { imported: true, root: this.host.project.root, writes: false, labels: {} });
    await ensureProject(this.host.project);
    const entry = known ?? { log: await openLog(paths.journal, { schema: journalEventSchema }), stopped: false, at: 0 };
    this.logs.set(run, entry);
    if (event.type === "run.stopped" || event.type === "run.resumed") entry.stopped = event.type === "run.stopped";
    entry.at = event.at;
    await entry.log.append({ ...event, ...stored });
  }

  /** `path` is relative to the run's folder, and must lie in a part of it that holds files for people. */
  async addFile(run: string, path: string, text: string): Promise<void> {
    const parts = path.split("/");
    const isPlain = parts.every((part) => part !== "" && part !== "." && part !== ".." && !part.includes("\0"));
    const isOurs =
      parts.length > 1 ? ["artifacts", "undone"].includes(parts[0] ?? "") : /^(receipt\.json|logs\.jsonl)$/.test(path);
    if (!isPlain || !isOurs)
      refuse(`The archive names the path ${JSON.stringify(path.slice(0, 200))}, which is not allowed.`);
    if (!this.logs.has(run)) refuse(`The archive has a file of ${run.slice(0, 200)}, but not its journal.`);
    const target = join(runPaths(this.staging, run).directory, ...parts);
    await makeDirectory(dirname(target));
    await writeDurably(target, text);
  }

  /** Checks that every run can be read, and then brings them into sight. */
  async finish(): Promise<void> {
    if (!this.logs.has(this.id)) refuse(`The archive has no journal of ${this.id}.`);
    for (const [run, { log, stopped, at }] of this.logs) {
      if (!stopped) await log.append({ type: "run.stopped", status: "paused", reason: "runner-died", at });
      await log.close();
      await foldJournal({ ...this.host, project: this.staging }, run);
    }
    this.assertFree();
    // The outermost run goes last, so that it is never seen without its parts.
    for (const run of [...this.logs.keys()].sort().reverse()) {
      const target = runPaths(this.host.project, run).directory;
      if (run !== this.id) await systemDisk.remove(target);
      await systemDisk.rename(runPaths(this.staging, run).directory, target);
    }
    await systemDisk.syncDirectory(projectPaths(this.host.project).runs);
  }

  /** Call it in any case. */
  async close(): Promise<void> {
    for (const { log } of this.logs.values()) await log.close();
    await systemDisk.remove(this.staging.directory);
  }

  private assertFree(): void {
    if (!existsSync(runPaths(this.host.project, this.id).directory)) return;
    throw new DoggedError("run-exists", `There is already a run ${this.id}.`, {
      hint: `Import it in another project, or remove that one first: ${PROGRAM} clear ${this.id}`,
    });
  }
}
