import { DoggedError, PROGRAM } from "@dogged/errors";
import {
  isRunEvent,
  type KindEvent,
  kindEventsOf,
  type RunEvent,
  type RunEventOf,
  type RunWorktree,
} from "../contracts/events.js";
import { mergeLimits } from "../contracts/limits.js";
import type { RunKind } from "../contracts/run-kind.js";
import { type OpenStep, type RunState, type StepRef, type StopRequest, stepKey } from "../contracts/run-state.js";
import { addUsage, NO_USAGE } from "../contracts/usage.js";
import { withConcerns } from "./concerns.js";
import { withPatches } from "./extensions.js";
import { isFinal } from "./status.js";

export const STOP_REQUESTS: ReadonlyMap<string, StopRequest> = new Map([
  ["pause", "paused"],
  ["cancel", "cancelled"],
  ["supersede", "superseded"],
]);

export function initialState(created: RunEventOf<"run.created">, at: number, data: unknown): RunState {
  const { type: _type, input: _input, rules: _rules, ...facts } = created;
  const spent = { usage: NO_USAGE, calls: 0, timeMs: 0, stops: 0 };
  const files = { workspace: facts.root, undone: [], patches: [], noticed: [], unsettled: [], concerns: [] };
  const steps = { notices: [], verified: [], open: {}, openSteps: 0, waitingSteps: 0, holds: {} };
  const state = { ...facts, ...spent, ...files, ...steps, createdAt: at, updatedAt: at, data };
  if (facts.isolation?.inherited) moveTo(state, facts.isolation.inherited);
  return state;
}

function moveTo(state: RunState, worktree: RunWorktree): void {
  state.worktree = worktree;
  state.root = worktree.removed ? state.workspace : worktree.directory;
}

function union(known: string[], more: readonly string[] | undefined): string[] {
  return more ? [...new Set([...known, ...more])] : known;
}

/** Whether the time since the last event counts as work. */
export function isWorking(state: RunState): boolean {
  return !state.outcome && !state.queued && (state.openSteps === 0 || state.waitingSteps < state.openSteps);
}

/** When the first of its steps wakes, if they all wait. */
export function wakeTime(state: RunState): number | undefined {
  if (state.outcome || state.queued || isWorking(state)) return undefined;
  return Object.values(state.open).reduce((first, step) => Math.min(first, step.wakeAt ?? first), Infinity);
}

/**
 * Applies one event, in place: a graph of 100,000 nodes cannot be copied for each. `sameOwner`: one owner wrote both it
 * and the event before, so the time between them was not spent dead.
 */
export function applyEvent(state: RunState, event: KindEvent, at: number, kind: RunKind, sameOwner: boolean): void {
  if (sameOwner && isWorking(state) && event.type !== "run.timed") state.timeMs += Math.max(0, at - state.updatedAt);
  state.updatedAt = at;
  if (isRunEvent(event)) {
    applyRunEvent(state, event, at);
    if (kind.observe) state.data = kind.observe(state.data, event, at);
  }
  for (const own of kindEventsOf(event)) state.data = kind.reduce(state.data, kind.event.parse(own), at);
}

function openStep(state: RunState, ref: StepRef): OpenStep {
  const open = state.open[stepKey(ref)];
  if (open) return open;
  const message = `Run ${state.id} has an event for ${stepKey(ref)}, which is not open.`;
  const hint = `Restore the run's journal from a backup, or remove the run with \`${PROGRAM} clear\`.`;
  throw new DoggedError("journal-inconsistent", message, { hint });
}

function setWake(state: RunState, open: OpenStep, wakeAt: number | undefined): void {
  state.waitingSteps += Number(wakeAt !== undefined) - Number(open.wakeAt !== undefined);
  if (wakeAt === undefined) delete open.wakeAt;
  else open.wakeAt = wakeAt;
}

