import type { ErrorData } from "@dogged/errors";
import { afterClock, afterRefusal, afterSighting, amended, budgetLeft, type Sighting } from "./firing.js";
import { type Amounts, lastWithRun, type Schedule, type ScheduleNotice } from "./schedule.js";

/** `done`: the command starts no run, and has done its work. `later`: something is in the way that will pass. `idle`: there is nothing to do. */
export type Start =
  "started" | "done" | { readonly later: string } | { readonly idle: string } | { readonly refused: ErrorData };

/** All that tending a schedule does to the world. The process may die in any of them. */
export interface SchedulePorts {
  save(schedule: Schedule): Promise<void>;
  /** `undefined` if there is no such run. */
  look(run: string): Promise<Sighting | undefined>;
  /** It must never make a second run of an id. If it throws, the run may or may not have started. */
  start(run: string, budget: Amounts): Promise<Start>;
  notify(notice: ScheduleNotice): Promise<void>;
}

const DONE = { status: "succeeded", message: undefined, run: undefined, open: false };

const withdrawn = (schedule: Schedule, message: string): Schedule =>
  amended(schedule, { status: "skipped", message, run: undefined, open: false });

/** Does what is due, for the holder of the schedule's lock. A firing is stored before its run starts. */
export async function tendSchedule(stored: Schedule, now: number, ports: SchedulePorts): Promise<Schedule> {
  const earlier = lastWithRun(stored)?.run;
  let schedule = afterClock(earlier ? afterSighting(stored, await ports.look(earlier)) : stored, now);
  const fresh = lastWithRun(schedule)?.run;
  if (fresh && fresh !== earlier && (await ports.look(fresh)))
    schedule = withdrawn(schedule, `The clock has been set back, and this time has had its run, ${fresh}.`);
  const { status, run } = lastWithRun(schedule) ?? {};
  if (run && status === "starting" && !schedule.paused) {
    schedule = amended(schedule, { at: now });
    await ports.save(schedule);
    const start = await ports.start(run, budgetLeft(schedule, now));
    if (start === "started") schedule = amended(schedule, { status: "running", message: undefined });
    else if (start === "done") schedule = { ...amended(schedule, DONE), failures: 0 };
    else if ("later" in start) schedule = amended(schedule, { message: start.later });
    else schedule = "idle" in start ? withdrawn(schedule, start.idle) : afterRefusal(schedule, start.refused);
  }
  await ports.save(schedule);
  for (const notice of schedule.notices) {
    await ports.notify(notice);
    schedule = { ...schedule, notices: schedule.notices.slice(1) };
    await ports.save(schedule);
  }
  return schedule;
}
