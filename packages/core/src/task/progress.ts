import { durationOf, type Timed } from "../contracts/executor.js";
import type { BudgetName } from "../contracts/limits.js";
import type { RunContext } from "../contracts/run-kind.js";
import { type StepRef, stepKey } from "../contracts/run-state.js";
import type { StepType } from "../contracts/step-type.js";
import { NO_USAGE } from "../contracts/usage.js";
import type { Policy } from "../guard/policy.js";
import { budgetOutcome } from "./budget.js";
import type { Footprint, Tracking } from "./footprint.js";
import type { Task, TaskFailure, TaskResult } from "./task.js";

/** What a task needs of its run. The context of any run kind will do. */
export type TaskRun = Pick<
  RunContext,
  "state" | "host" | "artifacts" | "signal" | "step" | "finishedAt" | "allowance" | "keepsFiles"
>;

export const WITHDRAWN: TaskFailure = {
  category: "cancelled",
  message: "The task was cancelled.",
  hint: "Start it anew if it is still wanted.",
};

export function budgetFailure(budget: BudgetName, { state }: TaskRun): TaskFailure {
  const { message = "", hint = "" } = budgetOutcome(budget, state);
  return { category: "budget", message, hint };
}

/** A task's result as its steps build it up, live or in replay. */
export class Progress {
  readonly run: TaskRun;
  readonly task: Task;
  readonly result: TaskResult;
  cwd: string;
  footprint: Footprint | undefined;

  constructor(run: TaskRun, task: Task) {
    this.run = run;
    this.task = task;
    this.cwd = run.state.root;
    const empty = { changes: [], outside: [], conflicts: [], files: {} };
    this.result = { ok: false, text: "", usage: NO_USAGE, attempts: 0, durationMs: 0, finishedAt: 0, ...empty };
  }

  /** The task's own set-up command, where its calls run in checkouts on other machines. */
  get setup(): string | undefined {
    const { isolate } = this.task;
    return this.run.host.executorAbilities.setsUpWorktrees && typeof isolate === "object" ? isolate.setup : undefined;
  }

  /** An attempt of the work itself, or of the step with this name that serves it. */
  ref(attempt: number, name?: string): StepRef {
    return { step: name ? `${this.task.step}~${name}` : this.task.step, attempt };
  }

  hasBegun(ref: StepRef): boolean {
    return this.run.finishedAt(ref) !== undefined || stepKey(ref) in this.run.state.open;
  }

  async step<In, Result>(ref: StepRef, type: StepType<In, Result>, input: In): Promise<Result> {
    const { label, signal } = this.task;
    const result = await this.run.step({ ...ref, label, signal }, type, input);
    this.result.finishedAt = this.run.finishedAt(ref) ?? 0;
    return result;
  }

  /** Adds an attempt to the result. `next` is what follows it. */
  count(attempt: Timed, next: string, facts: Partial<TaskResult>): void {
    this.result.durationMs += durationOf(attempt);
    if (next !== "interrupted") this.result.attempts++;
    Object.assign(this.result, facts);
  }

  /** `undefined` where no snapshots are wanted. An agent's policy comes before the task's. */
  tracking(agent?: Policy): Tracking | undefined {
    const { writes, isolate = false, snapshot = agent !== undefined } = this.task;
    if (!writes && !isolate && !snapshot && !agent?.protection) return undefined;
    return { writes: writes && [...writes], ...agent, earlier: this.footprint, isolated: isolate !== false };
  }
}
