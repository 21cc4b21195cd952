// When one prompt is sent, sent again, stopped or over. Pure: events and looks go in, and effects come out.
import type { SessionEnding } from "@dogged/agents";
import type { SessionEvent } from "../host/events.js";
import type { HostError, Message, PermissionRequest, Question, Status } from "../host/shapes.js";
import type { Options } from "../options.js";
import { canResend, endingOf, failureOf, isAbort, type Thread } from "./thread.js";

export type Timing = Pick<Options, "settleTime" | "reconcileEvery" | "permissionTimeout">;

export interface SessionObservation {
  readonly type: "session";
  /** Those at work, of the session and the sessions below it. */
  readonly busy: readonly string[];
  /** Of one of them that waits to try the provider again. */
  readonly retrying: Status | undefined;
  readonly permissions: readonly PermissionRequest[];
  readonly questions: readonly Question[];
  readonly thread: Thread | undefined;
  readonly subagentReplies: readonly Message[];
  /** The session's latest prompt is an earlier one of Dogged's. */
  readonly leftOver: boolean;
  /** Changes whenever a message does, so that activity shows even if its events are lost. */
  readonly fingerprint: string;
}

/** What one look at the host showed. */
export type Observation =
  SessionObservation | { readonly type: "no-session" } | { readonly type: "failed"; readonly why: string };

export interface Tracking {
  readonly sends: number;
  /** The session has been seen at work. */
  readonly sawWork: boolean;
  readonly activeAt: number;
  /** Since when every look has found the session idle and unchanged. */
  readonly idle?: { readonly since: number; readonly fingerprint: string } | undefined;
  readonly failedLooks: number;
  /** What the host has reported since the latest send. */
  readonly error?: HostError | undefined;
  /** The latest reply at the first look, if the session was idle. An abort of that one came with a shutdown. */
  readonly inherited?: { readonly reply: string | undefined } | undefined;
  /** When each open permission request and question was first seen. */
  readonly asked: Readonly<Record<string, number>>;
}

export type Effect =
  | { readonly type: "open-session" | "send" | "pause" | "reachable" }
  | { readonly type: "unreachable"; readonly why: string }
  /** The worker's session, and those of `busy` that are below it. */
  | { readonly type: "abort"; readonly busy: readonly string[] }
  | { readonly type: "surface" | "refuse"; readonly request: PermissionRequest | Question }
  | { readonly type: "end"; readonly ending: SessionEnding };

export interface Decision {
  readonly tracking: Tracking;
  readonly effects: readonly Effect[];
  /** When to look again, unless an event asks for it sooner. */
  readonly lookInMs: number;
}

export interface Moment {
  /** When the look began. */
  readonly now: number;
  /** The ticket is gone, or its bridge is. */
  readonly withdrawn: boolean;
  readonly timing: Timing;
}

export const UNTRACKED: Tracking = { sends: 0, sawWork: false, activeAt: 0, failedLooks: 0, asked: {} };

const OUTAGE_LOOKS = 3;
const MOST_SENDS = 3;
const STOPPING_MS = 100;
/** A longer wait for the provider is the run's to make, since it may have a fallback and can say so. */
const LONGEST_RETRY_MS = 60_000;

/** An idle event changes nothing, so neither do its duplicates and stale copies. */
export function hear(tracking: Tracking, event: SessionEvent, now: number): Tracking {
  if (event.type === "idle") return tracking;
  const keeps = event.type !== "error" || (isAbort(tracking.error) && !isAbort(event.error));
  return { ...tracking, activeAt: now, error: keeps ? tracking.error : event.error };
}

const released = (message: string): Effect => ({ type: "end", ending: { how: "released", message } });
const STOPPED = released("The worker's session was stopped");

function afterFailedLook(before: Tracking, why: string, { withdrawn, timing }: Moment): Decision {
  const failedLooks = before.failedLooks + 1;
  const effects: Effect[] = withdrawn && (before.sends > 0 || before.sawWork) ? [{ type: "abort", busy: [] }] : [];
  if (failedLooks === OUTAGE_LOOKS) effects.push({ type: "unreachable", why });
  return {
    tracking: { ...before, failedLooks, idle: undefined },
    effects,
    lookInMs: Math.min(timing.settleTime * 2 ** failedLooks, timing.reconcileEvery),
  };
}

function withoutSession(tracking: Tracking, { withdrawn, timing }: Moment): Decision {
  if (withdrawn) return { tracking, effects: [STOPPED], lookInMs: 0 };
  // The user has deleted the session under its turn.
  if (tracking.sends > 0) return { tracking, effects: [{ type: "pause" }], lookInMs: timing.reconcileEvery };
  return { tracking, effects: [{ type: "open-session" }], lookInMs: 0 };
}

function observe(before: Tracking, seen: SessionObservation, now: number): Tracking {
  const { busy, fingerprint, thread, permissions, questions } = seen;
  const still = before.idle?.fingerprint === fingerprint ? before.idle : { since: now, fingerprint };
  return {
    ...before,
    sawWork: before.sawWork || busy.length > 0,
    idle: busy.length > 0 ? undefined : still,
    inherited: before.inherited ?? { reply: busy.length > 0 ? undefined : thread?.last?.info.id },
    asked: Object.fromEntries([...permissions, ...questions].map(({ id }) => [id, before.asked[id] ?? now])),
  };
}

function quietFor({ idle, activeAt }: Tracking, now: number): number {
  return idle ? Math.max(0, now - Math.max(idle.since, activeAt)) : 0;
}

