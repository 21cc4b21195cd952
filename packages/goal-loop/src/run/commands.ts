import { type Approval, type Command, type Decision, decideApproval, PROGRAM, type RunState } from "@dogged/core";
import { describeFinding } from "@dogged/verifier/schema";
import type { GoalEvent } from "../machine/events.js";
import type { GoalState } from "../machine/state.js";

const LONGEST_MESSAGE = 8000;
const MOST_UNREAD = 100;

const refuse = (code: string, message: string, hint: string): Decision<GoalEvent> => ({
  refused: { code, message, hint },
});

function send(run: Readonly<RunState<GoalState>>, text: unknown): Decision<GoalEvent> {
  if (typeof text !== "string" || text.trim() === "" || text.length > LONGEST_MESSAGE) {
    const message = "A message must be text of 1 to 8,000 characters.";
    return refuse("invalid-input", message, "Put anything longer in a file, and send its path.");
  }
  if (run.data.inbox.length >= MOST_UNREAD) {
    return refuse("inbox-full", `Goal ${run.id} has ${MOST_UNREAD} unread messages.`, `${PROGRAM} resume ${run.id}`);
  }
  const blocked = run.outcome
    ? ["blocked", "awaiting-approval"].includes(run.outcome.status)
    : run.data.outcome !== undefined;
  return { events: [{ type: "goal.message", text }], wake: blocked };
}

function nudge(run: Readonly<RunState<GoalState>>): Decision<GoalEvent> {
  const steps = Object.values(run.open).filter(({ stepType }) => stepType === "goal-turn" || stepType === "timer");
  if (!run.outcome && steps.length > 0)
    return { events: [{ type: "goal.nudged" }], abort: steps.map(({ step }) => step) };
  const why = run.outcome ? `is ${run.outcome.status}` : "is not in a turn";
  const hint = `${PROGRAM} ${run.outcome ? "resume" : "status"} ${run.id}`;
  return refuse("nothing-to-nudge", `Goal ${run.id} ${why}, so there is nothing to end.`, hint);
}

/** The approval that a strict goal waits for, if it does. */
export function heldFor({ claim, outcome, baseline, adoptedFrom, history }: GoalState): Approval[] {
  if (!claim?.held || claim.held.approved || !claim.passed || outcome) return [];
  const { verdict, endedAt: requestedAt } = claim.passed;
  const concerns = (verdict?.concerns ?? []).map((concern) => `- ${describeFinding(concern)}`);
  const message = ["Accept the work in spite of these concerns?", ...concerns].join("\n");
  const { tree, earlier } = claim.held;
  const base = adoptedFrom ?? baseline?.tree ?? history[0]?.before;
  return [{ node: "concerns", message, tree, base, earlier, requestedAt, status: "pending" }];
}

function answer(
  { id, data }: Readonly<RunState<GoalState>>,
  command: Command,
  now: number,
): Decision<GoalEvent> | undefined {
  const decision = decideApproval(heldFor(data), command, { runId: id, now });
  if (!decision || "refused" in decision) return decision;
  const comment = typeof command.comment === "string" ? command.comment : undefined;
  return {
    events: [{ type: "goal.decided", turn: data.turns, approved: command.type === "approve", comment }],
    wake: true,
  };
}

export function goalCommand(
  run: Readonly<RunState<GoalState>>,
  command: Command,
  now: number,
): Decision<GoalEvent> | undefined {
  if (command.type !== "send" && command.type !== "nudge") return answer(run, command, now);
  if (run.data.outcome?.status === "succeeded") {
    return refuse("run-ended", `Goal ${run.id} has just succeeded.`, `${PROGRAM} status ${run.id}`);
  }
  return command.type === "send" ? send(run, command.text) : nudge(run);
}