function applyRunEvent(state: RunState, event: RunEvent, at: number): void {
  if ("extended" in event && event.extended)
    Object.assign(state, { extended: withPatches(state.extended, event.extended) });
  switch (event.type) {
    case "run.resumed":
      state.outcome = undefined;
      state.queued = undefined;
      state.terminatedIn = undefined;
      state.limits = mergeLimits(state.limits, event.limits);
      return;
    case "run.isolated": {
      const { type: _type, ...worktree } = event;
      moveTo(state, worktree);
      return;
    }
    case "run.unsettled": {
      const { type: _type, ...unsettled } = event;
      state.unsettled = [...state.unsettled.filter(({ message }) => message !== event.message), unsettled];
      return;
    }
    case "run.settled":
      state.unsettled = [];
      state.noticed = union(state.noticed, event.kept);
      return;
    case "step.changed":
      if (event.before !== event.after) state.hasChanged = true;
      state.undone = union(state.undone, event.undone);
      state.patches = union(state.patches, event.patch === undefined ? undefined : [event.patch]);
      state.noticed = union(state.noticed, event.noticed);
      return;
    case "step.concerned":
      state.concerns = withConcerns(state.concerns, event);
      return;
    case "step.verified":
      state.verified.push(...event.verified);
      return;
    case "run.told":
      state.notices.push({ by: event.by, text: event.text });
      return;
    case "run.timed":
      state.timeMs += event.workedMs;
      return;
    case "run.queued":
      state.queued = event.why;
      return;
    case "run.held":
      state.holds[event.agent] = event.until;
      return;
    case "run.worked": {
      const { type: _type, ...outcome } = event;
      state.worked = outcome;
      return;
    }
    case "run.stopped": {
      const { type: _type, ...outcome } = event;
      state.outcome = outcome;
      if (outcome.status === "succeeded") state.worked ??= outcome;
      if (outcome.status !== "paused") state.terminatedIn = undefined;
      state.stopping = undefined;
      state.queued = undefined;
      state.decided = undefined;
      state.stops++;
      state.stoppedAt = at;
      return;
    }
    case "step.started": {
      // Field by field: a spread gives each object a hidden class of its own, which costs kilobytes a step.
      const { step, attempt, stepType, label, aside, input } = event;
      const open = { step, attempt, stepType, label, aside, input, startedAt: at, notes: [], calls: [] };
      state.open[stepKey(event)] = open;
      state.openSteps++;
      return;
    }
    case "step.noted":
      openStep(state, event).notes.push({ key: event.key, note: event.note });
      return;
    case "step.called":
      setWake(state, openStep(state, event), undefined);
      openStep(state, event).calls.push({ call: event.call, driver: event.driver });
      if (event.driver !== undefined) state.calls++;
      return;
    case "step.waiting":
      setWake(state, openStep(state, event), event.until);
      if (event.for !== undefined) openStep(state, event).waitsFor = event.for;
      return;
    case "step.aborted":
      openStep(state, event).aborted ??= event.reason;
      return;
    case "step.finished":
      // `apply` takes this step only after a whole merge.
      if (openStep(state, event).aside && event.step.startsWith("remove-worktree-")) state.applied = true;
      setWake(state, openStep(state, event), undefined);
      delete state.open[stepKey(event)];
      state.openSteps--;
      if (event.usage) state.usage = addUsage(state.usage, event.usage);
      state.calls += event.childCalls ?? 0;
      return;
    case "command.applied": {
      const stop = STOP_REQUESTS.get(event.command.type);
      const { type, terminatedIn: boot } = event.command;
      if (type === "approve" || type === "reject") state.decided = type;
      if (stop) state.terminatedIn = typeof boot === "string" && !state.stopping && !state.outcome ? boot : undefined;
      // A run that stands still keeps the reason why.
      const isMoot = stop === "paused" ? state.outcome && state.openSteps === 0 : stop === state.outcome?.status;
      if (stop && !isMoot && !isFinal(state.stopping) && !isFinal(state.outcome?.status)) state.stopping = stop;
      for (const open of event.abort ? Object.values(state.open) : []) {
        if (event.abort?.includes(open.step)) open.aborted ??= event.command.type;
      }
      return;
    }
    case "run.created":
    case "run.extended":
    case "command.refused":
      return;
  }
}
