import { isRunEvent, type KindEvent, kindEventsOf, type Runtime, totalTokens, type Usage } from "@dogged/core";
import type { TreePair } from "@dogged/workspace";
import { type GoalEvent, hasTimedOut, isPassed, type JudgedCheck, judged } from "../machine/events.js";
import { describeGoalEvent } from "./describe.js";
import { type Setback, setbacksIn } from "./setbacks.js";

/** One turn of a goal. Turn 0 is the run of the checks before any work. */
export interface Turn {
  readonly turn: number;
  /** `open`: it has no result yet. `claimed`: its claim is not judged yet. `returned`: its claim was not checked. */
  outcome: "open" | "ended" | "stopped" | "failed" | "blocked" | "claimed" | "returned" | "rejected" | "accepted";
  /** The time of its agent. Its tokens and cost are also those of its judge, and of compacting its conversation. */
  timeMs: number;
  tokens: number;
  cost?: number | undefined;
  estimated?: boolean | undefined;
  changedFiles: boolean;
  /** What the host said of it, as `dogged logs` does. */
  readonly account: string[];
  /** All that has stood in its way, in order. */
  readonly setbacks: Setback[];
  /** The changes of its agent or its checks that were put back. `trees` differ by them. */
  readonly undone: { readonly paths: readonly string[]; readonly trees: TreePair | undefined }[];
  /** The end of the answer, and the latest checks. Only for the turn that was asked for. */
  answer?: string | undefined;
  checks?: JudgedCheck[] | undefined;
}

type TurnEvent = Extract<GoalEvent, { turn: number }>;
const isTurnEvent = (event: KindEvent): event is TurnEvent => event.type.startsWith("goal.") && "turn" in event;

function outcomeAfter(event: TurnEvent, before: Turn["outcome"]): Turn["outcome"] {
  switch (event.type) {
    case "goal.turn-started":
      return "open";
    case "goal.turn-finished": {
      const { outcome, block, claim } = event.result;
      const worked = hasTimedOut(event.result) && event.result.files.changed;
      if (outcome !== "ok" && !worked) return outcome === "cancelled" ? "stopped" : "failed";
      return block !== undefined ? "blocked" : claim ? "claimed" : "ended";
    }
    case "goal.checks-finished": {
      if (event.verification.cutOff) return before;
      if (event.turn === 0) return "ended";
      return isPassed(event.verification) ? "claimed" : "rejected";
    }
    case "goal.judge-finished":
      return event.judgement.verdict?.approved === false ? "rejected" : before;
    case "goal.decided":
      return event.approved ? before : "rejected";
    case "goal.claim-returned":
      return "returned";
    case "goal.accepted":
      return "accepted";
    default:
      return before;
  }
}

function usageIn(event: TurnEvent): Usage | undefined {
  if (event.type === "goal.judge-finished") return event.judgement.usage;
  const isCall = event.type === "goal.turn-finished" || event.type === "goal.compaction-finished";
  return isCall ? event.result?.usage : undefined;
}

function apply(turn: Turn, event: TurnEvent, inFull: boolean): void {
  turn.outcome = outcomeAfter(event, turn.outcome);
  turn.account.push(...(describeGoalEvent(event)?.split("\n") ?? []));
  turn.setbacks.push(...setbacksIn(event));
  const usage = usageIn(event);
  if (usage) turn.tokens += totalTokens(usage);
  if (usage?.cost !== undefined) turn.cost = (turn.cost ?? 0) + usage.cost;
  if (usage?.estimated) turn.estimated = true;
  if (event.type === "goal.turn-finished") {
    const { durationMs, files, answer } = event.result;
    turn.timeMs += durationMs;
    turn.changedFiles ||= files.changed;
    if (inFull) turn.answer = answer;
  } else if (event.type === "goal.checks-finished" && inFull) {
    turn.checks = event.verification.checks.map(judged);
  }
}

function blankTurn(turn: number): Turn {
  return { turn, outcome: "open", timeMs: 0, tokens: 0, changedFiles: false, account: [], setbacks: [], undone: [] };
}

/** `full` is the turn whose answer and checks to include. */
export async function readTurns(runtime: Runtime, id: string, full: number | undefined): Promise<Turn[]> {
  const found = new Map<number, Turn>();
  for await (const entry of runtime.events(id)) {
    if (isRunEvent(entry.event) && entry.event.type === "step.changed" && entry.event.undone?.length) {
      const { step, undone: paths, patched: trees } = entry.event;
      const [, number] = /^(?:turn|checks|judge|compact)-(\d+)$/.exec(step) ?? [];
      found.get(Number(number))?.undone.push({ paths, trees });
    }
    for (const event of kindEventsOf(entry.event).filter(isTurnEvent)) {
      const turn = found.get(event.turn) ?? blankTurn(event.turn);
      found.set(event.turn, turn);
      apply(turn, event, event.turn === full);
    }
  }
  return [...found.values()];
}
