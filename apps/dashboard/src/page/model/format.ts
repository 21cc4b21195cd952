const WHOLE = new Intl.NumberFormat("en");
const COMPACT = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });
const CLOCK = new Intl.DateTimeFormat(undefined, { timeStyle: "medium", hourCycle: "h23" });
const DATE = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short", hourCycle: "h23" });

export const whole = (value: number): string => WHOLE.format(value);
export const compact = (value: number): string => COMPACT.format(value);
export const counted = (value: number, noun: string): string => `${whole(value)} ${noun}${value === 1 ? "" : "s"}`;
export const dollars = (value: number, estimated: boolean = false): string =>
  `$${value.toFixed(value > 0 && value < 0.01 ? 4 : 2)}${estimated ? " (estimated)" : ""}`;
export const clockTime = (at: number | string): string => CLOCK.format(new Date(at));
export const dateTime = (at: number | string): string => DATE.format(new Date(at));
/** Dogged writes instants in UTC, as it cannot know the reader's zone. */
export const withLocalTimes = (text: string): string =>
  text.replace(/\b\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z\b/g, (at) => (Date.parse(at) ? dateTime(at) : at));
export const words = (code: string): string => code.replaceAll("-", " ");
export const capitalized = (text: string): string => text.replace(/^./, (first) => first.toUpperCase());
export const percent = (share: number): string => `${(share * 100).toFixed(3)}%`;
export const dotted = (...parts: unknown[]): string => parts.filter(Boolean).join(" · ");
export const spent = (tokens: number | undefined, cost: number | undefined, estimated?: boolean): string =>
  dotted(tokens && `${compact(tokens)} tokens`, cost && dollars(cost, estimated));
export const isWebAddress = (text: string): boolean => /^https?:\/\/\S+$/i.test(text);
export const asText = (value: unknown): string => (typeof value === "string" ? value : JSON.stringify(value, null, 2));

export function duration(ms: number): string {
  const seconds = Math.floor(ms / 1000);
  if (ms < 1000) return `${Math.max(0, Math.floor(ms))}ms`;
  if (seconds < 10) return `${Math.floor(ms / 100) / 10}s`;
  if (seconds < 60) return `${seconds}s`;
  if (seconds < 3600) return `${Math.floor(seconds / 60)}m ${seconds % 60}s`;
  return `${Math.floor(seconds / 3600)}h ${Math.floor(seconds / 60) % 60}m`;
}

export function ago(at: string, now: number): string {
  const minutes = Math.floor((now - Date.parse(at)) / 60_000);
  if (minutes < 1) return "just now";
  if (minutes < 60) return `${minutes}m ago`;
  return minutes < 48 * 60 ? `${Math.floor(minutes / 60)}h ago` : `${Math.floor(minutes / 1440)}d ago`;
}

export function fileSize(bytes: number): string {
  if (bytes < 1000) return `${bytes} B`;
  return bytes < 1e6 ? `${(bytes / 1e3).toFixed(1)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}
