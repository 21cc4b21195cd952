import { mkdirSync } from "node:fs";
import { messageOf } from "@dogged/errors";
import { sleepUnlessAborted, workTime } from "@dogged/system";
import { plainText } from "@dogged/text";
import type { Finding } from "@dogged/verifier/schema";
import type { Snapshots } from "@dogged/workspace";
import { z } from "zod";
import type { FileReport, RunEventOf, Unsettled } from "../contracts/events.js";
import type {
  AgentCall,
  AgentResult,
  CallContext,
  CommandCall,
  CommandResult,
  Witness,
} from "../contracts/executor.js";
import type { Host } from "../contracts/host.js";
import type { Allowance, Limits, Spending } from "../contracts/limits.js";
import type { OpenStep, StepRef } from "../contracts/run-state.js";
import type { RunView } from "../contracts/run-view.js";
import type { Attempt, CallOptions, ChildRequest, NoteOptions, WaitOptions } from "../contracts/step-type.js";
import { addUsage, NO_USAGE } from "../contracts/usage.js";
import type { Verified } from "../contracts/verified.js";
import { describeFileReport } from "../guard/reports.js";
import { storedConcerns } from "../run/concerns.js";
import type { Journal } from "../run/journal.js";
import { replaceFile } from "../store/json-files.js";
import { secretArgsOf } from "../store/secret-args.js";
import { heldTo, heldUntil, holdIfLimited, refusalOf, takeLaunch, warnOfUnseen } from "./admission.js";
import { type WrappingRunner, wrappingOf } from "./call-wrapping.js";
import { inheritedEnvironment } from "./environment.js";
import { type Call, originOf, warnOfWithheld } from "./origin.js";
import type { StepServices } from "./services.js";

/** What an attempt needs of the runner that it belongs to. */
export interface AttemptRunner extends WrappingRunner {
  readonly services: StepServices;
  readonly host: Host;
  readonly journal: Journal;
  /** The journal of the outermost run, where a usage limit holds back all calls. */
  readonly topJournal: Journal;
  /** The attempts that have spent something that is not yet on record. */
  readonly metered: Set<LiveAttempt>;
  /** What the runs around this one add to its calls' environment. */
  readonly env: Readonly<Record<string, string>>;
  allowance(): Allowance;
  /** Whether the outermost run is being driven, and not only given a command. */
  readonly isDriven: boolean;
  snapshots(root: string, include?: readonly string[]): Snapshots;
  /** Has the outermost run stop, if it is being driven. */
  stopToAsk(): void;
  child(request: ChildRequest, attempt: LiveAttempt): Promise<RunView | undefined>;
}

/** A timer does not notice that the machine has slept or the clock was set, so a wait looks at the clock this often. */
const WAIT_SLICE_MS = 2000;

type Spent = Omit<Spending, "timeMs">;

export class LiveAttempt implements Attempt {
  readonly step: string;
  readonly attempt: number;
  readonly runId: string;
  readonly runCreatedAt: number;
  readonly root: string;
  readonly artifacts: string;
  readonly limits: Limits;
  readonly host: Host;
  readonly startedAt: number;
  private controller: AbortController | undefined;
  /** By call or child run. A meter is read at any time, so budgets see calls in flight. */
  private meters: Map<string, () => Spent> | undefined;

  constructor(
    private readonly runner: AttemptRunner,
    private readonly open: OpenStep,
    readonly resumed: boolean,
  ) {
    const { state, paths } = runner.journal;
    this.step = open.step;
    this.attempt = open.attempt;
    this.startedAt = open.startedAt;
    this.runId = state.id;
    this.runCreatedAt = state.createdAt;
    this.root = state.root;
    this.limits = state.limits;
    this.artifacts = paths.artifacts;
    this.host = runner.host;
  }

  // Made on first use: a signal costs more than a whole step that does nothing.
  get signal(): AbortSignal {
    this.controller ??= new AbortController();
    return this.controller.signal;
  }

  abort(reason: string): void {
    this.controller ??= new AbortController();
    this.controller.abort(reason);
  }

  meter(name: string, read: () => Spent): void {
    this.meters ??= new Map();
    this.meters.set(name, read);
    this.runner.metered.add(this);
  }

  /** `calls` counts only those of child runs: the attempt's own are in the journal already. */
  spent(): Spent | undefined {
    if (!this.meters) return undefined;
    const parts = [...this.meters.values()].map((read) => read());
    return parts.reduce((a, b) => ({ usage: addUsage(a.usage, b.usage), calls: a.calls + b.calls }));
  }

  directory(): string {
    const directory = this.runner.journal.paths.attempt(this);
    mkdirSync(directory, { recursive: true, mode: 0o700 });
    return directory;
  }

  callDirectory(name: string): string {
    return this.runner.journal.paths.call(this, name);
  }

