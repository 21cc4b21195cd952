import {
  type Command,
  type Decision,
  decideApproval,
  listed,
  PROGRAM,
  type RunState,
  shellWord,
  suggest,
} from "@dogged/core";
import { type BacklogData, type BacklogEvent, type Entry, findEntry } from "./state.js";
import { approvalsOf } from "./view.js";

type State = Readonly<RunState<BacklogData>>;
type Answer = Decision<BacklogEvent>;

const LONGEST_MESSAGE = 8000;
const MOST_MESSAGES = 100;

const refuse = (code: string, message: string, hint: string): Answer => ({ refused: { code, message, hint } });

/** A message that names no task is for the only one that waits. */
function chosenBy({ id, data }: State, { node, type }: Command): Entry | Answer {
  const status = `${PROGRAM} status ${id}`;
  if (typeof node === "string") {
    const entry = findEntry(data, node);
    const close = entry
      ? undefined
      : suggest(
          node,
          data.entries.map(({ task }) => task.id),
        );
    return (
      entry ??
      refuse(
        "unknown-task",
        `The backlog has no task ${JSON.stringify(node)}.${close ? ` Did you mean ${close}?` : ""}`,
        status,
      )
    );
  }
  const parked = data.entries.filter(({ status }) => status === "blocked");
  const [only, rival] = parked;
  if (only && !rival) return only;
  const which = only
    ? `Several tasks wait: ${listed(parked.map(({ task }) => task.id))}.`
    : "No task waits for an answer.";
  return refuse("ambiguous-task", `${which} Say which one this is for.`, `${PROGRAM} ${type} ${id} "…" --task TASK`);
}

/** Why a command comes at the wrong time for a task whose try is open, if it does. */
function tooBusy({ id, outcome }: State, entry: Entry, { type }: Command): Answer | undefined {
  const { task, status, isLanding, goal, goals } = entry;
  if (isLanding || (type === "send" && status === "running" && goals && !goal)) {
    const hint = `${PROGRAM} ${outcome ? "resume" : "status"} ${id}`;
    return refuse("task-landing", `${task.id} has done its work, which is being verified and committed.`, hint);
  }
  if (type === "send" || status !== "running" || outcome) return undefined;
  return refuse("task-at-work", `${task.id} is at work.`, `Wait for it, or first: ${PROGRAM} pause ${id}`);
}

function send(entry: Entry, { text }: Command): Answer {
  if (
    typeof text !== "string" ||
    text.trim() === "" ||
    text.length > LONGEST_MESSAGE ||
    entry.messages.length >= MOST_MESSAGES
  )
    return refuse(
      "invalid-input",
      "A task takes up to 100 messages, each of 1 to 8,000 characters.",
      "Put anything longer in the list.",
    );
  return {
    events: [{ type: "task.told", task: entry.task.id, command: { type: "send", text } }],
    wake: entry.status === "blocked",
  };
}

function steerTask(state: State, command: Command): Answer {
  const entry = chosenBy(state, command);
  if (!("task" in entry)) return entry;
  const { task, status } = entry;
  const hint = `${PROGRAM} status ${state.id}`;
  if (status === "done") return refuse("task-done", `${task.id} is done already.`, hint);
  if (status === "held") return refuse("task-held", `${task.id} has done its work, and lands with a later task.`, hint);
  const busy = tooBusy(state, entry, command);
  if (busy) return busy;
  if (command.type === "send") {
    if (status !== "skipped") return send(entry, command);
    return refuse("task-skipped", `${task.id} is skipped.`, `${PROGRAM} retry ${state.id} ${shellWord(task.id)}`);
  }
  return {
    events: [{ type: command.type === "retry" ? "task.retried" : "task.skipped", task: task.id }],
    wake: state.outcome?.status !== "paused",
  };
}

export function decideCommand(state: State, command: Command, now: number): Answer | undefined {
  if (["send", "retry", "skip"].includes(command.type)) return steerTask(state, command);
  const decision = decideApproval(approvalsOf(state.data), command, { runId: state.id, now });
  const [event] = decision && "events" in decision ? decision.events : [];
  if (event?.type !== "approval.decided" || state.data.entries.length === 0) return decision;
  const { comment } = event;
  return {
    events: [{ type: "task.told", task: event.node, command: { type: command.type, ...(comment && { comment }) } }],
    wake: true,
  };
}
