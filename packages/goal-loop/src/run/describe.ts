import { dollars, formatDuration, oneLine, totalTokens, wasCutShort } from "@dogged/core";
import { describeFinding, describeTests } from "@dogged/verifier/schema";
import {
  type Amendment,
  type Files,
  type GoalEvent,
  type GoalEventOf,
  hasPassed,
  hasTimedOut,
  isPassed,
  isVoid,
  reasonsBesideChecks,
} from "../machine/events.js";
import { howItEnded, listPaths, plural } from "../machine/wording.js";

const brief = (text: string): string => oneLine(text, 300);
const lines = (...parts: (string | false | undefined)[]): string | undefined =>
  parts.filter(Boolean).join("\n") || undefined;

function repairs({ undone, patch, notUndone }: Files): string | undefined {
  return notUndone?.message ?? (undone && `restored protected ${listPaths(undone)}; the change is kept as ${patch}`);
}

function turnFinished({ turn, result }: GoalEventOf<"goal.turn-finished">): string | undefined {
  const tokens = totalTokens(result.usage);
  const facts = [formatDuration(result.durationMs), result.files.changed ? "changed files" : "changed nothing"];
  if (tokens > 0) facts.push(plural(tokens, "token"));
  if (result.usage.cost) facts.push(dollars(result.usage.cost, result.usage.estimated));
  let how = result.block !== undefined ? "asks for a person" : result.claim ? "claims completion" : "ended";
  if (wasCutShort(result)) how = result.endedBy === "allowance" ? "ran out of budget" : "was stopped";
  else if (hasTimedOut(result) && result.files.changed)
    how = `ran out of time: ${brief(result.failure?.split("\n")[0] ?? "")}`;
  else if (result.outcome !== "ok") how = `failed: ${brief(result.failure?.split("\n")[0] ?? result.outcome)}`;
  return lines(`turn ${turn} ${how} (${facts.join(", ")})`, repairs(result.files));
}

function compactionFinished({ result }: GoalEventOf<"goal.compaction-finished">): string | undefined {
  if (!result) return undefined;
  const { own, summary, outcome, failure = outcome, files } = result;
  let how = `${own ? "the agent did not compact its conversation" : "the agent gave no summary"}: ${brief(failure)}`;
  if (summary) how = "conversation summarised: the next turn starts a new one with the summary";
  else if (own && outcome === "ok") how = "conversation compacted by the agent";
  return lines(how, repairs(files));
}

function checksFinished({ turn, verification }: GoalEventOf<"goal.checks-finished">): string | undefined {
  const { checks, cutOff, loss, files, verdict } = verification;
  if (loss) return lines(`a check has no result: ${brief(loss.reason)}`, repairs(files));
  if (cutOff) return lines("the checks were cut off, and will run again", repairs(files));
  const passed = isPassed(verification);
  const isStart = turn === 0 && !verdict;
  const passedAtStart = isStart && passed && checks.length > 0;
  const results = checks.map((check) => {
    const facts = [!hasPassed(check) && howItEnded(check), describeTests(check), formatDuration(check.durationMs)];
    const detail = facts.filter(Boolean).join(", ");
    return `check ${hasPassed(check) ? "passed" : "failed"}${isStart ? " before any work" : ""}: ${brief(check.command)} (${detail})`;
  });
  return lines(
    ...results,
    ...reasonsBesideChecks(verdict).map((reason) => brief(describeFinding(reason))),
    ...(passed && verdict ? verdict.concerns.map((concern) => `concern: ${brief(describeFinding(concern))}`) : []),
    repairs(files),
    isVoid(verification) && "the checks changed protected files, which voids their result",
    passedAtStart && "the checks already pass, so they alone cannot show that the work is done",
    !isStart && !passed && "claim rejected",
  );
}

function judgeFinished({ judgement: { verdict, failure, outcome } }: GoalEventOf<"goal.judge-finished">): string {
  if (!verdict) return `the judge failed: ${brief(failure ?? outcome)}`;
  return verdict.approved ? "the judge agrees" : `claim rejected by the judge: ${brief(verdict.reason)}`;
}

function amended({ limits = {}, checks, protection, profile }: Amendment): string {
  const changes = Object.entries(limits).map(([name, value]) => `${name} ${value}`);
  if (checks) changes.push(`checks ${checks.map(brief).join(", ")}`);
  if (protection?.allowed.length) changes.push(`may edit ${listPaths(protection.allowed)}`);
  if (profile) changes.push(`agent ${[profile.agent.name, profile.agent.model].filter(Boolean).join(" ")}`);
  return `contract amended: ${changes.join("; ")}`;
}

export function describeGoalEvent(event: GoalEvent): string | undefined {
  switch (event.type) {
    case "goal.introduced":
      return lines(...event.lines);
    case "goal.worktree-opened":
      return `worktree: ${event.directory}`;
    case "goal.turn-started": {
      const notes = [
        event.attempt > 1 && `attempt ${event.attempt}`,
        event.purpose === "wrap-up" && "to wrap up",
        event.last && "the last",
        event.messages.length > 0 && `with ${plural(event.messages.length, "message")}`,
      ].filter(Boolean);
      return `turn ${event.turn} started${notes.length > 0 ? ` (${notes.join(", ")})` : ""}`;
    }
    case "goal.turn-finished":
      return turnFinished(event);
    case "goal.compaction-finished":
      return compactionFinished(event);
    case "goal.checks-finished":
      return checksFinished(event);
    case "goal.judge-finished":
      return judgeFinished(event);
    case "goal.claim-returned":
      return event.reason === "nothing-changed"
        ? "claim sent back: no file changed, and the checks passed before any work"
        : "claim put off: a message is waiting for the agent";
    case "goal.checks-outdated":
      return "files changed after the checks, so they run again";
    case "goal.held":
      return "claim held for approval, as it has concerns";
    case "goal.decided":
      return `claim ${event.approved ? "approved" : "rejected"} by a person${event.comment ? `: ${brief(event.comment)}` : ""}`;
    case "goal.accepted":
      return "claim accepted";
    case "goal.message":
      return `message for the next turn: ${brief(event.text)}`;
    case "goal.nudged":
      return "nudged";
    case "goal.amended":
      return amended(event.amendment);
    case "goal.forced":
      return `forced to ${event.to === "succeeded" ? "complete" : "block"}: ${brief(event.reason)}`;
    case "goal.applied":
      return `worktree applied${event.conflicted ? ", with conflicts" : ""}`;
    case "goal.rewound":
      return `files rewound to ${event.to}`;
    case "goal.work-restored":
    case "goal.compaction-started":
    case "goal.checks-started":
    case "goal.judge-started":
    case "goal.waited":
    case "goal.resumed":
      return undefined;
  }
}
