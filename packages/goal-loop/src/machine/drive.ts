import type { Allowance, Outcome, StepRef } from "@dogged/core/pure";
import type { Compaction, GoalEvent, GoalEventOf, Judgement, TurnResult, Verification } from "./events.js";
import { nextAction } from "./next-action.js";
import type { GoalState, OpenClaim } from "./state.js";

/** Does what the state machine asks. Asked again with the same `StepRef`, a durable host gives the same result. */
export interface GoalHost {
  /** The fold of all that `record` was given, and of the user's own events. */
  state(): GoalState;
  record(event: GoalEvent): void;
  /** What an enclosing run has left of its budgets. */
  allowance(): Allowance;
  /** Once it fires, the loop rejects with its reason instead of starting anything. */
  readonly signal: AbortSignal;
  turn(ref: StepRef, allowance: Allowance): Promise<TurnResult>;
  /** Without it, `compactEvery` starts a new conversation with no summary. */
  compact?(ref: StepRef, allowance: Allowance): Promise<Compaction>;
  checks(ref: StepRef): Promise<Verification>;
  /** Needed only with `hasEarlierWork`. */
  restoreWork?(): Promise<Omit<GoalEventOf<"goal.work-restored">, "type">>;
  judge(ref: StepRef, allowance: Allowance): Promise<Judgement>;
  /** `current` is false if the files are no longer those that were checked. */
  accept(
    ref: StepRef,
    claim: OpenClaim,
    passed: Verification,
  ): Promise<{ current: boolean; receipt?: string | undefined }>;
  /** False if it was ended early. */
  wait(ref: StepRef, until: number, atMostMs?: number): Promise<boolean>;
}

/** Loops until the goal succeeds or needs a person. */
export async function driveGoal(host: GoalHost): Promise<Outcome> {
  for (;;) {
    const state = host.state();
    const action = nextAction(state, host.allowance());
    if (action.type === "stop") return action.outcome;
    host.signal.throwIfAborted();
    const { turns: turn, tries } = state;
    const ref = (name: string, attempt: number): StepRef => ({ step: `${name}-${turn}`, attempt });
    switch (action.type) {
      case "record":
        host.record(action.event);
        break;
      case "turn": {
        const result = await host.turn(ref("turn", state.turn?.attempt ?? 1), action.allowance);
        host.record({ type: "goal.turn-finished", turn, result });
        break;
      }
      case "compact": {
        const result = await host.compact?.(ref("compact", tries.compact ?? 1), action.allowance);
        host.record({ type: "goal.compaction-finished", turn, result });
        break;
      }
      case "checks": {
        const verification = await host.checks(ref("checks", tries.checks));
        host.record({ type: "goal.checks-finished", turn, verification });
        break;
      }
      case "restore-work":
        if (!host.restoreWork) throw new Error("a goal with earlier work needs a host that can restore it");
        host.record({ type: "goal.work-restored", ...(await host.restoreWork()) });
        break;
      case "judge": {
        const judgement = await host.judge(ref("judge", tries.judge), action.allowance);
        host.record({ type: "goal.judge-finished", turn, judgement });
        break;
      }
      case "accept": {
        const { current, receipt } = await host.accept(ref("receipt", tries.checks), action.claim, action.passed);
        // A message may have arrived meanwhile.
        if (nextAction(host.state(), host.allowance()).type !== "accept") break;
        host.record(current ? { type: "goal.accepted", turn, receipt } : { type: "goal.checks-outdated", turn });
        break;
      }
      case "wait":
        host.record({
          type: "goal.waited",
          elapsed: await host.wait(ref("wait", tries.wait + 1), action.until, host.state().waitMs),
        });
        break;
    }
  }
}
