import { type Clock, workTime } from "@dogged/system";
import type { AgentCapabilities, AgentEvent } from "../contracts/driver.js";
import type { AgentCall, AgentResult } from "../contracts/executor.js";
import { isSpent, Meter } from "./meter.js";
import { LINGERED } from "./report.js";
import { silenceOf } from "./watchdog.js";

export type StopReason = Exclude<NonNullable<AgentResult["endedBy"]>, "timeout" | "lost"> | typeof LINGERED;

/** How long a reply that used up a limit has to prove itself the final one. Real time: it waits on a process. */
const LAST_WORD_MS = 1000;
/** How long a program has to exit after its closing event. A background task or a wake-up call can hold it for ever. */
const EXIT_MS = 3000;

/** Decides when one process must be stopped. The overall timeout is not here: the keeper enforces that. */
export class Limiter {
  readonly meter: Meter = new Meter();
  private readonly stopper = new AbortController();
  /** Its reason is a `StopReason`, which the supervisor stores. */
  readonly signal: AbortSignal = this.stopper.signal;
  private watchdog: AbortController | undefined;
  private lastWord: NodeJS.Timeout | undefined;
  private exit: NodeJS.Timeout | undefined;

  constructor(
    private readonly call: AgentCall,
    private readonly capabilities: AgentCapabilities,
    private readonly clock: Clock,
  ) {}

  stop(reason: StopReason): void {
    this.stopper.abort(reason);
  }

  /** Starts timing silence. */
  watch(): void {
    const { idleTimeoutMs, toolTimeoutMs } = this.call;
    if (this.watchdog || !this.capabilities.toolEvents || (idleTimeoutMs ?? toolTimeoutMs) === undefined) return;
    this.watchdog = new AbortController();
    const { signal } = this.watchdog;
    this.meter.heardAt = workTime(this.clock);
    void silenceOf(this.meter, this.call, this.clock, signal).then(
      (limit) => this.stop(limit),
      (error: unknown) => {
        if (!signal.aborted) throw error;
      },
    );
  }

  /** Takes the events of one line. A line with none is still a sign of life. */
  heard(events: readonly AgentEvent[], isClosed: boolean = false, lingerMs: number = EXIT_MS): void {
    const { allowance, maxTurns = Infinity } = this.call;
    if (this.watchdog) this.meter.heardAt = workTime(this.clock);
    if (isClosed) this.exit ??= setTimeout(() => this.stop(LINGERED), lingerMs);
    else {
      clearTimeout(this.exit);
      this.exit = undefined;
    }
    for (const event of events) {
      this.meter.count(event);
      const spent = isSpent(this.meter.usage, allowance);
      if (!spent && this.meter.modelTurns < maxTurns) continue;
      const limit = spent ? "allowance" : "max-turns";
      // An answer that has been paid for is worth the moment that the program needs to deliver it.
      if (this.meter.goesOn) this.stop(limit);
      else this.lastWord ??= setTimeout(() => this.stop(limit), LAST_WORD_MS);
    }
  }

  dispose(): void {
    this.watchdog?.abort("over");
    clearTimeout(this.lastWord);
    clearTimeout(this.exit);
  }
}
