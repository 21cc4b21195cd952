import { DoggedError, messageOf } from "@dogged/errors";
import { Cron } from "croner";

export interface Calendar {
  readonly cron: string;
  readonly timezone: string;
}

/**
 * The first time after `after`, if there is one. A time of day that daylight saving skips comes when the gap ends, and
 * one that it repeats comes once.
 */
export function nextTime({ cron, timezone }: Calendar, after: number): number | undefined {
  return new Cron(cron, { timezone }).nextRun(new Date(after))?.getTime();
}

const formats = new Map<string, Intl.DateTimeFormat>();

/** `2030-01-31 02:00:00`, as the zone's clocks show it. */
export function localTime(timeZone: string, at: number): string {
  const format =
    formats.get(timeZone) ?? new Intl.DateTimeFormat("sv-SE", { timeZone, dateStyle: "short", timeStyle: "medium" });
  formats.set(timeZone, format);
  return format.format(at);
}

export const localDay = (timeZone: string, at: number): string => localTime(timeZone, at).slice(0, 10);

/** Checks what a person gave. The default zone is this machine's. */
export function calendarOf(cron: string, zone: string | undefined, now: number): Calendar {
  const timezone = zone ?? Intl.DateTimeFormat().resolvedOptions().timeZone ?? "UTC";
  try {
    localTime(timezone, now);
  } catch (cause) {
    const hint = "Give --timezone a name such as Europe/Berlin or UTC.";
    throw new DoggedError("invalid-input", `${JSON.stringify(timezone)} is no time zone.`, { hint, cause });
  }
  const calendar = { cron: cron.split(/\s+/).join(" "), timezone };
  try {
    // The library would take it for a single date.
    if (cron.includes(":")) throw new Error("it has a colon");
    if (nextTime(calendar, now) === undefined) throw new Error("its time never comes");
  } catch (cause) {
    const why = messageOf(cause).replace(/^Cron\w+: |\.$/g, "");
    throw new DoggedError("invalid-input", `${JSON.stringify(cron)} is no cron expression to go by: ${why}.`, {
      hint: 'Give minute, hour, day, month and weekday in one pair of quotes, such as "0 2 * * 1-5".',
      cause,
    });
  }
  return calendar;
}
