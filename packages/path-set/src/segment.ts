import picomatch from "picomatch";

const ORDINARY_PUNCTUATION = /[^\w?]/g;

/** The regular expression for a run of text and `?`. Escaping leaves picomatch no braces, classes or extglobs to see. */
function sourceOf(run: string): string {
  if (run === "") return "";
  const escaped = run.replace(ORDINARY_PUNCTUATION, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
  return picomatch.parse(escaped, { dot: true, fastpaths: false } as picomatch.PicomatchOptions).output;
}

/**
 * Matches one file or folder name against a segment with `*` or `?`.
 * Each run between two stars takes its earliest place and is never tried again (a lookahead does not backtrack),
 * so the cost is at most the name's length times the segment's.
 */
export function segmentMatcher(segment: string): RegExp {
  const [first, ...runs] = segment.split("*").map(sourceOf);
  const last = runs.pop();
  const middle = runs.map((run, index) => `(?=(.*?${run}))\\${index + 1}`).join("");
  return new RegExp(`^${first}${middle}${last === undefined ? "" : `.*${last}`}$`, "su");
}
