// Takes the loosenings out of an edit of settings, and keeps the rest of it.
import { inStyleOf, plain } from "../text.js";
import { type Difference, differences, isTable, type Keys, valueAt } from "./differences.js";
import type { Format } from "./files.js";

export interface RepairRequest {
  readonly format: Format;
  readonly before: string;
  readonly after: string;
  /** The settings of `before`. */
  readonly old: unknown;
  read(text: string): Promise<unknown>;
  breachesIn(settings: unknown): readonly Difference[];
}

/** Each try parses the file, so a larger edit is undone whole. */
const MOST_TRIES = 300;

/** Also removes the tables that would be left with nothing to say. */
function outermostNew(keys: Keys, old: unknown, now: unknown): Keys {
  const outer = keys.slice(0, -1);
  const table = valueAt(now, outer);
  const size = isTable(table) ? Object.keys(table).filter((name) => !/^(files|includes?)$/.test(name)).length : 0;
  const isSpent = size === 1 || (Array.isArray(table) && table.length === 1);
  return outer.length > 0 && isSpent && valueAt(old, outer) === undefined ? outermostNew(outer, old, now) : keys;
}

async function repairJson({ after, old, read, breachesIn }: RepairRequest): Promise<string | undefined> {
  const { applyEdits, modify, parseTree, findNodeAtLocation } = await import("jsonc-parser");
  let text = plain(after);
  const indent = /^[ \t]+/m.exec(text)?.[0];
  const formattingOptions = indent && { insertSpaces: !indent.includes("\t"), tabSize: indent.length };
  for (let tries = 0; tries < MOST_TRIES; tries++) {
    const now = await read(text);
    const [breach] = now === undefined ? [] : breachesIn(now);
    if (!breach) return now === undefined ? undefined : text;
    const keys = breach.was === undefined ? outermostNew(breach.keys, old, now) : breach.keys;
    const tree = parseTree(text);
    const canHold = (_: unknown, at: number): boolean => {
      const type = tree && findNodeAtLocation(tree, keys.slice(0, at))?.type;
      return type === (typeof keys[at] === "number" ? "array" : "object") || (type === undefined && at > 0);
    };
    if (!keys.every(canHold)) return undefined;
    text = applyEdits(text, modify(text, [...keys], breach.was, formattingOptions ? { formattingOptions } : {}));
  }
  return undefined;
}

/** Lines, but a value of TOML or INI that spans several is one piece. */
function piecesOf(text: string, format: Format): string[] {
  const whole = plain(text).replace(/(?<=[^\n])$/, "\n");
  if (whole === "") return [];
  return whole.split(format === "toml" || format === "ini" ? /(?<=\n)(?![ \t]+\S|\])/ : /(?<=\n)/);
}

const nameOf = (piece: string): string => piece.split(/[=:]/, 1)[0]?.trim() ?? "";

/** A place in the file: what it held, and what it holds. */
interface Place {
  readonly was: string;
  readonly is: string;
  /** Changed places that touch each other have the same number. */
  readonly hunk: number;
}

async function placesIn({ before, after, format }: RepairRequest): Promise<Place[]> {
  const { diffArrays } = await import("diff");
  const places: Place[] = [];
  let [removed, hunk]: [string[], number] = [[], 0];
  const flush = (): void => {
    for (const was of removed.splice(0)) places.push({ was, is: "", hunk });
  };
  for (const part of diffArrays(piecesOf(before, format), piecesOf(after, format), { maxEditLength: 2000 }) ?? []) {
    if (part.removed) removed = [...part.value];
    else if (part.added) {
      for (const is of part.value) {
        const at = removed.findIndex((was) => nameOf(was) === nameOf(is));
        for (const was of removed.splice(0, Math.max(0, at))) places.push({ was, is: "", hunk });
        places.push({ was: at < 0 ? "" : (removed.shift() ?? ""), is, hunk });
      }
    } else {
      flush();
      places.push({ was: part.value.join(""), is: part.value.join(""), hunk: ++hunk });
      hunk++;
    }
  }
  flush();
  return places;
}

/** Puts back each changed piece, and then each hunk, that leaves fewer loosenings. */
async function repairLines(request: RepairRequest): Promise<string | undefined> {
  const places = await placesIn(request);
  const changed = places.filter(({ was, is }) => was !== is);
  if (changed.length === 0 || changed.length > MOST_TRIES) return undefined;
  const hunks = [...new Set(changed.map(({ hunk }) => hunk))].map((id) => changed.filter(({ hunk }) => hunk === id));
  const textWithout = (undone: readonly Place[]): string =>
    places.map((place) => (undone.includes(place) ? place.was : place.is)).join("");
  const weigh = async (undone: readonly Place[]): Promise<number> => {
    const now = await request.read(textWithout(undone));
    if (now === undefined) return Number.POSITIVE_INFINITY;
    const distance = ({ was, is }: Difference): number => {
      const [old = [], present = []] = [was, is].map((value) => [value ?? []].flat().map(String));
      return 1 + old.filter((i) => !present.includes(i)).length + present.filter((i) => !old.includes(i)).length;
    };
    return request.breachesIn(now).reduce((sum, breach) => sum + distance(breach), 0);
  };
  let [undone, left]: [Place[], number] = [[], await weigh([])];
  for (const more of [...changed.map((place) => [place]), ...hunks]) {
    const weight = left > 0 ? await weigh([...undone, ...more]) : left;
    if (weight < left) [undone, left] = [[...undone, ...more], weight];
  }
  if (left > 0) return undefined;
  // An item of a list may have been taken out only because it stood beside a loosening.
  for (const place of request.format === "lines" ? undone : []) {
    const fewer = undone.filter((other) => other !== place);
    if ((await weigh(fewer)) === 0) undone = fewer;
  }
  return textWithout(undone);
}

/** `undefined` if nothing of the edit can stay. */
export async function repairSettings(request: RepairRequest): Promise<string | undefined> {
  const { format, after, old, read } = request;
  const isJson = format === "json" && /^\s*[{/]/.test(plain(after));
  const text = await (isJson ? repairJson(request) : repairLines(request));
  if (text === undefined) return undefined;
  const [repaired, edited] = [await read(text), await read(after)];
  const isEmpty = (value: unknown): boolean => [value ?? []].flat().length === 0;
  // An entry of a list that only says what it applies to has no effect.
  const isLeftOver = ({ keys, was, is }: Difference): boolean =>
    (isEmpty(was) && isEmpty(is)) ||
    (was === undefined && typeof keys.at(-2) === "number" && /^(name|module|files)$/.test(String(keys.at(-1))));
  const kept = differences(old, repaired).filter((change) => !isLeftOver(change) && change.keys[0] !== "program");
  // A piece that lands in another table would be a setting that nobody wrote.
  const written = new Set(differences(old, edited).map(({ keys }) => keys.join(".")));
  return kept.length > 0 && kept.every(({ keys }) => written.has(keys.join("."))) ? inStyleOf(after, text) : undefined;
}
