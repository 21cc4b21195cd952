import { addUsage, advanceStep, type RunEvent, reduceApprovals } from "@dogged/core";
import type { BacklogInput } from "../request.js";
import { beginAnew, firstEntries, NO_TRY, withTasks } from "./relist.js";
import {
  type BacklogData,
  type BacklogEvent,
  type Entry,
  entriesOf,
  findEntry,
  type Stop,
  taskOfStep,
} from "./state.js";

export function initial({ source, branch, prPerTask, terms, parallel, tasks, earlier }: BacklogInput): BacklogData {
  return {
    ...{ source, branch: branch.name, perTask: prPerTask, terms, parallel, tip: branch.start },
    ...{ entries: firstEntries(tasks, new Map(earlier)), landed: [], streak: [], plans: 0, approvals: [] },
  };
}

/** Waiting for an approval is no failure. */
function withStop(streak: readonly Stop[], stop: Stop): Stop[] {
  const causeOf = ({ reason, detail }: Stop): string => detail ?? reason;
  return stop.approval ? [] : [...streak.filter((earlier) => causeOf(earlier) === causeOf(stop)), stop];
}

function goOn(entry: Entry): void {
  if (entry.status === "blocked") Object.assign(entry, { status: "pending", stop: undefined });
}

type TaskEvent = Extract<BacklogEvent, { task: string }>;

function applyToTask(data: BacklogData, entry: Entry, event: TaskEvent): void {
  switch (event.type) {
    case "task.started":
      if (event.start?.finishes) beginAnew(entry, true);
      if (event.start) Object.assign(entry, { start: event.start, tries: entry.tries + 1 });
      entry.status = "running";
      return;
    case "task.placed":
      entry.place = event.place;
      return;
    case "task.goal-begun":
      Object.assign(entry, { goals: [...(entry.goals ?? []), event.step], goal: { step: event.step, told: [] } });
      return;
    case "task.goal-ended":
      entry.goal = undefined;
      return;
    case "task.held": {
      const { held, summary = entry.summary, concerns } = event;
      Object.assign(entry, NO_TRY, { status: "held", held, summary, concerns, place: entry.place });
      return;
    }
    case "task.landed": {
      const { landing, summary = entry.summary, concerns } = event;
      for (const other of [...entriesOf(data, event.with), entry])
        Object.assign(other, NO_TRY, { status: "done", commit: landing.commit });
      Object.assign(entry, { landing, summary, concerns });
      data.landed.push(event.task);
      Object.assign(data, { streak: [] }, !data.perTask && { tip: landing.commit });
      return;
    }
    case "task.parked":
      Object.assign(entry, { status: "blocked", stop: event.stop, isLanding: undefined });
      data.streak = withStop(data.streak, event.stop);
      return;
    case "task.paused":
      entry.status = "pending";
      return;
    case "task.told": {
      const { command } = event;
      entry.goal?.told.push(command);
      if (typeof command.text === "string") entry.messages.push(command.text);
      goOn(entry);
      data.streak = [];
      return;
    }
    case "task.retried":
      beginAnew(entry, false);
      data.streak = [];
      return;
    case "task.skipped":
      Object.assign(entry, { status: "skipped", stop: undefined, note: "You skipped it." });
      data.streak = [];
      return;
    case "task.sent-back":
      entry.isLanding = undefined;
      return;
  }
}

export function reduce(data: BacklogData, event: BacklogEvent, at: number): BacklogData {
  switch (event.type) {
    case "approval.requested":
    case "approval.decided":
      reduceApprovals(data.approvals, event, at);
      return data;
    case "backlog.planned": {
      const { message } = event;
      if (message) reduceApprovals(data.approvals, { type: "approval.requested", node: "plan", message }, at);
      return Object.assign(data, { plans: data.plans + 1, awaitsPlan: message !== undefined });
    }
    case "backlog.listed":
      data.entries = withTasks(data.entries, event.order, event.changed, data.source.type === "provided");
      return data;
    case "backlog.resumed": {
      const { terms, parallel = data.parallel } = event;
      for (const entry of entriesOf(data, event.anew)) beginAnew(entry, true);
      for (const entry of entriesOf(data, event.retries)) {
        const cannotRun = entry.stop?.reason === "check-cannot-run";
        data.excused ||= cannotRun && !terms?.checks && event.setup === entry.stop?.setup;
        // A new goal tries the checks again, in the worktree where a person may have installed what they need.
        if (cannotRun) beginAnew(entry, true);
        else goOn(entry);
      }
      const { allowEdit, agent, agentCmd, model } = terms ?? {};
      const replaced = agent || agentCmd ? { agent, agentCmd, model } : {};
      if (terms)
        data.amendments = { ...data.amendments, ...replaced, ...(model && { model }), ...(allowEdit && { allowEdit }) };
      return Object.assign(data, { streak: [], parallel, terms: { ...data.terms, ...replaced, ...terms } });
    }
    case "backlog.rechecked":
      data.rechecked = { commit: event.commit, concerns: event.concerns };
      return data;
    default: {
      const entry = findEntry(data, event.task);
      if (entry) applyToTask(data, entry, event);
      return data;
    }
  }
}

export function observe(data: BacklogData, event: RunEvent): BacklogData {
  if (event.type !== "step.started" && event.type !== "step.finished") return data;
  const entry = findEntry(data, taskOfStep(event.step) ?? "");
  if (entry && event.type === "step.started" && event.stepType === advanceStep.name) entry.isLanding = true;
  if (entry && event.type === "step.finished" && event.usage) entry.usage = addUsage(entry.usage, event.usage);
  return data;
}
