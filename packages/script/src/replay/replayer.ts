import { clip, type OpenStep } from "@dogged/core";
import type { Pass } from "../run/pass.js";
import { type CallRecord, callOfStep, type Execution, isOutcomeStep, outcomeStepOf, stepOf } from "../run/state.js";
import type { Scope } from "../script/scope.js";
import { type Call, type Outcome, outcomeStep, recordedOutcome, type Work } from "./call.js";
import { CallLimiter } from "./call-limiter.js";
import { hashInputs } from "./inputs.js";
import { identify } from "./keys.js";
import { type Miss, NEW_CALL, type Past, whyStale, whyUnknown } from "./misses.js";
import { RecordedCalls } from "./recorded-calls.js";
import type { Writers } from "./writers.js";

const LONGEST_ERROR = 1000;

/** A call that the script waits for. */
interface Pending {
  readonly call: Call<unknown>;
  readonly record: CallRecord;
  readonly scope: Scope;
  readonly past: Past;
  resolve(value: unknown): void;
  reject(error: unknown): void;
}

/** Serves a script's calls: from the journal where it can, and by doing the work where it cannot. */
export class Replayer {
  readonly limiter: CallLimiter;
  /** What the run had spent as of the latest outcome that the script was given. */
  tokens = 0;
  private readonly pass: Pass;
  private readonly recorded: RecordedCalls;
  private readonly beforeWork: () => void;
  private readonly writes = new Map<string, number>();
  private past: Past;
  private hasMissed = false;
  private orphansEnded: Promise<void> | undefined;

  constructor(pass: Pass, writers: Writers, beforeWork: () => void) {
    this.pass = pass;
    this.beforeWork = beforeWork;
    this.limiter = new CallLimiter(pass);
    this.recorded = new RecordedCalls(Object.values(pass.run.state.data.calls));
    this.past = { write: undefined, writes: this.writes, writers };
  }

  /** The record of a call, made now if there is none. `value` is the whole outcome of a call that needs no work. */
  match(
    { kind, label, fields }: Pick<Call<unknown>, "kind" | "label" | "fields">,
    scope: Scope,
    value?: number,
  ): CallRecord {
    const { run } = this.pass;
    const place = { kind, ...identify(kind, fields), branch: scope.branch.path, after: scope.branch.last };
    const found = this.recorded.match(place);
    if (found) {
      const taken = run.state.data.misses[found.replacedBy ?? ""];
      if (taken) run.record({ type: "script.missed", call: taken.call, label: taken.label, ...NEW_CALL });
      return found;
    }
    const record = { call: this.recorded.newId(kind), ...place, label, value };
    run.record({ type: "script.called", ...record });
    return run.state.data.calls[record.call] ?? record;
  }

  /** It never settles if the script is given up first, so no `catch` or `finally` of the script runs for that. */
  request<Value>(call: Call<Value>, scope: Scope): Promise<Value> {
    return new Promise<Value>((resolve, reject) => {
      if (this.pass.signal.aborted) return;
      const record = this.match(call, scope);
      const pending: Pending = { call, record, scope, past: this.past, resolve, reject };
      // In replay too, so that the items begin in the same order.
      if (call.asksPerson) scope.slot?.stepAside();
      const { execution } = record;
      if (execution?.order) this.pass.outcomes.add(execution.order, () => this.replay(pending, execution));
      else this.goLive(pending, undefined);
    });
  }

  private async replay(pending: Pending, execution: Execution): Promise<void> {
    const { run } = this.pass;
    const outcome = await recordedOutcome(run, pending.record.call, execution);
    const miss = await whyStale(run, pending.call, execution, outcome, pending.past);
    if (!miss) return this.deliver(pending, execution, outcome);
    this.noteMiss(pending, miss);
    this.goLive(pending, miss);
  }

  private async deliver(pending: Pending, execution: Execution, outcome: Outcome): Promise<void> {
    const { call, record, scope, resolve, reject } = pending;
    const { signal } = this.pass;
    const [value] = await Promise.allSettled([(async () => (call.read ? call.read(outcome) : outcome.value))()]);
    if (signal.aborted) return;
    const { epoch, writes, tokens = 0, overcome } = execution;
    scope.branch.last = record.call;
    const hasPassed = call.kind === "run" && outcome.error === undefined;
    this.pass.delivered.set(stepOf(record.call, execution), hasPassed ? outcome.wrote?.tree : undefined);
    this.tokens = Math.max(this.tokens, tokens);
    if (writes) this.writes.set(record.call, epoch);
    if (writes && epoch > (this.past.write?.epoch ?? 0))
      this.past = { ...this.past, write: { call: record.call, epoch } };
    if (outcome.error !== undefined && !overcome) {
      for (const tried of scope.retries) tried.failed.push(record.call);
      this.noteFailure(record.call, call.label, outcome.error);
    }
    if (value.status === "fulfilled") resolve(value.value);
    else reject(value.reason);
  }

