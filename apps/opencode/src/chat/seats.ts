import { type Project, projectPaths } from "@dogged/core";
import { keyedMutex, type Lease, type Leases, openLeases } from "@dogged/locks-and-leases";
import { chatId } from "./labels.js";

/** Of the OpenCodes that are open on a project, one speaks for each chat: the one where the user last steered from it. */
export class Seats {
  readonly #leases: Leases;
  readonly #held = new Map<string, Lease>();
  readonly #mutex = keyedMutex();
  #left = false;

  constructor(project: Project) {
    this.#leases = openLeases(projectPaths(project).leases);
  }

  /** Whether this one speaks for the chat, which it does from now on if no other did. */
  take(sessionID: string): Promise<boolean> {
    return this.#acquire(sessionID, "dead");
  }

  /** The user is here. */
  async seize(sessionID: string): Promise<void> {
    await this.#acquire(sessionID, () => true);
  }

  async leave(): Promise<void> {
    this.#left = true;
    await this.#mutex.run("seats", () => Promise.all([...this.#held.values()].map((lease) => lease.release())));
  }

  #acquire(sessionID: string, replace: "dead" | (() => boolean)): Promise<boolean> {
    return this.#mutex.run("seats", async () => {
      if (this.#left) return false;
      if (await this.#held.get(sessionID)?.isHeld()) return true;
      const claim = await this.#leases.tryAcquire(chatId(sessionID), { replace, durable: false });
      if (claim.acquired) this.#held.set(sessionID, claim.lease);
      return claim.acquired;
    });
  }
}
