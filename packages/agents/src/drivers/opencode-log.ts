// What OpenCode tells only in its log, on stderr.
import { tryParseJson } from "@dogged/system";
import { wordingOf } from "../output/wordings.js";

/** A request that the provider refused. OpenCode sleeps in silence until it may try again, for days if told to. */
export interface Refusal {
  readonly message: string;
  /** When it was logged, where the line says so. */
  readonly at: number | undefined;
  /** No retry will get through soon. */
  readonly lasts: boolean;
  /** The line has no HTTP status, so this is a guess. */
  readonly status: number | undefined;
}

const PASSING = ["rate-limit", "unavailable", "network"];
const LONGEST_LINE = 16_000;

/** A line is `key=value` pairs, where a value with spaces is a JSON string. */
function fieldsOf(line: string): Map<string, string> {
  const pairs = line.slice(0, LONGEST_LINE).matchAll(/(?:^| )([\w.]{1,64})=("(?:[^"\\]|\\.)*"?|\S*)/g);
  const textOf = (value: string): string => String((value.startsWith('"') && tryParseJson(value)) || value);
  return new Map([...pairs].map(([, key = "", value = ""]) => [key, textOf(value)]));
}

export function refusalIn(line: string): Refusal | undefined {
  if (!line.includes("stream error")) return undefined;
  const fields = fieldsOf(line);
  // The turn does not wait for the small model, which writes titles.
  if (fields.get("message") !== "stream error" || fields.get("small") === "true") return undefined;
  const message = [...fields].flatMap(([key, value]) => (/^error\b/.test(key) ? value : [])).join(" ");
  // OpenCode exits at once on an error that it does not retry, so one that it sleeps over is some limit.
  const { outcome = "rate-limit", permanent = false } = wordingOf(message) ?? {};
  const lasts = outcome === "usage-limit" || (permanent && outcome === "auth");
  // A subagent that recovers does so unseen, so only what lasts is held against it.
  if (!lasts && (!PASSING.includes(outcome) || fields.get("mode") === "subagent")) return undefined;
  const at = Date.parse(fields.get("timestamp") ?? "") || undefined;
  return { message, at, lasts, status: outcome === "rate-limit" ? 429 : undefined };
}
