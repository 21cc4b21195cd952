import type { Clock } from "@dogged/system";
import type { AgentCapabilities, AgentEvent } from "../contracts/driver.js";
import type { AgentCall, AgentResult } from "../contracts/executor.js";
import { isSpent, Meter } from "./meter.js";
import { silenceOf } from "./watchdog.js";

export type StopReason = Exclude<NonNullable<AgentResult["endedBy"]>, "timeout" | "lost">;

/** How long a reply that used up a limit has to prove itself the final one. Real time: it waits on a process. */
const LAST_WORD_MS = 1000;

/** Decides when one process must be stopped. The overall timeout is not here: the keeper enforces that. */
export class Limiter {
  readonly #call: AgentCall;
  readonly #capabilities: AgentCapabilities;
  readonly #clock: Clock;
  readonly #meter: Meter;
  readonly #stop = new AbortController();
  #watchdog: AbortController | undefined;
  #lastWord: NodeJS.Timeout | undefined;

  constructor(call: AgentCall, capabilities: AgentCapabilities, clock: Clock) {
    this.#call = call;
    this.#capabilities = capabilities;
    this.#clock = clock;
    this.#meter = new Meter(clock.now());
  }

  /** Its reason is a `StopReason`, which the supervisor stores. */
  get signal(): AbortSignal {
    return this.#stop.signal;
  }

  get toolCalls(): Record<string, number> {
    return Object.fromEntries(this.#meter.toolCalls);
  }

  stop(reason: StopReason): void {
    this.#stop.abort(reason);
  }

  /** Starts timing silence. */
  watch(): void {
    const { idleTimeoutMs, toolTimeoutMs } = this.#call;
    if (this.#watchdog || !this.#capabilities.toolEvents || (idleTimeoutMs ?? toolTimeoutMs) === undefined) return;
    this.#watchdog = new AbortController();
    const { signal } = this.#watchdog;
    this.#meter.heardAt = this.#clock.now();
    void silenceOf(this.#meter, this.#call, this.#clock, signal).then(
      (limit) => this.stop(limit),
      (error: unknown) => {
        if (!signal.aborted) throw error;
      },
    );
  }

  /** Takes the events of one line. A line with none is still a sign of life. */
  heard(events: readonly AgentEvent[]): void {
    if (this.#watchdog) this.#meter.heardAt = this.#clock.now();
    for (const event of events) {
      this.#meter.count(event);
      const limit = this.#limitReached();
      if (limit === undefined) continue;
      // An answer that has been paid for is worth the moment that the program needs to deliver it.
      if (this.#meter.goesOn) this.stop(limit);
      else this.#lastWord ??= setTimeout(() => this.stop(limit), LAST_WORD_MS);
    }
  }

  dispose(): void {
    this.#watchdog?.abort("over");
    clearTimeout(this.#lastWord);
  }

  #limitReached(): "allowance" | "max-turns" | undefined {
    const { allowance, maxTurns = Number.POSITIVE_INFINITY } = this.#call;
    if (allowance && isSpent(this.#meter.usage, allowance)) return "allowance";
    return this.#meter.modelTurns >= maxTurns ? "max-turns" : undefined;
  }
}
