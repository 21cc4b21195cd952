import { type Clock, sleepUnlessAborted } from "@dogged/system";

/** A wake-up time that others can bring forward. */
export class Alarm {
  readonly #clock: Clock;
  #at = Infinity;
  #moved = new AbortController();

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  within(ms: number): void {
    const at = this.#clock.now() + ms;
    if (at >= this.#at) return;
    this.#at = at;
    this.#moved.abort();
  }

  /** Resolves at the earliest time that was asked for since it last did. It keeps no process alive. */
  async rings(): Promise<void> {
    while (this.#clock.now() < this.#at) {
      this.#moved = new AbortController();
      const { signal } = this.#moved;
      await sleepUnlessAborted(this.#clock, this.#at - this.#clock.now(), { signal, keepAlive: false });
    }
    this.#at = Infinity;
  }
}
