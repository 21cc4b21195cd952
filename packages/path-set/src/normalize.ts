import { DoggedError } from "@dogged/errors";
import { expandBraces, hasList } from "./braces.js";

const LONGEST_PATTERN = 4096;
const MOST_ALTERNATIVES = 1024;
const LONGEST_EXPANSION = 65_536;

export function hasWildcard(text: string): boolean {
  return text.includes("*") || text.includes("?");
}

export const isPositive = (pattern: string): boolean => !pattern.startsWith("!");

/** A normalised pattern without its `!` and `./`. */
export const bodyOf = (pattern: string): string => pattern.replace(/^!?(?:\.\/)?/, "");

function refuse(pattern: string, problem: string, hint: string): never {
  const shown = JSON.stringify(pattern.length > 80 ? `${pattern.slice(0, 80)}…` : pattern);
  throw new DoggedError("invalid-pattern", `The path pattern ${shown} ${problem}.`, { hint });
}

function segmentsOf(body: string, pattern: string): string[] {
  const segments: string[] = [];
  for (const segment of body.split("/")) {
    if (segment === "..") {
      const left = segments.pop();
      if (left === undefined) refuse(pattern, "leaves the root", "Name a path inside the root, without `..`.");
      if (hasWildcard(left)) refuse(pattern, "has `..` after a wildcard", "Write it without `..`.");
    } else if (segment === "**") {
      if (segments.at(-1) !== "**") segments.push(segment);
    } else if (segment !== "" && segment !== ".") {
      segments.push(segment.replace(/\*+/g, "*"));
    }
  }
  return segments;
}

/** Some paths would be read as an exclusion, a drive or an empty pattern without a `./`. */
function signed(sign: string, path: string): string {
  const ambiguous = (sign === "" && path.startsWith("!")) || /^[a-z]:\//i.test(path) || path.trim() === "";
  return `${sign}${ambiguous ? "./" : ""}${path}`;
}

function tidy(sign: string, body: string, pattern: string): string {
  const segments = segmentsOf(body, pattern);
  const last = segments.at(-1);
  // Without its slash, `*/` would take in the files beside the folders.
  if (last === undefined || (body.endsWith("/") && last !== "**" && hasWildcard(last))) segments.push("**");
  return signed(sign, segments.join("/"));
}

/** What a normalised pattern stands for, with one choice taken from each of its lists. */
export function alternativesOf(pattern: string): string[] {
  if (!hasList(pattern)) return [pattern];
  const sign = pattern.startsWith("!") ? "!" : "";
  const alternatives: string[] = [];
  let length = 0;
  for (const body of expandBraces(pattern.slice(sign.length))) {
    length += body.length + 1;
    if (alternatives.length === MOST_ALTERNATIVES || length > LONGEST_EXPANSION) {
      refuse(pattern, "has too many choices in braces", "Use a wildcard, or split it into several patterns.");
    }
    // `{a,}` does not name the root.
    if (/[^/]/.test(body)) alternatives.push(tidy(sign, body, pattern));
  }
  return [...new Set(alternatives)];
}

/**
 * The one spelling of a pattern: forward slashes, no `./`, no trailing slash, and `**` for the root.
 * Throws `invalid-pattern` for one that is empty, absolute or leaves the root.
 */
export function normalizePattern(pattern: string): string {
  if (typeof pattern !== "string") refuse(String(pattern), "is not a string", "Put it in quotes.");
  if (pattern.length > LONGEST_PATTERN) {
    refuse(pattern, `is longer than ${LONGEST_PATTERN} characters`, "Give each pattern as its own list entry.");
  }
  const sign = pattern.startsWith("!") ? "!" : "";
  const body = pattern.slice(sign.length).replaceAll("\\", "/");
  if (body.trim() === "") refuse(pattern, "is empty", "Name a file or a folder, or use `**` for everything.");
  if (body.includes("\0")) refuse(pattern, "holds a NUL character", "Remove it: no file name has one.");
  if (/^(?:[a-z]:)?\//i.test(body)) refuse(pattern, "is absolute", "Write it relative to the root, like `src/**`.");
  if (!hasList(body)) return tidy(sign, body, pattern);

  // What `**`, `..` and a last slash mean depends on the choice, so they stay as they are written.
  const path = body.replace(/(?<=^|\/)\.?\//g, "");
  const normal = signed(sign, hasWildcard(path) ? path : path.replace(/\/$/, ""));
  alternativesOf(normal);
  return normal;
}

/** The patterns that `{a,b}` lists make of one, normalised. The spelling with the braces themselves is among them. */
export const expandPattern = (pattern: string): string[] => alternativesOf(normalizePattern(pattern));

/** A pattern for one path. There is no escape character, so `?` stands in for what would be read otherwise. */
export function patternFor(path: string): string {
  return signed("", path.replace(hasList(path) ? /[*\\{]/g : /[*\\]/g, "?"));
}

export function normalizeAll(patterns: readonly string[]): string[] {
  if (Array.isArray(patterns)) return patterns.map(normalizePattern);
  throw new DoggedError("invalid-pattern", "Path patterns must be given as a list.", { hint: 'Write ["src/**"].' });
}
