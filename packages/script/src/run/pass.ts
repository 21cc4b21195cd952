import { setMaxListeners } from "node:events";
import { firstLine, type Outcome, pendingApprovals, type StepOptions, type StepType, topRunId } from "@dogged/core";
import { DoggedError, PROGRAM } from "@dogged/errors";
import { OutcomeQueue } from "../replay/outcome-queue.js";
import { openQuestions } from "./mailbox.js";
import type { ScriptRun } from "./state.js";
import { WorkspaceGate } from "./workspace-gate.js";

/** Which calls are seen through after the script has stopped: all it asked for, those under way, or none. */
export type CallsToFinish = "asked" | "started" | "none";

/** How a pass ends: with an outcome, or with an error of the host that the core reports. */
type Ending = { readonly outcome: Outcome } | { readonly error: unknown };

/** One trip through the script, from its top until it ends, is given up, or has only people to wait for. */
export class Pass {
  /** The run, for as long as this pass lasts. Afterwards it starts and records nothing. */
  readonly run: ScriptRun;
  readonly outcomes: OutcomeQueue;
  readonly done: Promise<Ending>;
  /** The approvals and questions that the script has asked for in this pass. */
  readonly asked = new Set<string>();
  /** The steps of the calls that the script has been given, each with the files that a passed command left. */
  readonly delivered = new Map<string, string | undefined>();
  readonly gate: WorkspaceGate = new WorkspaceGate();
  private readonly stopper = new AbortController();
  private readonly idleWaiters = new Set<() => void>();
  private ending: Ending | undefined;
  private toFinish: CallsToFinish = "asked";
  private finish: (ending: Ending) => void = () => undefined;
  private isOver = false;
  private live = 0;
  private working = 0;
  private waitingForPeople = 0;

  constructor(run: ScriptRun) {
    const { data } = run.state;
    this.run = this.guarded(run);
    this.done = new Promise((resolve) => {
      this.finish = resolve;
    });
    setMaxListeners(0, this.signal);
    const executions = Object.values(data.calls).flatMap(({ execution }) => execution ?? []);
    this.outcomes = new OutcomeQueue({
      recorded: data.outcomes,
      expected: executions.flatMap(({ epoch, order }) => (epoch === data.epoch && order) || []),
      clock: run.host.clock,
      signal: this.signal,
      onIdle: () => this.parkIfIdle(),
      onError: (error) => this.fail(error),
    });
    if (run.signal.aborted) this.fail(run.signal.reason);
    run.signal.addEventListener("abort", () => this.fail(run.signal.reason), { once: true });
  }

  /** Fires when the script is given up. It gets no outcome after that, and its calls are ignored. */
  get signal(): AbortSignal {
    return this.stopper.signal;
  }

  /** Whether a call that was asked for may still start. */
  get mayStart(): boolean {
    return this.toFinish === "asked";
  }

  /** The calls that have no outcome yet, apart from those that only wait. */
  get unfinished(): number {
    return this.working;
  }

  /** What people see of a call that `text` describes. */
  label(text: string): string {
    return firstLine(this.run.host.redact(text), 60);
  }

  /** The first ending stands. A later one can only shorten the wait for calls. */
  stop(outcome: Outcome, toFinish: CallsToFinish): void {
    this.end({ outcome }, toFinish);
  }

  fail(error: unknown): void {
    this.end({ error }, "none");
  }

  /** Counts a call that has no outcome yet. `work` must not reject. `works`: it does more than wait. */
  async track(works: boolean, work: () => Promise<void>): Promise<void> {
    this.live++;
    this.working += Number(works);
    await work();
    this.live--;
    this.working -= Number(works);
    this.finishIfReady();
    void this.outcomes.drained();
  }

  /** Resolves once a command has made `isAnswered` true. With `parks`, the runner may exit meanwhile. */
  async waitForPerson(isAnswered: () => boolean, parks: boolean): Promise<void> {
    this.waitingForPeople += Number(parks);
    void this.outcomes.drained();
    while (!isAnswered()) {
      this.signal.throwIfAborted();
      await this.run.nextCommand();
    }
    this.waitingForPeople -= Number(parks);
  }

  /** Resolves with `true` at the next command, or with `false` once the script has only people to wait for. */
  commandOrIdle(): Promise<boolean> {
    return new Promise((resolve) => {
      const idle = (): void => resolve(false);
      this.idleWaiters.add(idle);
      void this.run.nextCommand().then(() => this.idleWaiters.delete(idle) && resolve(true));
      void this.outcomes.drained();
    });
  }

  private parkIfIdle(): void {
    const { idleWaiters } = this;
    if (this.live === 0 || this.live > this.waitingForPeople + idleWaiters.size) return;
    if (idleWaiters.size > 0) {
      for (const idle of idleWaiters) idle();
      idleWaiters.clear();
      return;
    }
    const { approvals, mailbox } = this.run.state.data;
    const { id } = this.run.state;
    const approval = pendingApprovals(approvals).find(({ node }) => this.asked.has(node));
    const question = openQuestions(mailbox).find((open) => this.asked.has(open.id));
    if (approval) {
      const hint = `${PROGRAM} approve ${id} ${approval.node}`;
      const message = firstLine(approval.message, 500);
      this.stop({ status: "awaiting-approval", reason: "approval", message, hint }, "none");
    } else if (question) {
      const hint = `${PROGRAM} send ${id} "${question.id}: TEXT"`;
      this.stop({ status: "blocked", reason: "awaiting-reply", message: firstLine(question.body, 500), hint }, "none");
    }
  }

  private end(ending: Ending, toFinish: CallsToFinish): void {
    this.ending ??= ending;
    if (this.toFinish !== "none" && toFinish !== "asked") this.toFinish = toFinish;
    const hint = `${PROGRAM} status ${topRunId(this.run.state.id)}`;
    this.stopper.abort(new DoggedError("script-stopped", "The script was stopped.", { hint }));
    this.finishIfReady();
  }

  private finishIfReady(): void {
    if (!this.ending || (this.working > 0 && this.toFinish !== "none")) return;
    this.isOver = true;
    this.finish(this.ending);
  }

  private guarded(run: ScriptRun): ScriptRun {
    const { input, state, host, artifacts, signal, keepsFiles = false } = run;
    return {
      ...{ input, state, host, artifacts, signal, keepsFiles },
      finishedAt: (ref) => run.finishedAt(ref),
      allowance: () => run.allowance(),
      nextCommand: () => run.nextCommand(),
      tellChild: (name, commands) => run.tellChild(name, commands),
      abort: (ref, reason) => (this.isOver ? undefined : run.abort(ref, reason)),
      record: (event) => (this.isOver ? undefined : run.record(event)),
      step: <In, Result>(options: StepOptions, type: StepType<In, Result>, stepInput: In): Promise<Result> =>
        this.isOver ? Promise.reject(this.signal.reason) : run.step(options, type, stepInput),
    };
  }
}
