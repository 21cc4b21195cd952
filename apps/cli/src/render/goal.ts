import { clip, type GoalView, type RunView } from "@dogged/sdk";
import type { Fact } from "./run.js";

const VERDICTS: Record<NonNullable<GoalView["lastClaim"]>["verdict"], string> = {
  passed: "accepted",
  failed: "rejected by the checks",
  void: "rejected, as the checks changed protected files",
  vetoed: "rejected by the judge",
  "nothing-changed": "sent back, as no file had changed",
  "new-message": "put off for a new message",
};

export function goalFacts(view: RunView): Fact[] {
  const goal = view as RunView & GoalView;
  const { lastClaim, turns, chargedTurns, rejections, limits } = goal;
  const failing = (lastClaim?.checks ?? []).filter((check) => !check.passed);
  const claim = lastClaim && [
    `turn ${lastClaim.turn}: ${VERDICTS[lastClaim.verdict]}`,
    ...failing.map(
      ({ command, outcome, exitCode }) => `${command}: ${outcome === "exited" ? `exit code ${exitCode}` : outcome}`,
    ),
  ];
  const answer = goal.lastAnswer?.replace(/\s*GOAL: complete\s*$/, "").trim();
  return [
    ["agent", [goal.agent, goal.model].filter(Boolean).join(", model ")],
    ["checks", goal.checks.join("\n")],
    ["turns", `${turns} (${chargedTurns} of ${limits.maxTurns} charged), ${rejections} rejected`],
    ["last claim", claim?.join("\n")],
    ["last failure", goal.lastFailure?.split("\n")[0]],
    ["answer", view.status === "succeeded" && answer && clip(answer, 2000)],
    ["unread", goal.unreadMessages > 0 && `${goal.unreadMessages} of your messages`],
    ["receipt", goal.receipt],
  ];
}