function send(tracking: Tracking, { now, timing }: Moment): Decision {
  const sent = { ...tracking, sends: tracking.sends + 1, activeAt: now, error: undefined };
  return { tracking: sent, effects: [{ type: "send" }], lookInMs: timing.settleTime };
}

function whileWithdrawn(tracking: Tracking, { thread, busy }: SessionObservation, { now, timing }: Moment): Decision {
  const answered = thread !== undefined && endingOf(thread) !== undefined;
  const notOurs = thread?.followedBy === "successor" || (answered && thread.followedBy === "user");
  const unsent = !thread && tracking.sends === 0;
  if (notOurs || unsent) return { tracking, effects: [STOPPED], lookInMs: 0 };
  if (busy.length > 0) return { tracking, effects: [{ type: "abort", busy }], lookInMs: STOPPING_MS };
  // A prompt that was accepted a moment ago may yet start.
  const started = thread?.last !== undefined && thread.last.info.id !== tracking.inherited?.reply;
  const mayStart = tracking.sends > 0 && !started && !tracking.error && quietFor(tracking, now) < timing.reconcileEvery;
  return { tracking, effects: mayStart ? [] : [STOPPED], lookInMs: STOPPING_MS };
}

function whileBusy(before: Tracking, tracking: Tracking, seen: SessionObservation, { now, timing }: Moment): Decision {
  if (seen.leftOver) return { tracking, effects: [{ type: "abort", busy: seen.busy }], lookInMs: STOPPING_MS };
  const { message: why = "", next = now } = seen.retrying ?? {};
  if (next - now > LONGEST_RETRY_MS) {
    const message = `${why} (retry-after: ${Math.ceil((next - now) / 1000)})`;
    const end: Effect = { type: "end", ending: { how: "failed", message, status: 429 } };
    return { tracking, effects: [{ type: "abort", busy: seen.busy }, end], lookInMs: 0 };
  }
  const requests = [...seen.permissions, ...seen.questions];
  const left = ({ id }: PermissionRequest | Question): number =>
    (tracking.asked[id] ?? now) + timing.permissionTimeout - now;
  const effects = requests.flatMap((request): Effect[] => {
    if (before.asked[request.id] === undefined) return [{ type: "surface", request }];
    return left(request) <= 0 ? [{ type: "refuse", request }] : [];
  });
  // No event tells of a message that answers a question.
  const usual = seen.questions.length > 0 ? timing.settleTime : timing.reconcileEvery;
  const lookInMs = Math.min(usual, ...requests.map(left).filter((ms) => ms > 0));
  return { tracking, effects, lookInMs };
}

function whileIdle(tracking: Tracking, { thread }: SessionObservation, moment: Moment): Decision {
  const { settleTime, reconcileEvery } = moment.timing;
  const { sends, sawWork, error, inherited } = tracking;
  const quietMs = quietFor(tracking, moment.now);
  const only = (effect: Effect): Decision => ({ tracking, effects: [effect], lookInMs: reconcileEvery });
  const unsent = !thread && sends === 0;
  if (unsent && !sawWork) return send(tracking, moment);
  if (quietMs < settleTime) return { tracking, effects: [], lookInMs: settleTime - quietMs };
  if (unsent) return send(tracking, moment);

  const ending = thread && endingOf(thread);
  const aborted = isAbort(error) || (isAbort(thread?.last?.info.error) && thread?.last?.info.id !== inherited?.reply);
  // Once ours is answered, what the user does with a prompt of their own is their business.
  if (aborted && !(ending && thread.followedBy === "user")) return only({ type: "pause" });
  if (ending) return only({ type: "end", ending });
  if (thread?.followedBy === "user") return only(released("The user's own prompt took the place of this one"));
  if (error && error.name !== "ContextOverflowError") return only({ type: "end", ending: failureOf(error) });

  // Absence from the status map proves nothing until the host has had its time to start or to finish.
  const patience = sends > 0 || sawWork ? reconcileEvery : 0;
  if (quietMs < patience) return { tracking, effects: [], lookInMs: patience - quietMs };
  if (!canResend(thread) && sends === 0) return only(released("OpenCode was restarted in the middle of the turn"));
  if (canResend(thread) && sends < MOST_SENDS) return send(tracking, moment);
  const ended: SessionEnding = thread?.last
    ? { how: "failed", message: "The session went idle without finishing its answer." }
    : { how: "undelivered", message: `OpenCode accepted it ${sends} times and started no turn.` };
  return only({ type: "end", ending: ended });
}

function withSession(before: Tracking, seen: SessionObservation, moment: Moment): Decision {
  const tracking = observe(before, seen, moment.now);
  if (moment.withdrawn || seen.thread?.followedBy === "successor") return whileWithdrawn(tracking, seen, moment);
  return seen.busy.length > 0 ? whileBusy(before, tracking, seen, moment) : whileIdle(tracking, seen, moment);
}

export function decide(before: Tracking, seen: Observation, moment: Moment): Decision {
  if (seen.type === "failed") return afterFailedLook(before, seen.why, moment);
  const reached = { ...before, failedLooks: 0 };
  const decision = seen.type === "session" ? withSession(reached, seen, moment) : withoutSession(reached, moment);
  if (before.failedLooks < OUTAGE_LOOKS) return decision;
  return { ...decision, effects: [{ type: "reachable" }, ...decision.effects] };
}
