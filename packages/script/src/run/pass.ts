import { setMaxListeners } from "node:events";
import { type Outcome, pendingApprovals, type StepOptions, type StepType, topRunId } from "@dogged/core";
import { DoggedError } from "@dogged/errors";
import { Sequencer } from "../replay/sequencer.js";
import { openQuestions } from "./mailbox.js";
import type { ScriptRun } from "./state.js";
import { firstLine } from "./view.js";

/** Which calls are seen through after the script has stopped: all it asked for, those under way, or none. */
export type Wind = "asked" | "started" | "none";

/** How a pass ends: with an outcome, or with an error of the host that the core reports. */
type Ending = { readonly outcome: Outcome } | { readonly error: unknown };

/** One trip through the script, from its top until it ends, is given up, or has only people to wait for. */
export class Pass {
  /** The run, for as long as this pass lasts. Afterwards it starts and records nothing. */
  readonly run: ScriptRun;
  readonly sequencer: Sequencer;
  readonly done: Promise<Ending>;
  /** The id that people use for the run. */
  readonly topId: string;
  /** The approvals and questions that the script has asked for in this pass. */
  readonly asked = new Set<string>();
  private readonly stopper = new AbortController();
  private ending: Ending | undefined;
  private wind: Wind = "asked";
  private finish: (ending: Ending) => void = () => undefined;
  private isOver = false;
  private live = 0;
  private working = 0;
  private waitingForPeople = 0;

  constructor(run: ScriptRun) {
    const { data } = run.state;
    this.topId = topRunId(run.state.id);
    this.run = this.guarded(run);
    this.done = new Promise((resolve) => {
      this.finish = resolve;
    });
    setMaxListeners(0, this.signal);
    const executions = Object.values(data.calls).flatMap(({ execution }) => execution ?? []);
    this.sequencer = new Sequencer({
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
    return this.wind === "asked";
  }

  /** The calls that have no outcome yet, apart from those that only wait. */
  get unfinished(): number {
    return this.working;
  }

  /** The first ending stands. A later one can only shorten the wait for calls. */
  stop(outcome: Outcome, wind: Wind): void {
    this.end({ outcome }, wind);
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
    this.finishIfWoundUp();
    void this.sequencer.drained();
  }

  /** Resolves once a command has made `isAnswered` true. With `parks`, the runner may exit meanwhile. */
  async waitForPerson(isAnswered: () => boolean, parks: boolean): Promise<void> {
    this.waitingForPeople += Number(parks);
    void this.sequencer.drained();
    while (!isAnswered()) {
      this.signal.throwIfAborted();
      await this.run.nextCommand();
    }
    this.waitingForPeople -= Number(parks);
  }

  private parkIfIdle(): void {
    if (this.live === 0 || this.live > this.waitingForPeople) return;
    const { approvals, mailbox } = this.run.state.data;
    const { id } = this.run.state;
    const approval = pendingApprovals(approvals).find(({ node }) => this.asked.has(node));
    const question = openQuestions(mailbox).find((open) => this.asked.has(open.id));
    if (approval) {
      const hint = `dogged approve ${id} ${approval.node}`;
      this.stop({ status: "awaiting-approval", message: firstLine(approval.message, 500), hint }, "none");
    } else if (question) {
      const hint = `dogged send ${id} "${question.id}: TEXT"`;
      this.stop({ status: "blocked", reason: "awaiting-reply", message: firstLine(question.body, 500), hint }, "none");
    }
  }

  private end(ending: Ending, wind: Wind): void {
    this.ending ??= ending;
    if (this.wind !== "none" && wind !== "asked") this.wind = wind;
    const hint = `dogged status ${this.topId}`;
    this.stopper.abort(new DoggedError("script-stopped", "The script was stopped.", { hint }));
    this.finishIfWoundUp();
  }

  private finishIfWoundUp(): void {
    if (!this.ending || (this.working > 0 && this.wind !== "none")) return;
    this.isOver = true;
    this.finish(this.ending);
  }

  private guarded(run: ScriptRun): ScriptRun {
    const { input, state, host, artifacts, signal } = run;
    return {
      ...{ input, state, host, artifacts, signal },
      finishedAt: (ref) => run.finishedAt(ref),
      allowance: () => run.allowance(),
      nextCommand: () => run.nextCommand(),
      abort: (ref, reason) => (this.isOver ? undefined : run.abort(ref, reason)),
      record: (event) => (this.isOver ? undefined : run.record(event)),
      step: <In, Result>(options: StepOptions, type: StepType<In, Result>, stepInput: In): Promise<Result> =>
        this.isOver ? Promise.reject(this.signal.reason) : run.step(options, type, stepInput),
    };
  }
}
