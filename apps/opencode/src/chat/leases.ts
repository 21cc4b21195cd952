import { type Project, projectPaths } from "@dogged/core";
import { keyedMutex, type Lease, type Leases, openLeases } from "@dogged/locks-and-leases";
import { chatId } from "./labels.js";

/** Of the OpenCodes that are open on a project, one speaks for each chat: the one where the user last steered from it. */
export class ChatLeases {
  readonly #leases: Leases;
  readonly #held = new Map<string, Lease>();
  readonly #mutex = keyedMutex();
  #left = false;

  constructor(project: Project) {
    this.#leases = openLeases(projectPaths(project).leases);
  }

  async leave(): Promise<void> {
    this.#left = true;
    await this.#mutex.run("leases", () => Promise.all([...this.#held.values()].map((lease) => lease.release())));
  }

  /** Whether this one speaks for the chat. It does from now on if no other did, or if the user is here. */
  take(sessionID: string, { userIsHere = false }: { userIsHere?: boolean } = {}): Promise<boolean> {
    const replace = userIsHere ? (): boolean => true : "dead";
    return this.#mutex.run("leases", async () => {
      if (this.#left) return false;
      if (await this.#held.get(sessionID)?.isHeld()) return true;
      const claim = await this.#leases.tryAcquire(chatId(sessionID), { replace, durable: false });
      if (claim.acquired) this.#held.set(sessionID, claim.lease);
      return claim.acquired;
    });
  }
}
