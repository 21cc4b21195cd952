/** How often files and processes are looked at when nothing announces a change. */
export const POLL_MS = 25;

/** Cuts a wait short when it is rung, or when one of its signals aborts. A ring before the wait is remembered. */
export class Bell {
  readonly #signals: readonly (AbortSignal | undefined)[];
  #rung = false;
  #wake: (() => void) | undefined;

  constructor(signals: readonly (AbortSignal | undefined)[]) {
    this.#signals = signals;
    for (const signal of signals) signal?.addEventListener("abort", this.ring);
  }

  readonly ring = (): void => {
    this.#rung = true;
    this.#wake?.();
  };

  async wait(ms: number): Promise<void> {
    if (!this.#rung) {
      let timer: NodeJS.Timeout | undefined;
      await new Promise<void>((resolve) => {
        this.#wake = resolve;
        timer = setTimeout(resolve, ms);
      });
      clearTimeout(timer);
    }
    this.#rung = false;
  }

  dispose(): void {
    for (const signal of this.#signals) signal?.removeEventListener("abort", this.ring);
  }
}
