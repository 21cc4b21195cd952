import { needCounter } from "../check.js";
import type { ListEntry } from "../format.js";
import { giveIds } from "../ids.js";
import type { NeedsItem } from "./details.js";
import { seriesOf } from "./ids.js";

const ID = String.raw`#?(?:[A-Za-z]{1,12}[-.]?){0,3}\d{1,9}[a-zA-Z]?(?:\.\d{1,9}[a-z]?){0,8}(?![\w/]|\.\w)`;
const NEXT = new RegExp(
  String.raw`[ \t*_\x60[]{0,9}(?:(?<range>[-–—~]|\.{2,3}|to |through )|[,;&+、，]? ?(?:and )?)[ *_\x60[]{0,9}(?<task>[Tt]asks? )?(?<id>${ID})[*_\x60\]]{0,4}`,
  "y",
);
/** Group 1 is set for words that say less, and so make no refusal. Code spans are passed over. */
const PHRASE =
  /`[^`]*`|(?<!(?:not|n't|longer|never|nothing|that|which|\d) )(?<![a-z])(?:depends on|dependent on|blocked by|(?:depends|dependencies|deps)(?=[*_]{0,2}:)|依赖)[*_:：]{0,4}|\((after|needs|requires):?/gi;
const NONE = /^(?:none|nothing|no dependencies|n\/a|[-–—]|\[\])(?: ?\(|$)/i;
const MAX_VALUE = 100_000;

const spaced = (text: string): string => text.replace(/\s+/g, " ");
const bare = (text: string): string => text.trim().replace(/^[*_`"'[]{1,4}|[*_`"'\].]{1,4}$/g, "");

/** The parts of a value that may each be an id or a title. */
export function piecesOf(value: string): string[] {
  return value
    .slice(0, MAX_VALUE)
    .split(/[,;]| and | & /)
    .map((piece) => bare(piece.trim().replace(/^and /, "")))
    .filter(Boolean);
}

/** Whether prose has words that can bring in a dependency, depending on the list that it stands in. */
export function mayNameNeeds(written: string): boolean {
  const prose = spaced(written);
  return [...prose.matchAll(PHRASE)].some((match) => {
    NEXT.lastIndex = match.index + match[0].length;
    return !match[0].startsWith("`") && NEXT.test(prose);
  });
}

/** Finds the entries of one list that a text names. What looks like an id and is none is given as it is written. */
export class NeedFinder {
  readonly #ids: string[];
  readonly #places = new Map<string, number>();
  readonly #byName = new Map<string, string>();
  /** The tasks `2.1`, `2.2` by `2`, which may be the number of a heading. */
  readonly #byPrefix = new Map<string, string[]>();
  readonly #series: Set<string | undefined>;
  readonly #count: (count: number, line: number) => void;

  constructor(entries: readonly ListEntry[], file: string) {
    this.#ids = entries.flatMap(({ id }) => id ?? []);
    this.#series = new Set(this.#ids.map(seriesOf));
    this.#count = needCounter(file);
    // Ids from titles belong to no series and to no range, so they are given only now.
    const named = giveIds(entries);
    for (const { id, title } of named.toReversed()) this.#byName.set(bare(spaced(title)).toLowerCase(), id);
    for (const { id } of named) this.#byName.set(id.toLowerCase(), id);
    for (const [place, id] of this.#ids.entries()) {
      this.#places.set(id, place);
      const prefix = id.slice(0, Math.max(0, id.lastIndexOf(".")));
      if (!this.#byPrefix.has(prefix)) this.#byPrefix.set(prefix, []);
      this.#byPrefix.get(prefix)?.push(id);
    }
  }

  #known(name: string): string[] | undefined {
    if (this.#places.has(name)) return [name];
    const id = this.#byName.get(name.toLowerCase());
    return id ? [id] : name ? this.#byPrefix.get(name) : undefined;
  }

  /** The ids that follow one another from `from` on, with ranges filled in, and where they end. */
  #run(text: string, from: number, line: number): { ids: string[]; end: number; counted: boolean } {
    const ids: string[] = [];
    let end = from;
    let counted = false;
    for (;;) {
      NEXT.lastIndex = end;
      const { id, range, task } = NEXT.exec(text)?.groups ?? {};
      const known = id === undefined ? undefined : (this.#known(id) ?? this.#known(id.replace(/^#/, "")));
      if (id === undefined || !(known || this.#series.has(seriesOf(id)))) return { ids, end, counted };
      // A number that a word follows counts something, as in "2 services".
      if (ids.length === 0) counted = !task && /^\d+$/.test(id);
      const [first, last] = [this.#places.get(ids.at(-1) ?? ""), this.#places.get(known?.at(-1) ?? "")];
      const filled = range && first !== undefined && last !== undefined && first < last;
      const more = filled ? this.#ids.slice(first + 1, last + 1) : (known ?? [id]);
      this.#count(more.length, line);
      for (const each of more) ids.push(each);
      end = NEXT.lastIndex;
    }
  }

  /** What a `needs` item names, and whether that is all that it says. */
  inItem({ values, label }: NeedsItem, line: number): { ids: string[]; whole: boolean } {
    let whole = true;
    const inPiece = (piece: string): string[] => {
      const known = this.#known(piece) ?? this.#known(piece.replace(/ \([^()]*\)$/, ""));
      if (known) return known;
      const { ids, end, counted } = this.#run(piece, 0, line);
      const rest = piece.slice(end);
      if (ids.length > 0 && !rest) return ids;
      const words = piece.split(/\s+/).map(bare);
      const isId = (word: string): boolean => this.#places.has(word) || /^(?:[A-Z]+-?|#)\d+[a-z]?$/.test(word);
      if (label !== "prose" && words.every(isId)) return words;
      if (words.length === 1 && (label === "needs:" || (label === "depends:" && /\d/.test(piece)))) return words;
      whole = false;
      return counted && /^ ?\p{L}/u.test(rest) ? [] : ids;
    };
    const inValue = (value: string): string[] =>
      this.#known(bare(value)) ?? (NONE.test(bare(value)) || value === "[]" ? [] : piecesOf(value).flatMap(inPiece));
    const ids = values.map(spaced).flatMap(inValue);
    this.#count(ids.length, line);
    return { ids, whole };
  }

  /** The ids after words such as "depends on". */
  inProse(written: string, line: number): string[] {
    if (!/\d/.test(written)) return [];
    const prose = spaced(written);
    return [...prose.matchAll(PHRASE)].flatMap(({ 0: phrase, 1: weak, index }) => {
      if (phrase.startsWith("`")) return [];
      const { ids, end, counted } = this.#run(prose, index + phrase.length, line);
      if (counted && /^ ?[\p{L}%]/u.test(prose.slice(end, end + 2))) return [];
      return weak ? ids.filter((id) => this.#places.has(id)) : ids;
    });
  }
}
