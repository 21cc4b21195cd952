import { isDeepStrictEqual } from "node:util";

export type Keys = readonly (string | number)[];

/** One setting that has changed. A list of plain values is one setting. */
export interface Difference {
  readonly keys: Keys;
  readonly was: unknown;
  readonly is: unknown;
  /** The new values of the settings beside it. */
  readonly beside: Readonly<Record<string, unknown>>;
}

export const isTable = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value) && !(value instanceof Date);

const isListOfTables = (value: unknown): value is Record<string, unknown>[] =>
  Array.isArray(value) && value.every(isTable);

const identityOf = (table: Record<string, unknown>): string =>
  JSON.stringify(table.name ?? table.files ?? table.module ?? table.includes ?? table.include ?? table.root ?? table);

/** Pairs tables by what they apply to, and the rest in their order. Those that are gone come last. */
function paired(old: Record<string, unknown>[], now: Record<string, unknown>[]): [unknown, unknown][] {
  const left = [...old];
  const take = (at: number): unknown => (at < 0 ? undefined : left.splice(at, 1)[0]);
  const same = now.map((table) => take(left.findIndex((each) => identityOf(each) === identityOf(table))));
  const pairs = now.map((table, at): [unknown, unknown] => [same[at] ?? take(0), table]);
  return [...pairs, ...left.map((table): [unknown, unknown] => [table, undefined])];
}

export function differences(
  was: unknown,
  is: unknown,
  keys: Keys = [],
  beside: Difference["beside"] = {},
): Difference[] {
  const [oldTable, newTable, oldList, newList] = [was ?? {}, is ?? {}, was ?? [], is ?? []];
  if (isTable(oldTable) && isTable(newTable)) {
    const names = new Set([...Object.keys(oldTable), ...Object.keys(newTable)]);
    const at = (table: object, name: string): unknown => Object.getOwnPropertyDescriptor(table, name)?.value;
    return [...names].flatMap((name) => differences(at(oldTable, name), at(newTable, name), [...keys, name], newTable));
  }
  const hasTables = [was, is].some((list) => Array.isArray(list) && list.length > 0);
  if (hasTables && isListOfTables(oldList) && isListOfTables(newList))
    return paired(oldList, newList).flatMap(([old, now], at) => differences(old, now, [...keys, at]));
  return isDeepStrictEqual(was, is) ? [] : [{ keys, was, is, beside }];
}

export function valueAt(value: unknown, keys: Keys): unknown {
  return keys.reduce((inner, key) => (inner as Record<string | number, unknown> | undefined)?.[key], value);
}
