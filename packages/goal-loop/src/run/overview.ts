import {
  type Alert,
  clip,
  clipTail,
  type Fact,
  isFinal,
  listed,
  type Question,
  type RunOverview,
  type RunState,
} from "@dogged/core";
import { describeFailingTests, describeFinding, describeTests, howItEnded } from "@dogged/verifier/schema";
import type { GoalState } from "../machine/state.js";
import { NEEDS_YOU, plural } from "../machine/wording.js";
import { type GoalData, type GoalView, goalView } from "./view.js";

type Claim = NonNullable<GoalView["lastClaim"]>;

const VERDICTS: Record<Claim["verdict"], string> = {
  passed: "accepted",
  failed: "rejected by the checks",
  refuted: "rejected, though the checks exit with 0",
  refused: "rejected by a person",
  void: "rejected, as the checks changed protected files",
  vetoed: "rejected by the judge",
  "nothing-changed": "sent back, as no file had changed",
  "new-message": "put off for a new message",
};

const MOST_CHECKS = 10;

function claimText({ turn, verdict, checks, reasons = [] }: Claim): string {
  const failed = checks.find(({ passed }) => !passed);
  const lines = checks.slice(0, MOST_CHECKS).map((check) => {
    const [command, tests] = [clip(check.command, 200), describeTests(check)];
    const line = check.passed ? `Check passed: ${command}` : `Check failed: ${command}: ${howItEnded(check)}`;
    return tests ? `${line} (${tests})` : line;
  });
  const output =
    failed && (describeFailingTests(failed, 600) || clipTail(`${failed.stdout}\n${failed.stderr}`.trim(), 600));
  const found = reasons.slice(0, MOST_CHECKS).map(describeFinding);
  return [`turn ${turn}: ${VERDICTS[verdict]}`, ...found, ...lines, ...(output ? [output] : [])].join("\n");
}

/** It has stopped for want of a word from a person. A goal inside another run asks through that one. */
function questionsOf({ outcome, data, parent }: Readonly<RunState<GoalState>>): Question[] {
  const { reason = "", message = "" } = (outcome && !parent && data.outcome) || {};
  const asks = outcome?.status === "blocked" && ["agent-blocked", "no-progress"].includes(reason);
  return asks ? [{ body: message.replace(NEEDS_YOU, "") }] : [];
}

function alertsOf({ outcome, data }: Readonly<RunState<GoalState>>): Alert[] {
  const { inbox, waitUntil, lastFailure } = data;
  const alerts: Alert[] = [];
  if (!outcome && waitUntil !== undefined && lastFailure)
    alerts.push({ title: "It waits because the last call failed", text: clipTail(lastFailure, 600) });
  if (inbox.length > 0 && !isFinal(outcome?.status)) {
    const text = clip(inbox.map(({ text }) => text).join("\n"), 2000);
    alerts.push({ title: `The agent gets ${plural(inbox.length, "message")} with its next turn`, text });
  }
  return alerts;
}

export function goalOverview(run: Readonly<RunState<GoalState>>): Partial<RunOverview> {
  const { outcome, limits } = run;
  const goal = goalView(run);
  const { turns, chargedTurns, rejections, lastClaim, unreadMessages: unread } = goal;
  const answer = goal.lastAnswer?.replace(/\s*GOAL: complete\s*$/, "").trim();
  const steering = outcome ? (run.parent ? [] : ["force"]) : ["nudge"];
  const results: Fact[] = [
    { name: "answer", text: outcome && answer && clipTail(answer, 4000) },
    { name: "last claim", text: lastClaim && claimText(lastClaim) },
    { name: "now pass", text: listed(lastClaim?.fixedTests ?? [], 5) },
    { name: "new tests", text: listed(lastClaim?.newTests ?? [], 5) },
    { name: "forced", text: goal.forced ? "A person forced this outcome; the checks did not decide it." : undefined },
    { name: "unread", text: unread > 0 ? `${unread} of your messages` : undefined },
    { name: "receipt", text: goal.receipt },
    { name: "written to", text: goal.readOnly ? run.root : undefined },
  ];
  return {
    progress: `turns: ${turns}${rejections > 0 ? `; rejected claims: ${rejections}` : ""}`,
    approvals: goal.approvals,
    questions: questionsOf(run),
    alerts: alertsOf(run),
    lineage: (run.data as GoalData).terms.follows?.lineage,
    actions: run.worked || isFinal(outcome?.status) ? [] : ["send", ...steering],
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