  async note(key: string, value: unknown, { withNextCall }: NoteOptions = {}): Promise<void> {
    const { journal } = this.runner;
    journal.record({ type: "step.noted", ...this.ref, key, note: await journal.payloads.store(value) });
    if (!withNextCall) await journal.durable();
  }

  async recall<Value>(key: string, schema: z.ZodType<Value>): Promise<Value | undefined> {
    const found = this.open.notes.findLast((note) => note.key === key);
    return found && schema.parse(await this.runner.journal.payloads.load(found.note));
  }

  async once<Value>(
    key: string,
    schema: z.ZodType<Value>,
    work: () => Promise<Value>,
    options?: NoteOptions,
  ): Promise<Value> {
    if (!this.open.notes.some((note) => note.key === key)) await this.note(key, await work(), options);
    return (await this.recall(key, schema)) as Value;
  }

  async agent(name: string, call: AgentCall, options: CallOptions = {}): Promise<AgentResult> {
    const { services, topJournal } = this.runner;
    const driver = this.host.registry.driver(call.agent.driver);
    const executor = await this.executor();
    const { witness } = options;
    const origin = await this.origin(name, call, witness);
    const isNew = !this.hasCalled(name);
    const until = (): number => heldUntil(topJournal, call.agent);
    const release = call.outsideCap ? undefined : await takeLaunch(this, services.launches, isNew, until, options);
    let usage = NO_USAGE;
    try {
      // From this check to the record of the call nothing is awaited, so calls that start together cannot overshoot.
      const left = options.withinBudget ? this.runner.allowance() : {};
      const signal = options.signal ? AbortSignal.any([this.signal, options.signal]) : this.signal;
      const refusal = isNew && !signal.aborted ? refusalOf(left, until(), options, this.host.clock.now()) : undefined;
      if (refusal) return refusal;
      this.meter(name, () => ({ usage, calls: 0 }));
      const context = this.callContext(name, call, signal);
      const result = await executor.agent({ ...heldTo(call, left), env: this.environment(call.env) }, driver, {
        ...context,
        origin,
        witness: executor.witnesses ? witness : undefined,
        async beforeStart(): Promise<void> {
          await options.beforeStart?.();
          if (!executor.witnesses) await witness?.beginInPlace();
        },
        onActivity(activity): void {
          if (activity.type === "usage") usage = addUsage(usage, activity.usage);
          context.onActivity(activity);
        },
      });
      usage = result.usage;
      holdIfLimited(topJournal, call.agent, result);
      warnOfUnseen(topJournal, call.agent, result, this.runner.allowance(), this.host);
      const outOfTime =
        options.withinBudget && result.endedBy === "timeout" && (this.runner.allowance().time ?? 1) <= 0;
      return outOfTime ? { ...result, outcome: "cancelled", endedBy: "allowance" } : result;
    } finally {
      release?.();
    }
  }

  async command(name: string, call: CommandCall, { witness }: CallOptions = {}): Promise<CommandResult> {
    const executor = await this.executor();
    const origin = await this.origin(name, call, witness);
    if (!executor.witnesses && !this.signal.aborted) await witness?.beginInPlace();
    const given = { origin, witness: executor.witnesses ? witness : undefined };
    const context = { ...this.callContext(name, call, this.signal), ...given };
    const result = await executor.command({ ...call, env: this.environment(call.env) }, context);
    if (!result.loss) return result;
    // Masked here, as whoever shows the reason may first shorten it.
    return { ...result, loss: { ...result.loss, reason: this.host.redact(plainText(result.loss.reason)) } };
  }

  async sleepUntil(at: number, { atMostMs = Infinity, forPerson, pollsFor }: WaitOptions = {}): Promise<boolean> {
    const { clock } = this.host;
    const { journal } = this.runner;
    const { signal } = this;
    const end = workTime(clock) + atMostMs;
    const left = (): number => Math.min(at - clock.now(), end - workTime(clock));
    if (left() > 0 && !signal.aborted) this.showWaiting(Math.min(at, clock.now() + atMostMs), pollsFor);
    if (!forPerson) journal.time.sleepers++;
    while (left() > 0 && !signal.aborted) await sleepUnlessAborted(clock, Math.min(left(), WAIT_SLICE_MS), { signal });
    if (!forPerson) journal.time.sleepers--;
    journal.broken.throwIfAborted();
    return left() <= 0;
  }

  /** `undefined`: it is at work again. */
  showWaiting(until: number | undefined, pollsFor?: string): void {
    const { journal } = this.runner;
    if (this.open.wakeAt !== until && !journal.broken.aborted)
      journal.record({ type: "step.waiting", ...this.ref, until, for: pollsFor });
  }

  child(request: ChildRequest): Promise<RunView | undefined> {
    return this.runner.child(request, this);
  }

  snapshots(root: string = this.root, include?: readonly string[]): Snapshots {
    return this.runner.snapshots(root, include);
  }

