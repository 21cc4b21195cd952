// What people do with schedules.
import { realpathSync } from "node:fs";
import { parse } from "node:path";
import {
  type Environment,
  ensureProject,
  type Host,
  listed,
  newRunId,
  type OperationContext,
  parseDuration,
  pathWithin,
  type Runtime,
  secretsOf,
} from "@dogged/core";
import { DoggedError, isDoggedError, PROGRAM } from "@dogged/errors";
import { calendarOf, localTime } from "./cron.js";
import { howToSupply, lacking, namesIn, secretNames, suppliedVariables } from "./environment.js";
import { commandLine, hasNoWork, limitsWithin } from "./fire.js";
import { paused, planned } from "./firing.js";
import { variablesNamed, variablesRead } from "./needs.js";
import { type Amounts, type Firing, lastWithRun, type Schedule } from "./schedule.js";
import { readSchedule, scheduleIds, withSchedule } from "./schedule-store.js";
import { servicePid } from "./state.js";

/** Times are ISO 8601, and `local` ones are those of the schedule's zone. */
export interface FiringView extends Pick<Firing, "status" | "message" | "run" | "times"> {
  readonly dueAt: string;
  readonly at: string;
  readonly local: string;
}

export interface ScheduleView extends Pick<Schedule, "id" | "cron" | "timezone" | "args" | "daily" | "failures"> {
  readonly command: string;
  readonly status: "active" | "paused";
  readonly message: string | undefined;
  readonly next: string | undefined;
  readonly nextLocal: string | undefined;
  readonly last: FiringView | undefined;
  /** The latest, newest first. */
  readonly firings: FiringView[];
}

export interface NewSchedule {
  readonly cron: string;
  readonly args: readonly string[];
  readonly timezone?: string | undefined;
  readonly id?: string | undefined;
  readonly daily?: (Omit<Amounts, "time"> & { time?: string | undefined }) | undefined;
}

const iso = (at: number): string => new Date(at).toISOString();

/** The last run is shown as it stands now, whether or not a service has looked. */
async function viewOf(schedule: Schedule, runtime: Runtime): Promise<ScheduleView> {
  const { id, cron, timezone, args, daily, failures, nextAt } = schedule;
  const newest = lastWithRun(schedule);
  const [live] = await Promise.allSettled(newest?.run ? [runtime.status(newest.successor ?? newest.run)] : []);
  const firings = schedule.firings.map((firing) => {
    const { dueAt, at, run, successor = run, times } = firing;
    const { status, message } = firing === newest && live?.status === "fulfilled" ? live.value : firing;
    return { dueAt: iso(dueAt), at: iso(at), local: localTime(timezone, at), status, message, run: successor, times };
  });
  return {
    ...{ id, cron, timezone, args, command: commandLine(schedule), daily, failures },
    ...{ status: schedule.paused ? "paused" : "active", message: schedule.paused, last: firings[0], firings },
    next: nextAt === undefined ? undefined : iso(nextAt),
    nextLocal: nextAt === undefined ? undefined : localTime(timezone, nextAt),
  } as ScheduleView;
}

/** What keeps schedules from firing, if anything does. */
export async function serviceWarnings(host: Host): Promise<string[]> {
  const warning = `No service is running, so no schedule fires. Start one with \`${PROGRAM} service install\`.`;
  return (await servicePid(host)) === undefined ? [warning] : [];
}

/** The address of a webhook is all that it takes to post there. */
const WEBHOOK = /hooks\.slack\.com\/\w+\/\w+\/\w|discord(app)?\.com\/api\/webhooks\/\d+\/\w/;
/** A shorter value may be an ordinary word. */
const SHORTEST_SECRET = 8;

function assertNoSecret(args: readonly string[], { redact, env }: Host, supplied: Environment): void {
  const values = [env, supplied].flatMap((each) => secretNames(each).map((name) => each[name] ?? ""));
  const known = values.filter((value) => value.length >= SHORTEST_SECRET);
  const at = args.findIndex((word) => {
    if (WEBHOOK.test(word) || known.some((value) => word.includes(value))) return true;
    const [name = "", ...value] = word.replace(/^--[\w-]+=(?=[\w-]+=)/, "").split("=");
    return redact(word) !== word || (/^[\w-]+$/.test(name) && secretsOf({ [name]: value.join("=") }).length > 0);
  });
  if (at < 0) return;
  throw new DoggedError(
    "invalid-input",
    `Word ${at + 1} of the command holds a secret, and secrets are never stored.`,
    {
      hint: `Have the run read it from a variable, in single quotes so that this shell leaves it alone. ${howToSupply(env)}`,
    },
  );
}