  noteFailure(call: string, label: string, error: string): void {
    const { run } = this.pass;
    if (run.state.data.failures[call]) return;
    run.record({ type: "script.failed", call, label, error: clip(run.host.redact(error), LONGEST_ERROR) });
  }

  private noteMiss({ call, record }: Pending, miss: Miss): void {
    const diverges = !this.hasMissed || undefined;
    this.pass.run.record({ type: "script.missed", call: record.call, label: call.label, ...miss, diverges });
    if (!this.hasMissed) this.orphansEnded = undefined;
    this.hasMissed = true;
    this.pass.outcomes.relax();
  }

  private goLive(pending: Pending, miss: Miss | undefined): void {
    const { pass } = this;
    const works = pending.call.effort !== "wait";
    void pass.track(works, async () => {
      const release = await (works ? pending.scope.slot?.acquire() : undefined);
      await this.live(pending, miss !== undefined).catch((error: unknown) => {
        // A wait that the end of the script cut short is no trouble.
        if (error !== pass.signal.reason) pass.fail(error);
      });
      // By then the item has had its outcome, and has made its next call.
      if (release) void pass.outcomes.drained().then(release);
    });
  }

  private async live(pending: Pending, hasMissed: boolean): Promise<void> {
    const { call, record, past } = pending;
    const { run, outcomes } = this.pass;
    // Replay goes first, so that it is known which records and cut-off steps the script still wants.
    await outcomes.drained();
    const unfinished = hasMissed ? undefined : record.execution;
    const { misses, epoch } = run.state.data;
    let miss = unfinished && (await whyStale(run, call, unfinished, undefined, past));
    if (!record.execution && !misses[record.call]) miss = whyUnknown(record, this.recorded, epoch > 0);
    if (miss) this.noteMiss(pending, miss);
    if (miss && unfinished) await this.endSteps((step) => callOfStep(step.step) === record.call);
    const work = await call.prepare().catch(pending.reject);
    if (!work) return;
    const carriesOn = unfinished !== undefined && !miss;
    if (work.writes && !carriesOn) {
      this.orphansEnded ??= this.endSteps((step) => this.isOrphan(callOfStep(step.step)));
      await this.orphansEnded;
    }
    const leave = await this.limiter.admit(call.effort, work, carriesOn);
    if (leave) await this.perform(pending, work, carriesOn).finally(leave);
  }

  private async perform(pending: Pending, work: Work, carriesOn: boolean): Promise<void> {
    const { call, record } = pending;
    const { run, outcomes, signal } = this.pass;
    if (!signal.aborted) this.beforeWork();
    if (!carriesOn) {
      const inputs = call.inputs && (await hashInputs(call.inputs));
      run.record({
        type: "script.began",
        call: record.call,
        label: call.effort === "process" ? call.label : undefined,
        writes: work.writes,
        inputs,
        definition: await call.definition?.hash(),
      });
    }
    const { execution } = record;
    if (!execution) return;
    const ref = { step: outcomeStepOf(record.call, execution), attempt: 1, label: call.label };
    const context = { step: stepOf(record.call, execution), beganAt: execution.beganAt };
    const perform = (): ReturnType<Work["perform"]> => work.perform(context);
    const result = await (work.writes ? pending.past.writers.watching(record.call, perform) : perform());
    if ("halt" in result) return this.pass.stop(result.halt, "started");
    const outcome = await run.step(ref, outcomeStep, result);
    if (signal.aborted && outcome.error !== undefined) this.noteFailure(record.call, call.label, outcome.error);
    outcomes.add(execution.order ?? 0, () => this.deliver(pending, execution, outcome));
  }

  /** Whether a call was begun on a path that the script has left. */
  private isOrphan(call: string): boolean {
    const { calls, epoch } = this.pass.run.state.data;
    return !this.recorded.isMatched(call) && (calls[call]?.execution?.epoch ?? epoch) < epoch;
  }

  /** Ends cut-off steps that are no longer wanted, so that none of their processes writes beside a new one. */
  private async endSteps(isUnwanted: (step: OpenStep) => boolean): Promise<void> {
    const { run } = this.pass;
    const steps = Object.values(run.state.open).filter((step) => !isOutcomeStep(step.step) && isUnwanted(step));
    for (const step of steps) run.abort(step, "abandoned");
    await Promise.all(steps.map((step) => run.step(step, run.host.registry.stepType(step.stepType), undefined)));
  }
}
