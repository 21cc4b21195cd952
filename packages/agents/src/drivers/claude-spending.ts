import { type AgentEvent, addUsage, type Conversation, NO_USAGE, totalTokens, type Usage } from "@dogged/core";
import { isOlder } from "../launch/version.js";
import { spentSince, tokensBeyond } from "../output/totals.js";
import type { ClaudeReply, ClaudeResult } from "./claude-events.js";

/** List prices in dollars for a million tokens. The first row that matches applies. */
const PRICES: readonly [model: RegExp, input: number, output: number, cacheRead: number][] = [
  [/haiku/, 1, 5, 0.1],
  [/sonnet-5/, 2, 10, 0.1],
  [/sonnet/, 3, 15, 0.3],
  [/3-opus|opus-4(?:-[01])?(?:\D\d{8}|$)/, 15, 75, 1.5],
  [/fable|mythos/, 10, 50, 1],
];
const OTHER_MODELS = [5, 25, 0.5] as const;
const CACHE_WRITE_FACTOR = 1.25;

/** Before this version, a session's totals start again at each `--resume`. */
const KEEPS_TOTALS = "2.1.277";
const MOST_REPLIES = 256;

function priceOf(tokens: Usage, model: string): number {
  const [, input, output, cacheRead] = PRICES.find(([name]) => name.test(model)) ?? [model, ...OTHER_MODELS];
  const fresh = tokens.input + tokens.cacheWrite * CACHE_WRITE_FACTOR;
  return (fresh * input + tokens.output * output + tokens.cacheRead * cacheRead) / 1e6;
}

/** Claude Code tells its cost only in a result. Until one comes, the cost is estimated from the tokens of each reply. */
export class ClaudeSpending {
  /** The session's totals at its last result, with the estimates of any turn that was killed since. */
  #session: Usage | undefined;
  #settled: Usage = NO_USAGE;
  #sinceResult: Usage = NO_USAGE;
  /** A reply's tokens are told several times, and subagents' replies interleave. */
  readonly #replies = new Map<string, Usage>();
  /** Whether the totals of the first result include earlier starts; `undefined` if the version is not known. */
  #keepsTotals: boolean | undefined;
  #hadResult = false;

  constructor(conversation: Conversation | undefined) {
    this.#session = conversation?.totals;
  }

  get spent(): Usage {
    return addUsage(this.#settled, this.#sinceResult);
  }

  get totals(): Usage {
    return addUsage(this.#session ?? { ...NO_USAGE, cost: 0 }, this.#sinceResult);
  }

  started(version: string | undefined): void {
    if (version !== undefined) this.#keepsTotals = !isOlder(version, KEEPS_TOTALS);
  }

  /** A new reply, which is counted in full even if an earlier one had its id. */
  begin(reply: ClaudeReply): AgentEvent[] {
    this.#replies.delete(reply.id);
    return this.reply(reply);
  }

  reply({ id, model, usage }: ClaudeReply): AgentEvent[] {
    const known = this.#replies.get(id) ?? NO_USAGE;
    const tokens = tokensBeyond(known, usage);
    if (totalTokens(tokens) === 0) return [];
    this.#replies.set(id, addUsage(known, tokens));
    const [oldest = ""] = this.#replies.keys();
    if (this.#replies.size > MOST_REPLIES) this.#replies.delete(oldest);
    const more = { ...tokens, cost: priceOf(tokens, model), estimated: true };
    this.#sinceResult = addUsage(this.#sinceResult, more);
    return [{ type: "usage", usage: more }];
  }

  result(result: ClaudeResult): AgentEvent[] {
    const { total_cost_usd: total, modelUsage: ofSession, model_usage_since_last_result: ofTurn, usage } = result;
    const guessed = this.#sinceResult;
    const before = this.#totalsBefore(result);
    // Conversations stored by earlier releases have no tokens among their totals.
    const grown = ofSession && (!before || totalTokens(before) > 0) && tokensBeyond(before ?? NO_USAGE, ofSession);
    const all = ofTurn ?? (grown && totalTokens(grown) > totalTokens(usage) ? grown : usage);
    const tokens = tokensBeyond(guessed, all);
    // A start that failed early reports no cost, while the session keeps its total.
    if (total === 0) {
      this.#sinceResult = addUsage(guessed, { ...tokens, cost: 0 });
      return [{ type: "usage", usage: { ...tokens, cost: 0 } }];
    }
    // A killed turn may or may not have reached the session's total, so that says no less than this turn's own cost.
    const own = ofTurn?.cost || guessed.cost || 0;
    const cost = before?.estimated ? Math.max(total - (before.cost ?? 0), own) : spentSince(before?.cost, total);
    const estimated = before?.estimated && !ofTurn?.cost;
    const turn = { ...addUsage(tokensBeyond(NO_USAGE, guessed), tokens), cost, ...(estimated && { estimated }) };
    this.#settled = addUsage(this.#settled, turn);
    this.#session = { ...tokensBeyond(NO_USAGE, ofSession ?? NO_USAGE), cost: total };
    this.#sinceResult = NO_USAGE;
    this.#hadResult = true;
    return [{ type: "usage", usage: { ...tokens, cost: cost - (guessed.cost ?? 0) } }];
  }

  /** What the totals of `result` already held when this turn began. */
  #totalsBefore({ modelUsage, usage }: ClaudeResult): Usage | undefined {
    const holdsOnlyThisTurn = modelUsage !== undefined && totalTokens(modelUsage) <= totalTokens(usage);
    return this.#hadResult || (this.#keepsTotals ?? !holdsOnlyThisTurn) ? this.#session : undefined;
  }
}
