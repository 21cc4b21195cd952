import { randomUUID } from "node:crypto";
import { setMaxListeners } from "node:events";
import type { GrowthListener, SnapshotRules } from "@dogged/workspace";
import { type Command, type KindEvent, type Outcome, outcomeSchema, stepNameSchema } from "../contracts/events.js";
import type { Host } from "../contracts/host.js";
import { type Allowance, allowanceOf, type Spending } from "../contracts/limits.js";
import type { RunContext, StepOptions } from "../contracts/run-kind.js";
import { type OpenStep, type RunState, type StepRef, stepKey } from "../contracts/run-state.js";
import type { RunView } from "../contracts/run-view.js";
import type { ChildRequest, StepType } from "../contracts/step-type.js";
import { addUsage } from "../contracts/usage.js";
import { onAbort } from "../executor/signals.js";
import type { Journal, JournalListener } from "../run/journal.js";
import { type AttemptRunner, LiveAttempt } from "../step/attempt.js";
import type { StepServices } from "../step/services.js";
import { hostUnder, wrappersOn } from "../step/wrappers.js";
import { growthWarner } from "../store/growth.js";
import { snapshotsCache } from "../store/snapshots.js";
import { isolate, withApplyHint } from "../worktree/isolation.js";
import { abilitiesOf, hostWith } from "./abilities.js";
import { withAdvice } from "./advice.js";
import { driveExtended } from "./extend.js";
import { InboxReader } from "./inbox-reader.js";
import { failedOutcome, finalOutcome, isDiskFull, stoppingError } from "./outcomes.js";
import { packAttempts } from "./pack-attempts.js";
import { markUnsettled, unsettledOutcome } from "./unsettled.js";

/** What an owned run shares with the runs inside it. */
export interface Services extends StepServices {
  readonly host: Host;
  readonly onEvent: JournalListener;
  runChild(parent: Runner, request: ChildRequest, attempt: LiveAttempt): Promise<RunView | undefined>;
  tellChild(parent: Runner, name: string, commands: readonly Command[]): void;
  unwatched(): Services;
  /** Waits for the observers and closes the executors. They are made anew if they are needed again. */
  close(): Promise<void>;
}

/** Runs the steps of one run for the holder of its lease. */
export class Runner implements RunContext, AttemptRunner {
  readonly topJournal: Journal;
  readonly snapshots: AttemptRunner["snapshots"];
  readonly host: Host;
  readonly artifacts: string;
  readonly inbox: InboxReader;
  readonly env: Record<string, string> = {};
  readonly metered: Set<LiveAttempt> = new Set();
  /** A stop that the parent has asked for, until it has been applied here. It never rejects. */
  stopRequest: Promise<void> | undefined;
  keepsFiles = false;
  private readonly onGrowth: GrowthListener;
  private stopper = new AbortController();
  private readonly running = new Map<string, Promise<unknown>>();
  private readonly attempts = new Map<string, LiveAttempt>();
  private commandWaiters: (() => void)[] = [];
  private driving = false;
  private woken = false;
  /** From when the kind has given its outcome, work that it left behind may start no step. */
  private windingUp = false;

  constructor(
    readonly services: Services,
    readonly journal: Journal,
    readonly input: unknown,
    readonly rules: SnapshotRules,
    readonly parent: Runner | undefined,
  ) {
    this.topJournal = parent?.topJournal ?? journal;
    const { executor, remote } = journal.created;
    // A run can be cancelled without its executor's plugin.
    const kind = services.host.registry.executors.find(({ name }) => name === executor);
    const host = hostWith(services.host, abilitiesOf(kind ?? { remote: remote !== undefined }));
    this.host = hostUnder(host, wrappersOn(host, this.topJournal.state));
    this.onGrowth = parent?.onGrowth ?? growthWarner(journal.state.id, host.warn);
    this.snapshots = snapshotsCache(this.host.project, rules, this.onGrowth);
    this.artifacts = journal.paths.artifacts;
    this.inbox = new InboxReader(this.host, this.journal, (wake) => this.react(wake));
    setMaxListeners(0, this.signal, this.journal.broken);
    this.journal.broken.addEventListener("abort", () => this.onBroken(), { once: true });
    const cascade = (): void => journal.fail(parent?.journal.broken.reason);
    parent?.journal.broken.addEventListener("abort", cascade, { once: true, signal: journal.broken });
  }

  get state(): RunState {
    return this.journal.state;
  }

  get signal(): AbortSignal {
    return this.stopper.signal;
  }

  get isDriven(): boolean {
    return this.parent?.isDriven ?? this.driving;
  }

  checkSets(): ReturnType<AttemptRunner["checkSets"]> {
    return [...(this.parent?.checkSets() ?? []), ...(this.journal.kind.checkSets?.(this.state, this.input) ?? [])];
  }

