import { clip } from "@dogged/text";
import type { AgentEvent } from "../contracts/driver.js";
import type { AgentCall } from "../contracts/executor.js";
import { addUsage, NO_USAGE, totalTokens, type Usage } from "../contracts/usage.js";

export type Allowance = NonNullable<AgentCall["allowance"]>;

export function isSpent(usage: Usage, { tokens, cost }: Allowance = {}): boolean {
  return (tokens !== undefined && totalTokens(usage) >= tokens) || (cost !== undefined && (usage.cost ?? 0) >= cost);
}

// An agent chooses the names and ids, so neither may grow without bound.
const MOST_TOOL_NAMES = 200;
const MOST_OPEN_TOOLS = 1000;

/** Counts what one process does. */
export class Meter {
  readonly toolCalls = new Map<string, number>();
  usage: Usage = NO_USAGE;
  modelTurns = 0;
  /** The model has said or done something. */
  atWork = false;
  /** The latest reply called a tool, so it was not the final answer. */
  goesOn = false;
  /** When it last gave a line. */
  heardAt = 0;
  private readonly openTools = new Set<string>();
  private turnUsedTools = false;

  get inToolCall(): boolean {
    return this.openTools.size > 0;
  }

  count(event: AgentEvent): void {
    this.atWork ||= event.type === "text" || event.type === "tool-started";
    if (event.type === "usage") this.usage = addUsage(this.usage, event.usage);
    else if (event.type === "tool-finished") this.openTools.delete(event.id);
    else if (event.type === "tool-started") {
      const given = clip(event.name, 100);
      const name = this.toolCalls.has(given) || this.toolCalls.size < MOST_TOOL_NAMES ? given : "other";
      this.toolCalls.set(name, (this.toolCalls.get(name) ?? 0) + 1);
      if (this.openTools.size < MOST_OPEN_TOOLS) this.openTools.add(event.id);
      this.turnUsedTools = true;
    } else if (event.type === "model-turn") {
      this.modelTurns++;
      this.openTools.clear();
    }
    this.goesOn = this.turnUsedTools;
    if (event.type === "model-turn") this.turnUsedTools = false;
  }
}
