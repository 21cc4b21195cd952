import { type AgentRequest, clip } from "@dogged/core";
import type { Ending } from "./ending.js";

/** Tells a turn that the agent's permissions made useless from one that worked around a refusal. */
export class Refusals {
  #last: string | undefined;
  #refusedChange = false;
  #changed = false;

  /** `changes`: the tool edits files or runs commands. */
  refused(what: string, changes: boolean): void {
    this.#last = clip(what, 2000);
    this.#refusedChange ||= changes;
  }

  /** A tool that edits files or runs commands was let through. */
  changed(): void {
    this.#changed = true;
  }

  judge(ending: Ending, { access }: AgentRequest): Ending {
    if (this.#last === undefined || this.#changed) return ending;
    const useless = ending.outcome === "empty-output" || (ending.outcome === "ok" && this.#refusedChange);
    const error = `The agent was refused permission: ${this.#last}`;
    if (access === "write") return useless ? { ...ending, outcome: "permission-denied", error } : ending;
    // Here a refusal is intended, and another attempt can do without the tool.
    return ending.outcome === "empty-output" ? { ...ending, error } : ending;
  }
}
