import type { Address, Host } from "./client.js";
import type { Session } from "./shapes.js";

const MOST_KEPT = 1000;
const DEEPEST = 20;

/** Who is whose child. A session's parent never changes, so each is asked for once. */
export class Lineage {
  readonly #host: Host;
  readonly #known = new Map<string, Pick<Session, "id" | "parentID" | "metadata">>();

  constructor(host: Host) {
    this.#host = host;
  }

  /** A session and its ancestors, nearest first. */
  async of({ sessionID, directory }: Address): Promise<Pick<Session, "id" | "metadata">[]> {
    const line: Pick<Session, "id" | "metadata">[] = [];
    if (this.#known.size > MOST_KEPT) this.#known.clear();
    for (let id: string | undefined = sessionID; id && line.length < DEEPEST; id = this.#known.get(id)?.parentID) {
      const session = this.#known.get(id) ?? (await this.#host.session({ sessionID: id, directory }));
      if (!session) break;
      this.#known.set(id, session);
      line.push(session);
    }
    return line;
  }
}
