import { type KindEvent, kindEventsOf, type Runtime, totalTokens } from "@dogged/core";
import { type GoalEvent, hasTimedOut, isPassed, type JudgedCheck, judged } from "../machine/events.js";
import { describeGoalEvent } from "./describe.js";

/** One turn of a goal. Turn 0 is the run of the checks before any work. */
export interface Turn {
  readonly turn: number;
  /** `open`: it has no result yet. `claimed`: its claim is not judged yet. `returned`: its claim was not checked. */
  outcome: "open" | "ended" | "stopped" | "failed" | "blocked" | "claimed" | "returned" | "rejected" | "accepted";
  timeMs: number;
  tokens: number;
  cost?: number | undefined;
  estimated?: boolean | undefined;
  changedFiles: boolean;
  /** What the host said of it, as `dogged logs` does. */
  readonly account: string[];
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

function apply(turn: Turn, event: TurnEvent, inFull: boolean): void {
  turn.outcome = outcomeAfter(event, turn.outcome);
  turn.account.push(...(describeGoalEvent(event)?.split("\n") ?? []));
  if (event.type === "goal.turn-finished") {
    const { durationMs, usage, files, answer } = event.result;
    turn.timeMs += durationMs;
    turn.tokens += totalTokens(usage);
    if (usage.cost !== undefined) turn.cost = (turn.cost ?? 0) + usage.cost;
    if (usage.estimated) turn.estimated = true;
    turn.changedFiles ||= files.changed;
    if (inFull) turn.answer = answer;
  } else if (event.type === "goal.checks-finished" && inFull) {
    turn.checks = event.verification.checks.map(judged);
  }
}

/** `full` is the turn whose answer and checks to include. */
export async function readTurns(runtime: Runtime, id: string, full: number | undefined): Promise<Turn[]> {
  const found = new Map<number, Turn>();
  for await (const entry of runtime.events(id)) {
    for (const event of kindEventsOf(entry.event).filter(isTurnEvent)) {
      const blank: Turn = { turn: event.turn, outcome: "open", timeMs: 0, tokens: 0, changedFiles: false, account: [] };
      const turn = found.get(event.turn) ?? blank;
      found.set(event.turn, turn);
      apply(turn, event, event.turn === full);
    }
  }
  return [...found.values()];
}
