/** The most characters of an answer that are kept. */
export const MAX_ANSWER: number = 4 * 1024 * 1024;
const HALF = MAX_ANSWER / 2;

/** Collects an answer that arrives in pieces. One that is too long loses its middle, and says so there. */
export class Answer {
  #head = "";
  #tail = "";
  #length = 0;

  add(piece: string): void {
    const room = HALF - this.#head.length;
    this.#length += piece.length;
    this.#head += piece.slice(0, room);
    this.#tail += piece.slice(room);
    if (this.#tail.length > MAX_ANSWER) this.#tail = this.#tail.slice(-HALF);
  }

  get text(): string {
    const lost = this.#length - MAX_ANSWER;
    if (lost <= 0) return this.#head + this.#tail;
    return `${this.#head}\n[${lost} characters left out]\n${this.#tail.slice(-HALF)}`;
  }
}