  stopToAsk(): void {
    if (this.parent) this.parent.stopToAsk();
    else markUnsettled(this.host, this.state.id);
    if (!this.parent && this.driving && !this.state.stopping) this.command({ type: "pause", toAsk: true });
  }

  record(event: KindEvent): void {
    this.journal.record(event);
  }

  /** Applies a command from this process, as if it had come through the inbox. */
  command(command: Command): void {
    this.inbox.apply(randomUUID(), command);
  }

  async step<In, Result>(options: StepOptions, type: StepType<In, Result>, input: In): Promise<Result> {
    const key = stepKey(options);
    if (!this.journal.memory.results.has(key)) {
      await (this.running.get(key) ?? this.track(key, this.begin(options, type, input)));
    }
    return type.result.parse(await this.journal.payloads.load(this.journal.memory.results.get(key)?.result ?? {}));
  }

  finishedAt(ref: StepRef): number | undefined {
    return this.journal.memory.results.get(stepKey(ref))?.seq;
  }

  abort({ step, attempt }: StepRef, reason: string): void {
    const key = stepKey({ step, attempt });
    if (!this.state.open[key] || this.state.open[key].aborted) return;
    this.journal.record({ type: "step.aborted", step, attempt, reason });
    this.attempts.get(key)?.abort(reason);
  }

  spent(): Spending {
    const { state } = this;
    let { usage, calls } = state;
    for (const attempt of this.metered) {
      const live = attempt.spent();
      if (live) [usage, calls] = [addUsage(usage, live.usage), calls + live.calls];
    }
    return { usage, calls, timeMs: this.journal.time.timeMs };
  }

  allowance(): Allowance {
    const { maxCalls, maxTokens, maxCost, maxTimeMs } = this.state.limits;
    const outer = this.parent?.allowance() ?? {};
    return maxCalls || maxTokens || maxCost || maxTimeMs ? allowanceOf(this.state.limits, this.spent(), outer) : outer;
  }

  nextCommand(): Promise<void> {
    return this.signal.aborted ? Promise.resolve() : new Promise((resolve) => this.commandWaiters.push(resolve));
  }

  tellChild(name: string, commands: readonly Command[]): void {
    this.services.tellChild(this, name, commands);
  }

  child(request: ChildRequest, attempt: LiveAttempt): Promise<RunView | undefined> {
    return this.services.runChild(this, request, attempt);
  }

  /** Drives the run, once `admitted` resolves, until it stops, and records how. It rejects only if the journal breaks. */
  async drive(admitted?: () => Promise<void>): Promise<void> {
    this.driving = true;
    this.inbox.listen();
    this.react(false);
    for (;;) {
      this.woken = false;
      this.windingUp = false;
      const outcome = await this.driveKind(admitted);
      this.windingUp = true;
      const trouble = await this.endSteps(() => true);
      await packAttempts(this.host, this.journal, this.signal);
      // From here to the record nothing is awaited, so no command can slip in between.
      this.inbox.drain();
      const parked = outcome?.status === "blocked" || outcome?.status === "awaiting-approval";
      if (parked && this.woken && !this.state.stopping && this.state.unsettled.length === 0) continue;
      return this.stop(outcome && withAdvice(outcome, this.host, this.state), trouble);
    }
  }

  /** Without driving: answers the inbox, and carries out a pause or a cancel. `endAll` also ends a crash's leftovers. */
  async attend(endAll: boolean): Promise<void> {
    this.inbox.drain();
    const trouble = await this.endSteps((step) => endAll || Boolean(this.state.stopping || step.aside));
    if (trouble)
      this.host.warn(`A step of run ${this.state.id} could not be finished: ${trouble.message} ${trouble.hint}`);
    if (this.state.stopping) this.stop(undefined, undefined);
    this.renewSignal();
    await this.journal.durable();
  }

  /** Ends the steps of an operation, and starts no more. */
  interrupt(reason: unknown): void {
    this.halt(reason);
    for (const step of this.journal.broken.aborted ? [] : Object.values(this.state.open))
      this.abort(step, "interrupted");
  }

  /** Carries out a pause that a crash cut short, and stays ready to drive. */
  async finishPause(): Promise<void> {
    await this.endSteps(() => true);
    this.journal.record({ type: "run.stopped", status: "paused", reason: "requested" });
    this.renewSignal();
  }

  private renewSignal(): void {
    this.stopper = new AbortController();
    setMaxListeners(0, this.signal);
  }

  /** `undefined` if the kind gave way to a pause or a cancel. */
  private async driveKind(admitted?: () => Promise<void>): Promise<Outcome | undefined> {
    try {
      if (admitted) await admitted();
      const trouble = await this.endSteps((step) => step.aside === true);
      const obstacle = trouble ?? unsettledOutcome(this.state) ?? (await isolate(this));
      const own = async (): Promise<Outcome> =>
        withApplyHint(outcomeSchema.parse(await this.journal.kind.drive(this)), this.state);
      return obstacle ?? (await driveExtended(this, own));
    } catch (error) {
      this.journal.broken.throwIfAborted();
      return this.signal.aborted && error === this.signal.reason
        ? undefined
        : failedOutcome(error, this.state.id, this.host);
    }
  }