  reports(): readonly RunEventOf<"step.changed">[] {
    return this.runner.journal.memory.reports;
  }

  async report(files: FileReport): Promise<void> {
    const isSame = (known: RunEventOf<"step.changed">): boolean =>
      known.step === this.step &&
      known.attempt === this.attempt &&
      known.before === files.before &&
      known.after === files.after;
    if (this.resumed && !files.child && this.reports().some(isSame)) return;
    this.runner.journal.record({ type: "step.changed", ...this.ref, ...files });
    // Nobody is watching the events of a run that is only being given a command.
    const news = this.runner.isDriven || files.child ? undefined : describeFileReport(this.step, files);
    if (news) this.host.warn(`In run ${this.runId}, ${news}`);
  }

  concerns(key: string, given: readonly Finding[]): void {
    const { journal } = this.runner;
    const concerns = storedConcerns(given, this.host);
    const known = journal.state.concerns.find((entry) => entry.key === key)?.concerns ?? [];
    if (JSON.stringify(known) !== JSON.stringify(concerns))
      journal.record({ type: "step.concerned", ...this.ref, key, concerns });
  }

  recordVerified(verified: readonly Verified[]): void {
    if (verified.length > 0)
      this.runner.journal.record({ type: "step.verified", ...this.ref, verified: [...verified] });
  }

  get verified(): readonly Verified[] {
    return this.runner.journal.state.verified;
  }

  async unsettle(changes: Unsettled): Promise<void> {
    const { topJournal, isDriven } = this.runner;
    topJournal.record({ type: "run.unsettled", ...changes });
    this.runner.stopToAsk();
    if (!isDriven) this.host.warn(`In run ${topJournal.state.id}: ${changes.message}`);
    await topJournal.durable();
  }

  get mayRepair(): boolean {
    return this.runner.isDriven || this.runner.topJournal.state.stopping !== "cancelled";
  }

  async assertOwner(): Promise<void> {
    const { journal, topJournal } = this.runner;
    if (topJournal !== journal) await topJournal.assertOwner();
    await journal.assertOwner();
  }

  private executor(): ReturnType<StepServices["executor"]> {
    const { services, journal, topJournal } = this.runner;
    return services.executor(journal.state.executor, topJournal.state.remote?.remembered);
  }

  private get ref(): StepRef {
    return { step: this.step, attempt: this.attempt };
  }

  hasCalled(name: string): boolean {
    return this.open.calls.some(({ call }) => call === name);
  }

  private environment(env: Readonly<Record<string, string>> | undefined): Record<string, string> {
    const own = { DOGGED_RUN_ID: this.runId, DOGGED_STEP: this.step, DOGGED_ARTIFACTS: this.artifacts };
    return { ...this.runner.env, ...own, ...env };
  }

  /** Records the call. The executor awaits `assertOwner` before it starts anything, which puts that on disk. */
  private callContext(name: string, call: Call, signal: AbortSignal): CallContext {
    const { journal, topJournal, services } = this.runner;
    const wrapping = wrappingOf(this, this.runner, { ...call, env: this.environment(call.env) }, signal.aborted);
    if (!this.hasCalled(name) && !signal.aborted) {
      const driver = "agent" in call ? call.agent.driver : undefined;
      journal.record({ type: "step.called", ...this.ref, call: name, driver });
      // The outermost journal knows nothing of this call, whose time must count there after a crash too.
      if (journal !== topJournal) topJournal.time.note();
    }
    return {
      directory: this.callDirectory(name),
      env: inheritedEnvironment(this.host, topJournal.state),
      secrets: secretArgsOf(this.host.project, topJournal.state.id),
      signal,
      deposed: journal.broken,
      ...wrapping,
      assertOwner: () => this.assertOwner(),
      onActivity: (activity): void => {
        if (activity.type === "whereabouts") this.showWhereabouts(activity.text);
        services.watch({ type: "activity", runId: this.runId, step: this.step, activity });
      },
    };
  }

  private showWhereabouts(text: string): void {
    const { paths } = this.runner.journal;
    try {
      mkdirSync(paths.attempt(this), { recursive: true, mode: 0o700 });
      replaceFile(paths.whereabouts(this), this.host.redact(plainText(text)));
    } catch (error) {
      this.host.warn(`The progress of ${this.step} cannot be shown: ${messageOf(error)}`);
    }
  }

  private async origin(name: string, call: Call, witness?: Witness): Promise<CallContext["origin"]> {
    if (!this.host.executorAbilities.copiesFiles) return undefined;
    const { created, payloads } = this.runner.topJournal;
    const withheld = z.array(z.string()).parse(await payloads.load(created.remote?.withheld ?? { value: [] }));
    // Whoever asks for an operation, such as `verify`, has not seen the warning that the run began with.
    if (this.open.aside && this.open.calls.length === 0) warnOfWithheld(this.host, withheld);
    return originOf(this, name, call, withheld, witness);
  }
}