export async function add(
  asked: NewSchedule,
  context: OperationContext,
): Promise<ScheduleView & { warnings: string[] }> {
  const { host } = context.runtime;
  const { project, env } = host;
  const calendar = calendarOf(asked.cron, asked.timezone, host.clock.now());
  const args = asked.args.slice(asked.args[0] === PROGRAM ? 1 : 0);
  const supplied = await suppliedVariables(env);
  assertNoSecret(args, host, supplied);
  const command = await context.readCommand(args);
  if (command.input.id !== undefined) {
    const hint = "Give --id before the `--`, to name the schedule. The ids of its runs begin with that.";
    throw new DoggedError("invalid-input", "Each firing makes a new run, so the command cannot have --id.", { hint });
  }
  const { time, ...counts } = asked.daily ?? {};
  const daily = asked.daily && { ...counts, ...(time && { time: parseDuration(time) }) };
  const warnings = await serviceWarnings(host);
  const limits = limitsWithin(daily ?? {}, command.input.limits, host.defaults.limits);
  const checking = command.scheduledInput ? command.scheduledInput().then(() => undefined) : command.check({ limits });
  const prepared = await checking.catch((error: unknown) => {
    // Work may turn up by then, as in a tracker. A file that holds none is more likely the wrong one.
    if (!isDoggedError(error) || !hasNoWork(error) || "file" in error) throw error;
    warnings.push(`${error.message} Firings are skipped while that is so.`);
    return undefined;
  });
  const variables = namesIn(env);
  const names = lacking(variables, {});
  const needs = command.scheduledInput
    ? variablesNamed(host.defaults.settings?.notify, names)
    : await variablesRead([args, prepared?.input], names, project.root, env);
  const { id = newRunId(parse(prepared?.title ?? command.operation).name.slice(0, 24)) } = asked;
  const cwd = realpathSync.native(context.cwd);
  const schedule = planned(
    {
      ...{
        format: 1,
        id,
        ...calendar,
        args,
        folder: pathWithin(project.mainRoot, cwd) ?? cwd,
        variables,
        needs,
        daily,
      },
      ...{ plannedAt: 0, failures: 0, firings: [], notices: [] },
    } as Schedule,
    host.clock.now(),
  );
  const unsupplied = lacking(needs, supplied);
  await ensureProject(project);
  await withSchedule(project, id, async (save) => {
    const hint = `Choose another --id, or first: ${PROGRAM} schedule remove ${id}`;
    if (scheduleIds(project).includes(id))
      throw new DoggedError("schedule-exists", `There is a schedule ${id}.`, { hint });
    await save(schedule);
  });
  if (unsupplied.length > 0)
    warnings.push(
      `It reads ${listed(unsupplied)}, and the service does not get this shell's variables. ${howToSupply(env)}`,
    );
  return { ...(await viewOf(schedule, context.runtime)), warnings };
}

export async function list(runtime: Runtime): Promise<ScheduleView[]> {
  const { host } = runtime;
  const views: ScheduleView[] = [];
  for (const id of scheduleIds(host.project)) {
    try {
      const schedule = readSchedule(host.project, id);
      if (schedule) views.push(await viewOf(schedule, runtime));
    } catch (error) {
      if (!isDoggedError(error)) throw error;
      host.warn(`Schedule ${id} is left out. ${error.message} ${error.hint}`);
    }
  }
  if (views.length > 0) for (const warning of await serviceWarnings(host)) host.warn(warning);
  return views;
}

/** Takes an id, or a unique prefix of one. */
function resolveId(text: string, { project }: Host): string {
  const ids = scheduleIds(project);
  const [first, second] = ids.includes(text) ? [text] : ids.filter((id) => id.startsWith(text));
  if (first && !second) return first;
  const message = `${second ? "More than one" : "No"} schedule of ${project.root} has an id that begins with ${JSON.stringify(text.slice(0, 80))}.`;
  throw new DoggedError("unknown-schedule", message, { hint: `${PROGRAM} schedule list` });
}

export async function remove(text: string, { host }: Runtime): Promise<{ id: string; removed: true }> {
  const id = resolveId(text, host);
  await withSchedule(host.project, id, (save) => save(undefined));
  return { id, removed: true };
}

/** Firings that fall in a pause are not made up. */
export function setPaused(text: string, isPaused: boolean, runtime: Runtime): Promise<ScheduleView> {
  const { project, clock } = runtime.host;
  const id = resolveId(text, runtime.host);
  return withSchedule(project, id, async (save) => {
    // It may have been removed while the lock was waited for.
    let schedule = readSchedule(project, resolveId(id, runtime.host)) as Schedule;
    if (isPaused) schedule = paused(schedule, schedule.paused ?? "A person has paused it.");
    else if (schedule.paused) schedule = planned({ ...schedule, paused: undefined, failures: 0 }, clock.now());
    await save(schedule);
    return viewOf(schedule, runtime);
  });
}
