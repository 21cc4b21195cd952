import { segmentMatcher } from "./segment.js";

interface Entry<Value> {
  readonly segment: string;
  readonly matcher: RegExp;
  readonly value: Value;
}

/** Compiled segments, shared by the maps of one trie: `*.ts` under a thousand folders is compiled once. */
export type Matchers = Map<string, RegExp>;

// Up to this many segments, trying each is cheaper than keeping tables.
const FEW = 4;

function literalStart(segment: string): string {
  return segment.slice(0, segment.search(/[*?]/));
}

/** Values under segments with wildcards. Among many, a name is tried only against those whose literal start it shares. */
export class WildcardMap<Value> {
  #few: Entry<Value>[] = [];
  /** By the length of the literal start, then by that start, then by segment. */
  #many: Map<number, Map<string, Map<string, Entry<Value>>>> | undefined;

  ensure(segment: string, matchers: Matchers, create: () => Value): Value {
    const group = this.#few.length < FEW ? undefined : this.#groupOf(literalStart(segment));
    const known = this.#few.find((entry) => entry.segment === segment) ?? group?.get(segment);
    if (known) return known.value;
    const entry = { segment, matcher: matchers.get(segment) ?? segmentMatcher(segment), value: create() };
    matchers.set(segment, entry.matcher);
    if (group) group.set(segment, entry);
    else this.#few = this.#few.concat(entry);
    return entry.value;
  }

  forEachMatch(name: string, visit: (value: Value) => void): void {
    for (const { matcher, value } of this.#few) if (matcher.test(name)) visit(value);
    for (const [length, byStart] of this.#many ?? []) {
      const group = byStart.get(name.slice(0, length));
      for (const { matcher, value } of group?.values() ?? []) if (matcher.test(name)) visit(value);
    }
  }

  #groupOf(start: string): Map<string, Entry<Value>> {
    this.#many ??= new Map();
    const byStart = this.#many.get(start.length) ?? new Map<string, Map<string, Entry<Value>>>();
    const group = byStart.get(start) ?? new Map<string, Entry<Value>>();
    this.#many.set(start.length, byStart.set(start, group));
    return group;
  }
}
