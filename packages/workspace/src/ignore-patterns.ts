import { readFileSync } from "node:fs";
import { ifPresent } from "@dogged/system";
import { type Location, nameOf, type RawPath, toRaw, toText } from "./names.js";

interface Rule {
  readonly negated: boolean;
  readonly foldersOnly: boolean;
  /** Matched against the path from the ignore file's folder, not the name alone. */
  readonly anchored: boolean;
  readonly expression: RegExp;
}

/** The rules in force in a folder: those of the nearest ignore file first, then the ones further out. */
export interface IgnoreChain {
  readonly folder: RawPath;
  /** Last line first, because the last match decides. */
  readonly rules: readonly Rule[];
  readonly outer: IgnoreChain | undefined;
}

const CLASSES: Readonly<Record<string, string>> = {
  alnum: "0-9A-Za-z",
  alpha: "A-Za-z",
  blank: " \\t",
  cntrl: "\\x00-\\x1f\\x7f",
  digit: "0-9",
  graph: "!-~",
  lower: "a-z",
  print: " -~",
  punct: "!-/:-@\\[-`{-~",
  space: " \\t\\n\\r",
  upper: "A-Z",
  xdigit: "0-9A-Fa-f",
};
const NOTHING = "(?!)";
const TOKEN = /\\.|\*+|\[[!^]?(?:\[:[a-z]*:\]|\\.|[^\\])(?:\[:[a-z]*:\]|\\.|[^\]\\])*\]|./gs;
const MEMBER = /\[:([a-z]*):\]|(\\.|.)(?:-(\\.|.))?/gs;

const literal = (token: string): string =>
  `\\x${token
    .charCodeAt(token.length - 1)
    .toString(16)
    .padStart(2, "0")}`;

function bracket(token: string): string {
  const negated = /^\[[!^]/.test(token);
  const body = token.slice(negated ? 2 : 1, -1);
  let members = "";
  for (const [, name, from = "", to] of body.matchAll(MEMBER)) {
    if (name !== undefined && !Object.hasOwn(CLASSES, name)) return NOTHING;
    if (name !== undefined) members += CLASSES[name];
    else members += to && literal(to) > literal(from) ? `${literal(from)}-${literal(to)}` : literal(from);
  }
  return body === "" ? NOTHING : `(?!/)[${negated ? "^" : ""}${members}]`;
}

/** One name's worth of pattern. Each inner `*` commits to its first match, so no pattern can backtrack for long. */
function translateName(tokens: readonly string[], nextGroup: () => string): string {
  const pieces = [""];
  for (const token of tokens) {
    if (token.startsWith("*")) pieces.push("");
    else if (token === "?") pieces[pieces.length - 1] += "[^/]";
    else if (token === "[" || token === "\\") return NOTHING;
    else pieces[pieces.length - 1] += token.startsWith("[") ? bracket(token) : literal(token);
  }
  return pieces.reduce((source, piece, index) => {
    if (index === pieces.length - 1) return `${source}[^/]*${piece}`;
    const group = nextGroup();
    return `${source}(?=(?<${group}>[^/]*?${piece}))\\k<${group}>`;
  });
}

function translate(glob: RawPath): string {
  const names: string[][] = [[]];
  for (const token of glob.match(TOKEN) ?? []) {
    if (token === "/" || token === "\\/") names.push([]);
    else names.at(-1)?.push(token);
  }
  let groups = 0;
  const spans = (tokens: string[] | undefined): boolean => tokens?.length === 1 && /^\*\*/.test(tokens[0] ?? "");
  const sources = names.map((tokens, index) => {
    const last = index === names.length - 1;
    if (!spans(tokens)) return translateName(tokens, () => `g${groups++}`) + (last ? "" : "/");
    if (last) return ".*";
    return spans(names[index + 1]) ? "" : "(?:.*/)?";
  });
  return `^${sources.join("")}$`;
}

function compile(line: string, ignoreCase: boolean): Rule {
  const negated = line.startsWith("!");
  const foldersOnly = line.endsWith("/");
  const glob = toRaw(line).slice(negated ? 1 : 0, foldersOnly ? -1 : undefined);
  const expression = new RegExp(translate(glob.replace(/^\//, "")), ignoreCase ? "si" : "s");
  return { negated, foldersOnly, anchored: glob.includes("/"), expression };
}

function withoutTrailingSpaces(line: string): string {
  let end = 0;
  for (let at = 0; at < line.length; at++) {
    if (line[at] === "\\") end = ++at + 1;
    else if (line[at] !== " ") end = at + 1;
  }
  return line.slice(0, end);
}

/** The patterns of an ignore file; none if the file is missing. */
export const readPatterns = (location: Location): string[] =>
  parsePatterns(ifPresent(() => readFileSync(location)) ?? Buffer.alloc(0));

/** Leaves out comments and blank lines. */
export function parsePatterns(bytes: Buffer): string[] {
  const utf16 = { fffe: "utf-16le", feff: "utf-16be" }[bytes.toString("hex", 0, 2)];
  return (utf16 ? new TextDecoder(utf16).decode(bytes) : toText(bytes.toString("latin1")))
    .replace(/^\ufeff/, "")
    .split(/\r?\n|\r$/)
    .map(withoutTrailingSpaces)
    .filter((line) => line !== "" && !line.startsWith("#"));
}

export function extendChain(
  outer: IgnoreChain | undefined,
  folder: RawPath,
  patterns: readonly string[],
  ignoreCase: boolean,
): IgnoreChain | undefined {
  if (patterns.length === 0) return outer;
  return { folder, outer, rules: patterns.map((line) => compile(line, ignoreCase)).reverse() };
}

/** Judges this path alone. Whether a folder above it is ignored is for the caller to know. */
export function isIgnored(chain: IgnoreChain | undefined, path: RawPath, isFolder: boolean): boolean {
  const name = nameOf(path);
  for (let link = chain; link; link = link.outer) {
    const relative = link.folder === "" ? path : path.slice(link.folder.length + 1);
    for (const rule of link.rules) {
      if ((isFolder || !rule.foldersOnly) && rule.expression.test(rule.anchored ? relative : name)) {
        return !rule.negated;
      }
    }
  }
  return false;
}
