import type { CallRecord } from "../run/state.js";

type Place = Pick<CallRecord, "kind" | "key" | "branch" | "after">;

/** The first record in the group of `place` that is not gone. One that `isGone` once is never looked at again. */
type Index = (place: Place, isGone: (record: CallRecord) => boolean) => CallRecord | undefined;

function indexBy(records: readonly CallRecord[], nameOf: (place: Place) => string): Index {
  // Each group has its earliest record last.
  const groups = new Map<string, CallRecord[]>();
  for (const record of records.toReversed()) {
    const name = nameOf(record);
    if (!groups.has(name)) groups.set(name, []);
    groups.get(name)?.push(record);
  }
  return (place, isGone) => {
    const group = groups.get(nameOf(place)) ?? [];
    for (let record = group.at(-1); record && isGone(record); record = group.at(-1)) group.pop();
    return group.at(-1);
  };
}

/** Matches the calls that a script makes with those that it made before. Each record serves one call. */
export class RecordedCalls {
  private readonly matched = new Set<string>();
  private readonly byKey: readonly Index[];
  private readonly byPlace: Index;
  private readonly byBranch: Index;
  private readonly byKind: Index;
  private readonly counts = new Map<string, number>();

  constructor(records: readonly CallRecord[]) {
    const begun = records.filter((record) => record.execution);
    this.byKey = [
      indexBy(records, ({ key, branch, after }) => `${key} ${branch} ${after}`),
      indexBy(records, ({ key, branch }) => `${key} ${branch}`),
      indexBy(records, ({ key }) => key),
    ];
    this.byPlace = indexBy(begun, ({ kind, branch, after }) => `${kind} ${branch} ${after}`);
    this.byBranch = indexBy(begun, ({ kind, branch }) => `${kind} ${branch}`);
    this.byKind = indexBy(begun, () => "");
    for (const { kind } of records) this.count(kind);
  }

  /** Of identical calls, the one that was made at this point of this branch is preferred, and then the earliest. */
  match(place: Place): CallRecord | undefined {
    for (const index of this.byKey) {
      const record = index(place, ({ call }) => this.matched.has(call));
      if (!record) continue;
      this.matched.add(record.call);
      return record;
    }
    return undefined;
  }

  /** Takes an id for a call that has no record. */
  newId(kind: string): string {
    const id = `${kind}-${this.count(kind)}`;
    this.matched.add(id);
    return id;
  }

  isMatched(call: string): boolean {
    return this.matched.has(call);
  }

  /** The unused record that a new call most likely stands in for. `loosely`: also from another point of its branch. */
  counterpart(place: Place, loosely: boolean): CallRecord | undefined {
    return this.byPlace(place, this.isUsed) ?? (loosely ? this.byBranch(place, this.isUsed) : undefined);
  }

  /** Whether the script once got further than it has now. */
  hasUnused(place: Place): boolean {
    return this.byKind(place, this.isUsed) !== undefined;
  }

  private readonly isUsed = ({ call, replacedBy }: CallRecord): boolean =>
    this.matched.has(call) || replacedBy !== undefined;

  private count(kind: string): number {
    const count = (this.counts.get(kind) ?? 0) + 1;
    this.counts.set(kind, count);
    return count;
  }
}
