import { setImmediate } from "node:timers/promises";

const GROUP = 500;

/** Lets a large burst of new steps into the journal a group at a time, in order: an unwritten event takes kilobytes. */
export class Backpressure {
  private wait: Promise<void> | undefined;
  private joined = 0;

  /** `flushed` resolves when all that is recorded has been written, and never rejects. */
  constructor(private readonly flushed: () => Promise<void>) {}

  /** What to wait for before recording, if anything. */
  admit(unwritten: number): Promise<void> | undefined {
    if (this.wait ? this.joined++ < GROUP : unwritten < GROUP) return this.wait;
    // The pause lets the group before record its events, which `flushed` must cover.
    const wait: Promise<void> = (this.wait ?? Promise.resolve())
      .then(() => setImmediate())
      .then(this.flushed)
      .then(() => {
        if (this.wait === wait) this.wait = undefined;
      });
    this.wait = wait;
    this.joined = 1;
    return wait;
  }
}
