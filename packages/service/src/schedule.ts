// A schedule as it is stored. Times are milliseconds since the Unix epoch.
import { z } from "zod";

/** Time is in milliseconds. */
const amountsSchema = z.partialRecord(z.enum(["calls", "tokens", "cost", "time"]), z.number());
export type Amounts = z.infer<typeof amountsSchema>;

const firingSchema = z.object({
  dueAt: z.number(),
  at: z.number(),
  /** `starting`, `skipped`, `not-started`, `gone`, or the status in which its run was last seen. */
  status: z.string(),
  message: z.string().optional(),
  /** The id of its run, which is fixed before the run starts, and that of the run that has since taken its place. */
  run: z.string().optional(),
  successor: z.string().optional(),
  /** How it ended is yet to be counted. */
  open: z.boolean().optional(),
  /** As far as it has been charged to its day. */
  spent: amountsSchema.optional(),
  /** How many firings in a row were skipped for this reason. */
  times: z.number().optional(),
});
export type Firing = z.infer<typeof firingSchema>;

const noticeSchema = z.object({
  key: z.string(),
  status: z.enum(["failed", "blocked"]),
  reason: z.string(),
  message: z.string(),
  hint: z.string(),
});
export type ScheduleNotice = z.infer<typeof noticeSchema>;

export const scheduleSchema = z.object({
  format: z.literal(1),
  id: z.string(),
  cron: z.string(),
  timezone: z.string(),
  args: z.array(z.string()),
  /** Where it was added: from the project's main checkout, so that it follows a move, or else absolute. */
  folder: z.string(),
  /** The names of the variables that were set when it was added, and of those among them that its run names. */
  variables: z.array(z.string()),
  needs: z.array(z.string()),
  daily: amountsSchema.optional(),
  spent: amountsSchema.optional(),
  spentOn: z.string().optional(),
  /** Absent while it is paused, or once its time never comes again. */
  nextAt: z.number().optional(),
  /** When `nextAt` was worked out. */
  plannedAt: z.number(),
  /** Why. */
  paused: z.string().optional(),
  failures: z.number(),
  /** The latest, newest first. */
  firings: z.array(firingSchema),
  /** Yet to be sent. */
  notices: z.array(noticeSchema),
});
export type Schedule = z.infer<typeof scheduleSchema>;

/** As in cron: after a smaller step back, the times that the clock shows again have had their firings. */
const LARGEST_STEP_BACK_MS = 3 * 3_600_000;

export const wasSetBack = ({ nextAt, plannedAt }: Schedule, now: number): boolean =>
  nextAt !== undefined && now < plannedAt - LARGEST_STEP_BACK_MS;

export const isDue = ({ nextAt }: Schedule, now: number): boolean => nextAt !== undefined && nextAt <= now;

/** The newest firing that has a run, or is to have one. */
export const lastWithRun = ({ firings }: Schedule): Firing | undefined => firings.find(({ run }) => run !== undefined);

export const isAtWork = (status: string): boolean => ["running", "waiting", "interrupted"].includes(status);

/** Whether there is anything to do for it. `unstopped` has the ids of the project's runs that have not stopped. */
export function needsTending(schedule: Schedule, now: number, unstopped: ReadonlySet<string>): boolean {
  const { status = "", run = "", successor = run } = lastWithRun(schedule) ?? {};
  const isUnfinished = status === "starting" ? !schedule.paused : isAtWork(status) && !unstopped.has(successor);
  return isUnfinished || isDue(schedule, now) || wasSetBack(schedule, now) || schedule.notices.length > 0;
}
