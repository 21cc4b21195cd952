/** The most characters of an answer that are kept. */
export const MAX_ANSWER: number = 4 * 1024 * 1024;
const HALF = MAX_ANSWER / 2;
const BYTES_PER_UNIT = 2;

/** Collects an answer that arrives in pieces. One that is too long loses its middle, and says so there. */
export class Answer {
  #head = "";
  /** What follows the head, written round and round: trimming a long string would leave megabytes of garbage. */
  #ring: Buffer | undefined;
  #afterHead = 0;

  add(piece: string): void {
    const room = HALF - this.#head.length;
    this.#head += piece.slice(0, room);
    for (let at = room; at < piece.length; ) {
      this.#ring ??= Buffer.alloc(HALF * BYTES_PER_UNIT);
      const offset = this.#afterHead % HALF;
      const part = piece.slice(at, at + HALF - offset);
      this.#ring.write(part, offset * BYTES_PER_UNIT, "utf16le");
      this.#afterHead += part.length;
      at += part.length;
    }
  }

  get text(): string {
    const units = (from: number, to: number): string =>
      this.#ring?.toString("utf16le", from * BYTES_PER_UNIT, to * BYTES_PER_UNIT) ?? "";
    const lost = this.#afterHead - HALF;
    if (lost <= 0) return this.#head + units(0, this.#afterHead);
    const oldest = this.#afterHead % HALF;
    return `${this.#head}\n[${lost} characters left out]\n${units(oldest, HALF)}${units(0, oldest)}`;
  }
}
