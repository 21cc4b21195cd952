const MOST = 1024;
const LONGEST_ID = 256;

/** What is known of the tool calls that have started and not finished. Beyond a limit, the oldest is forgotten. */
export class OpenCalls<Call> {
  readonly #calls = new Map<string, Call>();

  get size(): number {
    return this.#calls.size;
  }

  get(id: string): Call | undefined {
    return this.#calls.get(id);
  }

  open(id: string, call: Call): void {
    if (id.length > LONGEST_ID) return;
    this.#calls.set(id, call);
    const [oldest] = this.#calls.keys();
    if (oldest !== undefined && this.#calls.size > MOST) this.#calls.delete(oldest);
  }

  close(id: string): Call | undefined {
    const call = this.#calls.get(id);
    this.#calls.delete(id);
    return call;
  }
}
