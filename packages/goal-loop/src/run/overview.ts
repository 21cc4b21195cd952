import { clip, clipTail, type Fact, isFinal, type RunOverview, type RunState } from "@dogged/core";
import type { GoalState } from "../machine/state.js";
import { type GoalView, goalView } from "./view.js";

type Claim = NonNullable<GoalView["lastClaim"]>;

const VERDICTS: Record<Claim["verdict"], string> = {
  passed: "accepted",
  failed: "rejected by the checks",
  void: "rejected, as the checks changed protected files",
  vetoed: "rejected by the judge",
  "nothing-changed": "sent back, as no file had changed",
  "new-message": "put off for a new message",
};

const MOST_CHECKS = 10;

function claimText({ turn, verdict, checks }: Claim): string {
  const failed = checks.find(({ passed }) => !passed);
  const lines = checks.slice(0, MOST_CHECKS).map(({ command, passed, outcome, exitCode }) => {
    const how = outcome === "exited" ? `exit code ${exitCode}` : outcome;
    return passed ? `Check passed: ${clip(command, 200)}` : `Check failed: ${clip(command, 200)}: ${how}`;
  });
  const output = failed && clipTail(`${failed.stdout}\n${failed.stderr}`.trim(), 600);
  return [`turn ${turn}: ${VERDICTS[verdict]}`, ...lines, ...(output ? [output] : [])].join("\n");
}

export function goalOverview(run: Readonly<RunState<GoalState>>): Partial<RunOverview> {
  const { outcome, limits } = run;
  const goal = goalView(run);
  const { turns, chargedTurns, rejections, lastClaim, unreadMessages: unread } = goal;
  const answer = goal.lastAnswer?.replace(/\s*GOAL: complete\s*$/, "").trim();
  const results: Fact[] = [
    { name: "answer", text: outcome && answer && clipTail(answer, 4000) },
    { name: "last claim", text: lastClaim && claimText(lastClaim) },
    { name: "forced", text: goal.forced ? "A person forced this outcome; the checks did not decide it." : undefined },
    { name: "unread", text: unread > 0 ? `${unread} of your messages` : undefined },
    { name: "receipt", text: goal.receipt },
    { name: "written to", text: goal.readOnly ? run.root : undefined },
  ];
  return {
    progress: `turns: ${turns}${rejections > 0 ? `; rejected claims: ${rejections}` : ""}`,
    actions: isFinal(outcome?.status) ? [] : outcome ? ["send"] : ["send", "nudge"],
    facts: [
      { name: "objective", text: goal.objective === run.title ? undefined : clip(goal.objective, 2000) },
      { name: "agent", text: [goal.agent, goal.model].filter(Boolean).join(", model ") },
      { name: "checks", text: goal.checks.join("\n") },
      { name: "turns", text: `${turns} (${chargedTurns} of ${limits.maxTurns} charged), ${rejections} rejected` },
      { name: "last failure", text: goal.lastFailure?.split("\n")[0] },
      ...results.map((fact) => ({ ...fact, isResult: true })),
    ],
  };
}
