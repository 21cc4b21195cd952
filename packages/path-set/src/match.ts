import picomatch from "picomatch";

type NameMatcher = (name: string) => boolean;
/** One segment of a pattern: `**`, a literal name, or a name with wildcards. */
export type Segment = string | NameMatcher;

/** Brackets, parentheses and their like are ordinary characters here, and syntax to picomatch. */
const ORDINARY = /[^\w*?]/g;
const escaped = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
/** `debug` makes it throw for what it cannot compile, where it would match nothing. */
const OPTIONS = { dot: true, flags: "su", capture: true, fastpaths: false, windows: false, debug: true };

const compile = (glob: string): RegExp => picomatch.makeRe(glob.replace(ORDINARY, escaped), OPTIONS);

/**
 * Matches one file or folder name against a segment with `*` or `?`.
 * picomatch backtracks over every star, so it is given a segment with several as `a*b*`, `*c*`, `*d`: each piece takes
 * its earliest place, and the next one gets what the last star caught.
 */
export function nameMatcher(segment: string): NameMatcher {
  const [first, ...runs] = segment.split("*");
  if (runs.length < 2) {
    const whole = compile(segment);
    return (name) => whole.test(name);
  }
  // picomatch takes no empty name, so a letter stands before each piece and each rest.
  const pieces = runs.map((run, at) => compile(`x${at === 0 ? first : ""}*${run}${at < runs.length - 1 ? "*" : ""}`));
  return (name) => {
    let rest: string | undefined = name;
    for (const piece of pieces) if (rest !== undefined) rest = piece.exec(`x${rest}`)?.at(-1);
    return rest !== undefined;
  };
}

/**
 * `match` if the path or a folder above it matches, and `deeper` if only something below it could.
 * Only the latest `**` is ever tried again, where one expression for the whole pattern would try them all.
 */
export function matchPath(segments: readonly Segment[], names: readonly string[]): "match" | "deeper" | "no" {
  let [afterGlobstar, triedFrom] = [0, 0];
  for (let at = 0, depth = 0; at < segments.length; ) {
    const segment = segments[at++];
    const name = names[depth];
    if (segment === "**") [afterGlobstar, triedFrom] = [at, depth];
    else if (name === undefined) return "deeper";
    else if (typeof segment === "function" ? segment(name) : segment === name) depth++;
    else if (afterGlobstar === 0) return "no";
    else {
      at = afterGlobstar;
      depth = ++triedFrom;
    }
  }
  return "match";
}
