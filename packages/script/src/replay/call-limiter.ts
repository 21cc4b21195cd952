import { budgetOutcome, budgetStop, type Outcome as RunOutcome } from "@dogged/core";
import { createSemaphore, type Release, type Semaphore } from "@dogged/scheduler";
import type { Pass } from "../run/pass.js";
import type { Call, Work } from "./call.js";

const SMALLEST_RESERVATION = 512;

/** Lets calls start, in the order they were made, as far as the run's concurrency and budgets allow. */
export class CallLimiter {
  private readonly pass: Pass;
  private readonly places: Semaphore;
  private readonly line = createSemaphore(1);
  /** By agent, why no further call of it can succeed. */
  private readonly refusals = new Map<string, RunOutcome>();
  private reserved = 0;
  private onRefund: (() => void) | undefined;

  constructor(pass: Pass) {
    this.pass = pass;
    this.places = createSemaphore(pass.run.input.concurrency);
  }

  refuse(agent: string, outcome: RunOutcome): void {
    this.refusals.set(agent, outcome);
  }

  /** `undefined` if the call may not start, and then the pass is stopping. One that `hasBegun` is never held back. */
  async admit(effort: Call<unknown>["effort"], { spends }: Work, hasBegun: boolean): Promise<Release | undefined> {
    const { pass } = this;
    if (!hasBegun && (pass.run.allowance().time ?? 1) <= 0) pass.stop(budgetOutcome("time", pass.run.state), "started");
    if (effort !== "process") return hasBegun || pass.mayStart ? (): void => undefined : undefined;
    const leave = await this.places.acquire();
    const tokens = spends ? Math.max(SMALLEST_RESERVATION, spends.tokens) : 0;
    const reserve = (): boolean => {
      this.reserved += tokens;
      return true;
    };
    const mayStart = hasBegun ? reserve() : await this.line.run(async () => (await this.hasRoom(spends)) && reserve());
    if (!mayStart) {
      leave();
      return undefined;
    }
    return () => {
      this.reserved -= tokens;
      this.onRefund?.();
      leave();
    };
  }

  private async hasRoom(spends: Work["spends"]): Promise<boolean> {
    const { pass } = this;
    if (!spends) return pass.mayStart;
    while (pass.mayStart) {
      const { tokens = Infinity } = pass.run.allowance();
      const tooLarge = spends.tokens > tokens && budgetOutcome("tokens", pass.run.state, spends.tokens);
      const refusal = this.refusals.get(spends.agent) ?? budgetStop(pass.run) ?? tooLarge;
      if (refusal) pass.stop(refusal, "started");
      else if (this.reserved < tokens && this.reserved + spends.tokens <= tokens) return true;
      // What is reserved may not all be spent, so this call's turn may still come.
      else await new Promise<void>((resolve) => (this.onRefund = resolve));
    }
    return false;
  }
}
