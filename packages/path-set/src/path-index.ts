import { patternLookup } from "./lookup.js";
import { isPositive, normalizeAll } from "./normalize.js";

export interface PathIndex<Value> {
  /** The values whose patterns hold `path`, in the order they were given. */
  matching(path: string): Value[];
}

/** Many path sets at once: a look-up costs what its matches cost, not what asking every set would. */
export function pathIndex<Value>(
  values: Iterable<Value>,
  patternsOf: (value: Value) => readonly string[],
): PathIndex<Value> {
  const all = [...values];
  const patterns: string[] = [];
  const places: number[] = [];
  for (const [place, value] of all.entries()) {
    for (const pattern of normalizeAll(patternsOf(value))) {
      patterns.push(pattern);
      places.push(place);
    }
  }
  const lookUp = patternLookup(patterns);
  return {
    matching(path: string): Value[] {
      const ranks = lookUp(path).toSorted((a, b) => a - b);
      const found: Value[] = [];
      for (const [index, rank] of ranks.entries()) {
        const next = ranks[index + 1];
        const decides = next === undefined || places[next] !== places[rank];
        if (decides && isPositive(patterns[rank] as string)) found.push(all[places[rank] as number] as Value);
      }
      return found;
    },
  };
}
