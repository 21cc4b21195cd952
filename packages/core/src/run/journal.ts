import { DoggedError, hasCode, messageOf, PROGRAM } from "@dogged/errors";
import { type Cursor, type Entry, type Log, markLog, openLog } from "@dogged/event-log";
import type { Lease } from "@dogged/locks-and-leases";
import {
  type Command,
  isRunEvent,
  type JournalEvent,
  journalEventSchema,
  type KindEvent,
  type Payload,
  type RunEvent,
  type RunEventOf,
} from "../contracts/events.js";
import type { Host } from "../contracts/host.js";
import type { RunKind } from "../contracts/run-kind.js";
import { type RunState, stepKey } from "../contracts/run-state.js";
import { assertNotImported } from "../store/imported.js";
import type { Answer } from "../store/inbox.js";
import { type RunPaths, runPaths } from "../store/paths.js";
import { openPayloads, type Payloads } from "../store/payloads.js";
import { unknownRun } from "../store/run-ids.js";
import { saveView } from "../store/saved-view.js";
import { Backpressure } from "./backpressure.js";
import { saveCheckpoint } from "./checkpoint.js";
import { foldJournal, parseEvent } from "./fold.js";
import { applyEvent, initialState } from "./state.js";
import { TimeSheet } from "./time-sheet.js";
import { viewOf } from "./view.js";

const FEWEST_EVENTS_PER_CHECKPOINT = 500;
const SHORTEST_MS_BETWEEN_CHECKPOINTS = 1000;

/** Called in order with each event, once it is on disk. It must not throw. */
export type JournalListener = (event: JournalEvent, state: Readonly<RunState>) => void;

/** What only a run's owner needs to remember. */
class Memory {
  created: RunEventOf<"run.created"> | undefined;
  readonly results = new Map<string, { readonly seq: number; readonly result: Payload }>();
  readonly answers = new Map<string, Answer & { readonly command: Command }>();
  readonly reports: RunEventOf<"step.changed">[] = [];

  take(event: KindEvent, seq: number): void {
    if (!isRunEvent(event)) return;
    if (event.type === "step.finished") this.results.set(stepKey(event), { seq, result: event.result });
    else if (event.type === "command.applied")
      this.answers.set(event.requestId, { command: event.command, wake: event.wake });
    else if (event.type === "command.refused")
      this.answers.set(event.requestId, { command: event.command, error: event.error });
    else if (event.type === "step.changed") this.reports.push(event);
    else if (event.type === "run.created") this.created = event;
  }
}

/** A run's journal in the hands of its owner. The state runs ahead of the disk; nothing acts on it before `durable`. */
export class Journal {
  readonly kind: RunKind;
  readonly paths: RunPaths;
  readonly payloads: Payloads;
  readonly time: TimeSheet;
  /** Called after each event has changed the state, before it is on disk. */
  onRecord: (() => void) | undefined;
  private readonly breaker = new AbortController();
  private seq: number;
  private readonly backpressure = new Backpressure(() => this.written);
  private closing = false;
  private frozen: { readonly json: string; readonly seq: number } | undefined;
  private cursor: Cursor | undefined;
  private nextCheckpoint: number;
  private lastCheckpointAt = -Infinity;
  private written: Promise<void> = Promise.resolve();
  private checkpointed: Promise<void> = Promise.resolve();

  private constructor(
    private readonly host: Host,
    readonly lease: Lease,
    private readonly log: Log<JournalEvent>,
    private readonly listener: JournalListener,
    readonly created: RunEventOf<"run.created">,
    readonly state: RunState,
    readonly memory: Memory = new Memory(),
    private readonly seqAtOpening: number = 0,
  ) {
    this.kind = host.registry.runKind(state.kind);
    this.paths = runPaths(host.project, state.id);
    this.payloads = openPayloads(this.paths);
    this.time = new TimeSheet(host, state, seqAtOpening === 0);
    this.seq = seqAtOpening;
    this.nextCheckpoint = seqAtOpening + FEWEST_EVENTS_PER_CHECKPOINT;
    lease.signal.addEventListener("abort", () => this.fail(lease.signal.reason), { once: true });
  }

  static async create(
    host: Host,
    lease: Lease,
    created: RunEventOf<"run.created">,
    input: unknown,
    listener: JournalListener,
  ): Promise<Journal> {
    const log = await openLog(runPaths(host.project, created.id).journal, { schema: journalEventSchema, fence: lease });
    const at = host.clock.now();
    const state = initialState(created, at, host.registry.runKind(created.kind).initial(input));
    const journal = new Journal(host, lease, log, listener, created, state);
    journal.append({ ...created }, at);
    await journal.written;
    if (!journal.broken.aborted) return journal;
    await log.close();
    throw journal.broken.reason;
  }

  static async open(host: Host, lease: Lease, id: string, listener: JournalListener): Promise<Journal> {
    const memory = new Memory();
    const visit = memory.take.bind(memory);
    // Opening the log settles where the last owner's part ends, so the fold is brought up to date afterwards.
    const early = await foldJournal(host, id, undefined, visit);
    assertNotImported(early.state);
    // Where the file system ignores case, another spelling finds the same journal, but would hold another lease.
    if (early.state.id !== id) throw unknownRun(id, host.project);
    const paths = runPaths(host.project, id);
    const log = await openLog(paths.journal, { schema: journalEventSchema, fence: lease, from: early.cursor });
    try {
      const { state, seq } = await foldJournal(host, id, early, visit);
      if (!memory.created) throw new Error(`Run ${id} was folded without its first event.`);
      if (log.repairs.length > 0) host.warn(`The journal of run ${id} ended in a torn record, which was set aside.`);
      return new Journal(host, lease, log, listener, memory.created, state, memory, seq);
    } catch (error) {
      await log.close();
      throw error;
    }
  }

