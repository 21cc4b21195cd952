// Why a turn did not end its goal, in full. The goal's log says the same in a line.
import { wasCutShort } from "@dogged/core";
import { describeFinding } from "@dogged/verifier/schema";
import {
  type GoalEvent,
  hasPassed,
  hasTimedOut,
  isVoid,
  reasonsBesideChecks,
  type TurnResult,
  type Verification,
} from "../machine/events.js";
import { howItEnded } from "../machine/wording.js";

/** `title` is Dogged's own sentence. `text` may be anyone's. */
export interface Setback {
  readonly title: string;
  readonly text?: string | undefined;
}

function callTitle(result: TurnResult): string {
  if (wasCutShort(result)) return result.endedBy === "allowance" ? "The budget ran out" : "The agent was stopped";
  return hasTimedOut(result) ? "The agent ran out of time" : "The agent failed";
}

function ofTurn(result: TurnResult): (Setback | false | undefined)[] {
  const { outcome, failure, block, files } = result;
  return [
    outcome !== "ok" && { title: callTitle(result), text: failure },
    outcome === "ok" && block !== undefined && { title: "The agent asks for a person", text: block },
    files.notUndone && { title: "Protected files have changed, and were not put back", text: files.notUndone.message },
  ];
}

function ofChecks(verification: Verification): (Setback | false | undefined)[] {
  const { checks, verdict, loss, cutOff, files } = verification;
  if (loss) return [{ title: "A check has no result", text: loss.reason }];
  if (cutOff) return [];
  const failed = checks.filter((check) => !hasPassed(check)).map((check) => `${check.command} (${howItEnded(check)})`);
  const reasons = reasonsBesideChecks(verdict).map(describeFinding);
  const rejected = failed.length > 0 ? "The claim was rejected" : "The claim was rejected, though the checks pass";
  return [
    failed.length > 0 && { title: failed.length > 1 ? "Checks failed" : "A check failed", text: failed.join("\n") },
    reasons.length > 0 && { title: rejected, text: reasons.join("\n") },
    isVoid(verification) && {
      title: "The checks changed protected files, which voids their result",
      text: files.notUndone?.message ?? files.undone?.join("\n"),
    },
  ];
}

function candidatesIn(event: GoalEvent): (Setback | false | undefined)[] {
  switch (event.type) {
    case "goal.turn-finished":
      return ofTurn(event.result);
    case "goal.checks-finished":
      // Before any work, checks are expected to fail.
      return event.turn > 0 || event.verification.loss ? ofChecks(event.verification) : [];
    case "goal.judge-finished": {
      const { verdict, failure, outcome } = event.judgement;
      if (!verdict) return [{ title: "The judge failed", text: failure ?? outcome }];
      return [!verdict.approved && { title: "The judge rejected the claim", text: verdict.reason }];
    }
    case "goal.decided":
      return [!event.approved && { title: "A person rejected the claim", text: event.comment }];
    case "goal.claim-returned":
      return event.reason === "nothing-changed"
        ? [{ title: "The claim was sent back, as no file had changed and the checks passed before any work" }]
        : [{ title: "The claim was put off, as a message was waiting for the agent" }];
    default:
      return [];
  }
}

export const setbacksIn = (event: GoalEvent): Setback[] => candidatesIn(event).flatMap((found) => found || []);
