import { type AgentRequest, clip } from "@dogged/core";
import type { Ending } from "./ending.js";

const MOST_OPEN = 1024;
const LONGEST_ID = 256;

/** The tool calls of one turn. It tells a turn that permissions made useless from one that worked around a refusal. */
export class ToolCalls<Call = true> {
  /** What is known of the calls that have started and not finished. Beyond a limit, the oldest is forgotten. */
  readonly open: Map<string, Call> = new Map();
  #refusal: string | undefined;
  #refusedChange = false;
  #changed = false;

  start(id: string, call: Call): void {
    if (id.length <= LONGEST_ID) this.open.set(id, call);
    const [oldest = ""] = this.open.keys();
    if (this.open.size > MOST_OPEN) this.open.delete(oldest);
  }

  finish(id: string): Call | undefined {
    const call = this.open.get(id);
    this.open.delete(id);
    return call;
  }

  /** A call was let through, or else met with `refusal`. `changes`: its tool edits files or runs commands. */
  note(changes: boolean, refusal?: string): void {
    if (refusal === undefined) this.#changed ||= changes;
    else {
      this.#refusal = clip(refusal, 2000);
      this.#refusedChange ||= changes;
    }
  }

  judge(ending: Ending, { access }: AgentRequest): Ending {
    if (this.#refusal === undefined || this.#changed) return ending;
    const useless = ending.outcome === "empty-output" || (ending.outcome === "ok" && this.#refusedChange);
    const error = `The agent was refused permission: ${this.#refusal}`;
    if (access === "write") return useless ? { ...ending, outcome: "permission-denied", error } : ending;
    // Here a refusal is intended, and another attempt can do without the tool.
    return ending.outcome === "empty-output" ? { ...ending, error } : ending;
  }
}
