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

function atInstant(message: string): number | undefined {
  const [, seconds, milliseconds = "000"] = EPOCH.exec(message) ?? [];
  if (seconds !== undefined) return Number(seconds + milliseconds);
  const [, date, time, zone = ""] = ISO.exec(message) ?? [];
  return date === undefined ? undefined : Date.parse(`${date}T${time}${zone.replace(/utc/i, "Z")}`);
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

/** The next time that a clock shows what the message names. Without a zone it is this machine's, as the agent's is. */
function atWallClock(message: string, now: number): number | undefined {
  const [, month, day, hour, minute = 0, half = "", zone] = WALL_CLOCK.exec(message) ?? [];
  if (hour === undefined) return undefined;
  const today = new Date(now + offsetAt(now, zone));
  const hours = (Number(hour) % 12) + (half.toLowerCase() === "p" ? 12 : 0);
  const [thisYear, thisMonth, thisDay] = [today.getUTCFullYear(), today.getUTCMonth(), today.getUTCDate()];
  const candidates = [0, 1].map((next) => {
    const shown =
      month === undefined
        ? Date.UTC(thisYear, thisMonth, thisDay + next, hours, Number(minute))
        : Date.UTC(thisYear + next, MONTHS.indexOf(month.toLowerCase()), Number(day), hours, Number(minute));
    return shown - offsetAt(shown - offsetAt(shown, zone), zone);
  });
  // The time is rounded, and the agent may have retried since: one just passed does not mean tomorrow.
  return candidates.find((time) => time > now - 10 * MINUTE);
}

/** When a limit lifts, if the provider's `message` says so. */
export function retryAtIn(message: string, now: number): number | undefined {
  const time = atInstant(message) ?? afterDelay(message, now) ?? atWallClock(message, now);
  return time !== undefined && time - now <= LONGEST_WAIT ? Math.ceil(Math.max(time, now)) : undefined;
}
