import { isDeepStrictEqual } from "node:util";
import { tryParseJson } from "@dogged/system";

const RUNNER_KEYS = ["jest", "vitest", "mocha", "ava", "tap", "c8", "nyc"];
const RUNNER_SECTION = /^\s*\[+\s*(tool[.:]pytest|tool\.tox|tool\.coverage|coverage:)/;

function parseObject(text: string): Record<string, unknown> | undefined {
  const value = tryParseJson(text.replace(/^\uFEFF/, ""));
  return typeof value === "object" && value !== null && !Array.isArray(value) ? { ...value } : undefined;
}

function repairPackage(before: string, after: string, withScripts: boolean): string {
  const [old, now] = [parseObject(before), parseObject(after)];
  const guarded = withScripts ? ["scripts", ...RUNNER_KEYS] : RUNNER_KEYS;
  // Mending a broken manifest is fair work; breaking one takes its protected keys with it.
  if (!old) return after;
  if (!now) return before;
  const keys = guarded.filter((key) => !isDeepStrictEqual(old[key], now[key]));
  if (keys.length === 0) return after;
  for (const key of keys) {
    if (key in old) now[key] = old[key];
    else delete now[key];
  }
  if (isDeepStrictEqual(old, now)) return before;
  const text = JSON.stringify(now, null, /^[ \t]+/m.exec(after)?.[0] ?? "") + (after.endsWith("\n") ? "\n" : "");
  return after.includes("\r\n") ? text.replaceAll("\n", "\r\n") : text;
}

/** Splits INI or TOML text into its test-runner sections and the rest. */
function splitSections(text: string): { runner: string; rest: string } {
  const parts = { runner: "", rest: "" };
  let inRunner = false;
  for (const line of text.split(/(?<=\n)/)) {
    if (/^\s*\[+[\w\s.:"'-]+\]+\s*(#.*)?$/.test(line.trimEnd())) inRunner = RUNNER_SECTION.test(line);
    parts[inRunner ? "runner" : "rest"] += line;
  }
  return parts;
}

function repairSections(before: string, after: string): string {
  const [old, now] = [splitSections(before), splitSections(after)];
  const bare = (text: string): string => text.replace(/\s*\n\s*/g, "\n").trim();
  if (bare(old.runner) === bare(now.runner)) return after;
  if (bare(old.rest) === bare(now.rest)) return before;
  const eol = after.includes("\r\n") ? "\r\n" : "\n";
  return now.rest.trimEnd() + eol + (old.runner && eol + old.runner);
}

/** Vitest reads its settings from here too. The file is code, so it is protected whole once it has any. */
const configuresTests = (text: string): boolean => /\btest["']?\s*:/.test(text);

/**
 * `after` with the parts that configure tests as they were `before`. Everything else in it stays. `undefined` stands
 * for a file that does not exist.
 */
export function repairManifest(
  path: string,
  before: string | undefined,
  after: string | undefined,
  withScripts: boolean,
): string | undefined {
  const empty = path.endsWith(".json") ? "{}" : "";
  const [old, now] = [before ?? empty, after ?? empty];
  if (/(^|\/)vite\.config\.\w+$/.test(path)) return [old, now].some(configuresTests) ? before : after;
  const text = path.endsWith(".json") ? repairPackage(old, now, withScripts) : repairSections(old, now);
  if (text === now) return after;
  return text === old || after === undefined ? before : text;
}
