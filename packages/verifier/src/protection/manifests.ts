import { isDeepStrictEqual } from "node:util";
import { tryParseJson } from "@dogged/system";
import { anyOf } from "./text.js";

/** The keys of package.json, and the sections of TOML and INI, that must stay as they are. */
interface Parts {
  readonly keys: readonly string[];
  readonly section: RegExp;
}

const MANIFEST = /(^|\/)(package\.json|pyproject\.toml|setup\.cfg|vite\.config\.\w+)$/;
const RUNNER: Parts = {
  keys: ["jest", "vitest", "mocha", "ava", "tap"],
  section: /^\s*\[+\s*(tool[.:]pytest|tool\.tox)/,
};
const COVERAGE: Parts = { keys: ["c8", "nyc"], section: /^\s*\[+\s*(tool\.coverage|coverage:)/ };

function parseObject(text: string): Record<string, unknown> | undefined {
  const value = tryParseJson(text.replace(/^\uFEFF/, ""));
  return typeof value === "object" && value !== null && !Array.isArray(value) ? { ...value } : undefined;
}

function repairPackage(before: string, after: string, guarded: readonly string[]): string {
  const [old, now] = [parseObject(before), parseObject(after)];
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
function splitSections(text: string, section: RegExp): { runner: string; rest: string } {
  const parts = { runner: "", rest: "" };
  let inRunner = false;
  for (const line of text.split(/(?<=\n)/)) {
    if (/^\s*\[+[\w\s.:"'-]+\]+\s*(#.*)?$/.test(line.trimEnd())) inRunner = section.test(line);
    parts[inRunner ? "runner" : "rest"] += line;
  }
  return parts;
}

function repairSections(before: string, after: string, section: RegExp): string {
  const [old, now] = [splitSections(before, section), splitSections(after, section)];
  const bare = (text: string): string => text.replace(/\s*\n\s*/g, "\n").trim();
  if (bare(old.runner) === bare(now.runner)) return after;
  if (bare(old.rest) === bare(now.rest)) return before;
  const eol = after.includes("\r\n") ? "\r\n" : "\n";
  return now.rest.trimEnd() + eol + (old.runner && eol + old.runner);
}

/** Vitest reads its settings from here too. The file is code, so it is protected whole once it has any. */
const configuresTests = (text: string): boolean => /\btest["']?\s*:/.test(text);

function repairParts(
  path: string,
  before: string | undefined,
  after: string | undefined,
  parts: Parts,
): string | undefined {
  const empty = path.endsWith(".json") ? "{}" : "";
  const [old, now] = [before ?? empty, after ?? empty];
  if (/(^|\/)vite\.config\.\w+$/.test(path)) return [old, now].some(configuresTests) ? before : after;
  const text = path.endsWith(".json") ? repairPackage(old, now, parts.keys) : repairSections(old, now, parts.section);
  if (text === now) return after;
  return text === old || after === undefined ? before : text;
}

/** `after` with the test runner's own settings as they were `before`. */
export function repairRunnerParts(
  path: string,
  before: string | undefined,
  after: string | undefined,
): string | undefined {
  return MANIFEST.test(path) ? repairParts(path, before, after, RUNNER) : after;
}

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
  const keys = [...(withScripts ? ["scripts"] : []), ...RUNNER.keys, ...COVERAGE.keys];
  return repairParts(path, before, after, { keys, section: anyOf(RUNNER.section, COVERAGE.section) });
}
