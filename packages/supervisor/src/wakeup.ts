/** How often files and processes are looked at when nothing announces a change. */
export const POLL_MS = 25;

/** Cuts a wait short when `wake` is called, or when one of its signals aborts. A call before the wait is remembered. */
export class Wakeup {
  readonly #signals: readonly (AbortSignal | undefined)[];
  #woken = false;
  #resolve: (() => void) | undefined;

  constructor(signals: readonly (AbortSignal | undefined)[]) {
    this.#signals = signals;
    for (const signal of signals) signal?.addEventListener("abort", this.wake);
  }

  readonly wake = (): void => {
    this.#woken = true;
    this.#resolve?.();
  };

  async wait(ms: number): Promise<void> {
    if (!this.#woken) {
      let timer: NodeJS.Timeout | undefined;
      await new Promise<void>((resolve) => {
        this.#resolve = resolve;
        timer = setTimeout(resolve, ms);
      });
      clearTimeout(timer);
    }
    this.#woken = false;
  }

  dispose(): void {
    for (const signal of this.#signals) signal?.removeEventListener("abort", this.wake);
  }
}