  private stop(outcome: Outcome | undefined, trouble: Outcome | undefined): void {
    this.journal.record({ type: "run.stopped", ...finalOutcome(this.state, outcome, trouble) });
    void this.inbox.close();
  }

  /** Gives a result to each chosen open step, by ending it or collecting it. Returns the first failure to do so. */
  private async endSteps(chosen: (step: OpenStep) => boolean): Promise<Outcome | undefined> {
    const open = Object.values(this.state.open).filter(chosen);
    const ending = open.map(async (step) => {
      const key = stepKey(step);
      this.abort(step, this.state.stopping ?? "abandoned");
      await (this.running.get(key) ??
        this.track(key, this.run(step, this.host.registry.stepType(step.stepType), true)));
    });
    const failed = (await Promise.allSettled(ending)).find((settled) => settled.status === "rejected");
    this.journal.broken.throwIfAborted();
    return failed && failedOutcome(failed.reason, this.state.id, this.host);
  }

  private react(wake: boolean): void {
    this.woken ||= wake;
    const { id, stopping, open } = this.state;
    if (stopping) this.halt(stoppingError(id));
    for (const [key, attempt] of this.attempts) {
      const reason = stopping ?? open[key]?.aborted;
      if (reason) attempt.abort(reason);
    }
    this.wakeWaiters();
  }

  private onBroken(): void {
    this.halt(this.journal.broken.reason);
    // Once every listener has run, calls have let go of their processes, so this ends only what is in this process.
    queueMicrotask(() => {
      for (const attempt of this.attempts.values()) attempt.abort("interrupted");
    });
  }

  private halt(reason: unknown): void {
    this.stopper.abort(reason);
    this.wakeWaiters();
  }

  private wakeWaiters(): void {
    for (const resolve of this.commandWaiters.splice(0)) resolve();
  }

  private track(key: string, work: Promise<void>): Promise<void> {
    const forget = (): void => void this.running.delete(key);
    this.running.set(key, work);
    work.then(forget, forget);
    return work;
  }

  /** Takes in a pause or a cancel of the runs around this one, and makes sure that they have no new owner. */
  private async checkParents(): Promise<void> {
    if (!this.parent) return this.journal.assertOwner();
    await this.parent.checkParents();
    this.parent.inbox.drain();
    await this.stopRequest;
  }

  private async begin(options: StepOptions, type: StepType, input: unknown): Promise<void> {
    const { journal } = this;
    const { step, attempt, label } = stepNameSchema.parse(options);
    const cutOff = this.state.open[stepKey(options)];
    if (cutOff) return this.run(cutOff, type, true, options.signal);
    // Any later owner must be able to end it.
    this.host.registry.stepType(type.name);
    const payload = await journal.payloads.store(input);
    const room = journal.room();
    if (room) await room;
    if (this.parent) await this.checkParents();
    this.inbox.drainOncePerBurst();
    this.signal.throwIfAborted();
    if (this.windingUp) throw stoppingError(this.state.id);
    const aside = this.driving ? undefined : true;
    journal.recordParsed({ type: "step.started", step, attempt, stepType: type.name, label, aside, input: payload });
    const open = this.state.open[stepKey(options)];
    if (open) return this.run(open, type, false, options.signal);
  }

  private async run(open: OpenStep, type: StepType, resumed: boolean, signal?: AbortSignal): Promise<void> {
    const { journal } = this;
    const key = stepKey(open);
    const attempt = new LiveAttempt(this, open, resumed);
    const aborted = this.state.stopping ?? open.aborted;
    if (aborted) attempt.abort(aborted);
    this.attempts.set(key, attempt);
    let stopListening: (() => void) | undefined;
    try {
      // A signal that merely follows the run's own must not turn a pause into a withdrawal.
      if (signal)
        stopListening = onAbort(signal, () => {
          if (!this.signal.aborted) this.abort(open, "withdrawn");
        });
      await journal.durable();
      const input = type.input.parse(await journal.payloads.load(open.input));
      const given = await type.run(input, attempt);
      const result = await journal.payloads.store(given);
      const progress = type.progress?.(given);
      const spent = attempt.spent();
      const finished = {
        type: "step.finished",
        step: open.step,
        attempt: open.attempt,
        result,
        ...(progress && { progress }),
      } as const;
      if (spent) journal.record({ ...finished, usage: spent.usage, ...(spent.calls && { childCalls: spent.calls }) });
      else journal.recordParsed(finished);
    } catch (error) {
      // Going on would put the machine's fault on record as the step's. Left open, its work is collected on resume.
      if (isDiskFull(error)) journal.fail(error);
      throw error;
    } finally {
      stopListening?.();
      this.attempts.delete(key);
      this.metered.delete(attempt);
    }
  }
}
