const SECOND = 1000;
const MINUTE = 60 * SECOND;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;
/** A later time is more likely misread than true. */
const LONGEST_WAIT = 62 * DAY;

const CUE = "(?:try again|retry(?:ing)?|resets?)";
const AMOUNT = String.raw`(\d+(?:\.\d+)?) ?(ms|milliseconds?|s|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?|d|days?)(?![a-z])`;
const DELAY = new RegExp(String.raw`${CUE}(?: in| after|_?delay\W{1,6}) ?~?((?:${AMOUNT}(?:,? (?:and )?)?)+)`, "i");
const SECONDS = /(?:retry[-_]after|resets?_in_seconds)\W{1,6}(\d{1,7})(?![\d-])/i;
const EPOCH = /(?:resets?_?at\W{1,6}|limit reached\|)(\d{10})(\d{3})?(?!\d)/i;
const ISO = new RegExp(
  String.raw`${CUE}\D{1,12}(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|UTC|[+-]\d\d:\d\d)?`,
  "i",
);
const MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
const WALL_CLOCK = new RegExp(
  String.raw`${CUE}(?: at| on)? (?:(${MONTHS.join("|")})[a-z]* (\d\d?)(?:st|nd|rd|th)?,? (?:\d{4},? )?(?:at )?)?(\d\d?)(?::(\d\d))?\s?([ap])m\b(?: \(([\w/+-]+)\))?`,
  "i",
);

/** Codex words this itself, by the clock of the machine. Any other time may come from a provider far away. */
const IN_LOCAL_TIME = /hit your usage limit/i;

/** A time that names no zone may be many hours off, so the provider is asked again within the hour. */
function withGuessedZone(time: number, message: string, now: number): number {
  return IN_LOCAL_TIME.test(message) ? time : Math.min(time, now + HOUR);
}

function unitOf(word: string): number {
  if (/^(ms|milli)/i.test(word)) return 1;
  return { s: SECOND, m: MINUTE, h: HOUR }[word.charAt(0).toLowerCase()] ?? DAY;
}

function afterDelay(message: string, now: number): number | undefined {
  const delay = DELAY.exec(message)?.[1];
  if (delay === undefined) {
    const seconds = SECONDS.exec(message)?.[1];
    return seconds === undefined ? undefined : now + Number(seconds) * SECOND;
  }
  const parts = [...delay.matchAll(new RegExp(AMOUNT, "gi"))];
  return parts.reduce((time, [, amount, unit = ""]) => time + Number(amount) * unitOf(unit), now);
}

function atInstant(message: string, now: number): number | undefined {
  const [, seconds, milliseconds = "000"] = EPOCH.exec(message) ?? [];
  if (seconds !== undefined) return Number(seconds + milliseconds);
  const [, date, time = "", zone = ""] = ISO.exec(message) ?? [];
  if (date === undefined) return undefined;
  const dropped = time.length === "00:00".length ? MINUTE : 0;
  const instant = Date.parse(`${date}T${time}${zone.replace(/utc/i, "Z")}`) + dropped;
  return zone ? instant : withGuessedZone(instant, message, now);
}

/** How far the clocks of `timeZone` are ahead of UTC at `time`; `NaN` for a zone that is not known. */
function offsetAt(time: number, timeZone: string | undefined): number {
  try {
    const name = new Intl.DateTimeFormat("en", { timeZone, timeZoneName: "longOffset" }).format(time);
    const [, sign, hours = 0, minutes = 0] = /GMT([+-])(\d\d):(\d\d)/.exec(name) ?? [];
    return (sign === "-" ? -1 : 1) * (Number(hours) * HOUR + Number(minutes) * MINUTE);
  } catch (error) {
    if (error instanceof RangeError) return Number.NaN;
    throw error;
  }
}

/** The next time that a clock shows what the message names. Without a zone it is this machine's. */
function atWallClock(message: string, now: number): number | undefined {
  const [, month, day, hour, minute, half = "", zone] = WALL_CLOCK.exec(message) ?? [];
  if (hour === undefined) return undefined;
  const today = new Date(now + offsetAt(now, zone));
  const hours = (Number(hour) % 12) + (half.toLowerCase() === "p" ? 12 : 0);
  const [thisYear, thisMonth, thisDay] = [today.getUTCFullYear(), today.getUTCMonth(), today.getUTCDate()];
  const candidates = [0, 1].map((next) => {
    const shown =
      month === undefined
        ? Date.UTC(thisYear, thisMonth, thisDay + next, hours, Number(minute ?? 0))
        : Date.UTC(thisYear + next, MONTHS.indexOf(month.toLowerCase()), Number(day), hours, Number(minute ?? 0));
    return shown - offsetAt(shown - offsetAt(shown, zone), zone);
  });
  // The time is rounded, and the agent may have retried since: one just passed does not mean tomorrow.
  const next = candidates.find((time) => time > now - 10 * MINUTE);
  if (next === undefined) return undefined;
  // The seconds were dropped, so the limit lifts within the minute that follows.
  const time = minute === undefined ? next : next + MINUTE;
  return zone ? time : withGuessedZone(time, message, now);
}

/** When a limit lifts, if the provider's `message` says so. */
export function retryAtIn(message: string, now: number): number | undefined {
  const time = atInstant(message, now) ?? afterDelay(message, now) ?? atWallClock(message, now);
  return time !== undefined && time - now <= LONGEST_WAIT ? Math.ceil(Math.max(time, now)) : undefined;
}
