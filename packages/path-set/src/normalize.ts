import { DoggedError } from "@dogged/errors";

const LONGEST_PATTERN = 4096;

export function hasWildcard(text: string): boolean {
  return text.includes("*") || text.includes("?");
}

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

  const segments = segmentsOf(body, pattern);
  const last = segments.at(-1);
  // Without its slash, `*/` would take in the files beside the folders.
  if (last === undefined || (body.endsWith("/") && last !== "**" && hasWildcard(last))) segments.push("**");
  const path = segments.join("/");
  // These would be read as an exclusion, a drive or an empty pattern without their `./`.
  const ambiguous = (sign === "" && path.startsWith("!")) || /^[a-z]:\//i.test(path) || path.trim() === "";
  return `${sign}${ambiguous ? "./" : ""}${path}`;
}

export function normalizeAll(patterns: readonly string[]): string[] {
  if (Array.isArray(patterns)) return patterns.map(normalizePattern);
  throw new DoggedError("invalid-pattern", "Path patterns must be given as a list.", { hint: 'Write ["src/**"].' });
}