  /** Fires once nothing more can be recorded: the run has a new owner, or the disk failed. */
  get broken(): AbortSignal {
    return this.breaker.signal;
  }

  record(event: RunEvent | KindEvent): void {
    this.broken.throwIfAborted();
    const parsed = parseEvent(event);
    this.recordParsed(parsed === event ? Object.assign({}, event) : parsed);
  }

  /** Takes over an event in which all that came from outside the core has been parsed already. */
  recordParsed(event: RunEvent | KindEvent): void {
    this.broken.throwIfAborted();
    if (this.closing) throw new Error(`${event.type} was recorded after run ${this.state.id} had been given up.`);
    const at = this.host.clock.now();
    this.recordTime(at);
    this.apply(event, at);
  }

  /** Puts on record at once that the calendar has parted from working time, if it has. */
  correctTime(): void {
    if (this.time.isOff) this.recordTime(this.host.clock.now());
  }

  private recordTime(at: number): void {
    const workedMs = this.time.correction(at);
    if (workedMs !== undefined) this.apply({ type: "run.timed", workedMs }, at);
  }

  private apply(event: RunEvent | KindEvent, at: number): void {
    try {
      applyEvent(this.state, event, at, this.kind, this.seq > this.seqAtOpening);
    } catch (error) {
      // The state may be half changed, so it must not be acted on or checkpointed.
      this.fail(error);
      throw this.broken.reason;
    }
    this.append(event, at);
    this.onRecord?.();
  }

  /** What a new step should wait for, if the disk is far behind. */
  room(): Promise<void> | undefined {
    return this.backpressure.admit(this.seq - (this.cursor?.seq ?? this.seqAtOpening));
  }

  /** Resolves when all that was recorded is on disk and this is still the owner. */
  durable(): Promise<void> {
    return this.written.then(this.assertUnbroken);
  }

  async assertOwner(): Promise<void> {
    await this.durable();
    await this.lease.assertHeld().catch((error: unknown) => this.fail(error));
    this.broken.throwIfAborted();
  }

  /** Stops all further recording. The first cause is kept. */
  fail(cause: unknown): void {
    const { id } = this.state;
    const error = hasCode(cause, "lease-lost", "log-taken-over")
      ? new DoggedError("run-taken-over", `Another process has taken over run ${id}.`, {
          hint: `${PROGRAM} wait ${id}`,
          cause,
        })
      : new DoggedError("journal-failed", `Run ${id} stopped, as it cannot be recorded: ${messageOf(cause)}`, {
          hint: `Mend the cause, then: ${PROGRAM} resume ${id}`,
          cause,
        });
    this.breaker.abort(error);
  }

  async close(): Promise<void> {
    this.closing = true;
    await this.written;
    await this.checkpointed;
    const { state, cursor, seq } = this;
    if (cursor && !this.broken.aborted) await saveCheckpoint(this.host, { state, cursor, seq });
    await this.log.close();
    if (state.outcome && !this.broken.aborted) await this.keepView();
  }

  /** A failure costs only speed, so it is a warning. */
  private async keepView(): Promise<void> {
    const { host } = this;
    try {
      const mark = markLog(this.paths.journal);
      // A successor's records would be in the mark, but not in this state.
      await this.lease.assertHeld();
      saveView(host.project, mark, viewOf(host, this.state), this.kind.stateVersion);
    } catch (error) {
      host.warn(`The view of run ${this.state.id} was not saved, which loses nothing: ${messageOf(error)}`);
    }
  }

  /** Takes `event` over, and adds the time to it. */
  private append(event: KindEvent, at: number): void {
    const seq = ++this.seq;
    this.memory.take(event, seq);
    this.written = this.log.append(Object.assign(event, { at }) as JournalEvent).then(this.onStored, this.onRefused);
    // Open steps are most of a state, and are soon out of date.
    if (seq >= this.nextCheckpoint + 4 * this.state.openSteps) this.checkpointAt(seq, at);
  }

  private readonly onStored = ({ cursor, event }: Entry<JournalEvent>): void => {
    this.cursor = cursor;
    this.listener(event, this.state);
    if (cursor.seq !== this.frozen?.seq) return;
    const { json, seq } = this.frozen;
    this.frozen = undefined;
    const save = (): Promise<void> => saveCheckpoint(this.host, { state: JSON.parse(json), cursor, seq });
    this.checkpointed = this.checkpointed.then(save);
  };

  private readonly assertUnbroken = (): void => this.broken.throwIfAborted();

  private readonly onRefused = (error: unknown): void => this.fail(error);

  /** Freezes the state, to be saved once its last event is on disk. */
  private checkpointAt(seq: number, at: number): void {
    // Within one burst of events, the next checkpoint would be out of date before it was saved.
    if (this.frozen || Math.abs(at - this.lastCheckpointAt) < SHORTEST_MS_BETWEEN_CHECKPOINTS) return;
    this.lastCheckpointAt = at;
    const json = JSON.stringify(this.state);
    this.frozen = { json, seq };
    // A large state is saved less often, so that checkpoints stay a small share of the work.
    this.nextCheckpoint = seq + Math.max(FEWEST_EVENTS_PER_CHECKPOINT, json.length / 20);
  }
}
