// What happens to a schedule, as pure functions of what is stored, the time and what was seen of its run.
import { type ErrorData, PROGRAM } from "@dogged/errors";
import { localDay, nextTime } from "./cron.js";
import {
  type Amounts,
  type Firing,
  isAtWork,
  isDue,
  lastWithRun,
  type Schedule,
  type ScheduleNotice,
  wasSetBack,
} from "./schedule.js";

/** A firing's run, or the last of the runs that have taken its place. `spent` is the sum of them all. */
export interface Sighting {
  readonly id: string;
  readonly status: string;
  readonly message?: string | undefined;
  readonly spent: Amounts;
}

const MOST_FAILURES = 3;
const MOST_FIRINGS_KEPT = 10;
const OVER = ["succeeded", "failed", "cancelled", "superseded", "gone"];
const BUDGETS = ["calls", "tokens", "cost", "time"] as const;

/** It follows from the time that was due, and the runtime makes only one run of an id. */
const runIdOf = (id: string, dueAt: number): string =>
  `${id}-${new Date(dueAt).toISOString().replace(/[-:]|\.\d+/g, "")}`;

const spentOn = (schedule: Schedule, at: number): Amounts =>
  (schedule.spentOn === localDay(schedule.timezone, at) && schedule.spent) || {};

/** What is left of each daily budget, on the day of `at`. */
export function budgetLeft(schedule: Schedule, at: number): Amounts {
  const { daily = {} } = schedule;
  const spent = spentOn(schedule, at);
  return Object.fromEntries(BUDGETS.flatMap((name) => (daily[name] ? [[name, daily[name] - (spent[name] ?? 0)]] : [])));
}

const usedUp = (schedule: Schedule, at: number): string | undefined =>
  BUDGETS.find((name) => (budgetLeft(schedule, at)[name] ?? 1) <= 0);

export const planned = (schedule: Schedule, now: number): Schedule => ({
  ...schedule,
  nextAt: nextTime(schedule, now),
  plannedAt: now,
});

export const paused = (schedule: Schedule, why: string): Schedule => ({ ...schedule, paused: why, nextAt: undefined });

/** Changes the newest firing that has a run. */
export function amended(schedule: Schedule, change: Partial<Firing>): Schedule {
  const last = lastWithRun(schedule);
  return {
    ...schedule,
    firings: schedule.firings.map((firing) => (firing === last ? { ...last, ...change } : firing)),
  };
}

function withNotice(schedule: Schedule, { at }: Firing, notice: Omit<ScheduleNotice, "key">): Schedule {
  return {
    ...schedule,
    notices: [...schedule.notices, { ...notice, key: `${schedule.id}@${at}#${notice.reason}` }],
  };
}

function afterFailure(before: Schedule, firing: Firing, why: string | undefined): Schedule {
  const schedule = { ...before, failures: before.failures + 1 };
  if (schedule.failures < MOST_FAILURES || schedule.paused) return schedule;
  const message = `It is paused after ${schedule.failures} failures in a row.`;
  return withNotice(paused(schedule, message), firing, {
    ...{ status: "blocked", reason: "schedule-paused", message: why ? `${message} The last: ${why}` : message },
    hint: `Mend the cause, then: ${PROGRAM} schedule resume ${schedule.id}`,
  });
}

/** Takes in how the last run stands, or with `undefined` that it is gone. Its spending is charged to the day it began. */
export function afterSighting(before: Schedule, run: Sighting | undefined): Schedule {
  const firing = lastWithRun(before);
  if (!firing || (!run && firing.status === "starting")) return before;
  if (!run) return firing.open || isAtWork(firing.status) ? amended(before, { status: "gone", open: false }) : before;
  const earlier = spentOn(before, firing.at);
  const sum = BUDGETS.map((name) => [
    name,
    (earlier[name] ?? 0) + (run.spent[name] ?? 0) - (firing.spent?.[name] ?? 0),
  ]);
  const charged = { ...before, spent: Object.fromEntries(sum), spentOn: localDay(before.timezone, firing.at) };
  const { id, status, message, spent } = run;
  // The schedule's own budget has ended that run, and must not hold up the next day's.
  const isOver = OVER.includes(status) || (status === "budget-limited" && usedUp(charged, firing.at) !== undefined);
  const successor = id === firing.run ? undefined : id;
  const schedule = amended(charged, { status, message, spent, successor, open: !isOver });
  // Also that of a failed run which a person has mended and resumed.
  if (status === "succeeded" && firing.status !== status) return { ...schedule, failures: 0 };
  return firing.open && status === "failed" ? afterFailure(schedule, firing, message) : schedule;
}

function reasonToSkip(schedule: Schedule, now: number): string | undefined {
  const { open, status = "", run, successor = run } = lastWithRun(schedule) ?? {};
  if (status === "starting") return "The last firing has yet to start its run.";
  if (open) return `Run ${successor} is ${status}${isAtWork(status) ? "" : ", and waits for a person"}.`;
  const budget = usedUp(schedule, now);
  return budget && `The daily budget of ${budget} is used up.`;
}

/** Adds the firing that is due, if one is. However many were missed, it stands for them all. */
export function afterClock(schedule: Schedule, now: number): Schedule {
  if (wasSetBack(schedule, now)) return planned(schedule, now);
  const { id, nextAt: dueAt = now, firings } = schedule;
  if (!isDue(schedule, now)) return schedule;
  if (firings.some((firing) => firing.dueAt === dueAt)) return afterClock(planned(schedule, dueAt), now);
  const message = reasonToSkip(schedule, now);
  const [newest, ...older] = firings;
  const isRepeat = newest?.status === "skipped" && newest.message === message;
  const firing: Firing = message
    ? { dueAt, at: now, status: "skipped", message, ...(isRepeat && { times: (newest.times ?? 1) + 1 }) }
    : { dueAt, at: now, status: "starting", run: runIdOf(id, dueAt), open: true };
  const last = lastWithRun(schedule);
  const kept = (isRepeat ? older : firings).filter((other, at) => at < MOST_FIRINGS_KEPT - 1 || other === last);
  return planned({ ...schedule, firings: [firing, ...kept] }, now);
}

/** The firing that was starting will have no run. */
export function afterRefusal(before: Schedule, { code, message, hint }: ErrorData): Schedule {
  const firing = lastWithRun(before) as Firing;
  const schedule = amended(before, {
    status: "not-started",
    message: `${message} ${hint}`,
    run: undefined,
    open: false,
  });
  const lead = code === "notification-failed" ? "Its command has failed." : "Its run was not started.";
  const notice = { status: "failed", reason: code, message: `${lead} ${message}`, hint } as const;
  return afterFailure(withNotice(schedule, firing, notice), firing, message);
}
