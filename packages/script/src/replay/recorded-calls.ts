import type { CallRecord } from "../run/state.js";

type Place = Pick<CallRecord, "kind" | "key" | "branch" | "after">;

/** Records in the order they were made, grouped by a name. */
class Index {
  private readonly groups = new Map<string, { readonly records: CallRecord[]; next: number }>();
  private readonly nameOf: (place: Place) => string;

  constructor(records: readonly CallRecord[], nameOf: (place: Place) => string) {
    this.nameOf = nameOf;
    for (const record of records) {
      const name = nameOf(record);
      const group = this.groups.get(name) ?? { records: [], next: 0 };
      group.records.push(record);
      this.groups.set(name, group);
    }
  }

  /** A record that `isGone` once is never looked at again. */
  first(place: Place, isGone: (record: CallRecord) => boolean): CallRecord | undefined {
    const group = this.groups.get(this.nameOf(place));
    if (!group) return undefined;
    for (let record = group.records[group.next]; record; record = group.records[++group.next]) {
      if (!isGone(record)) return record;
    }
    return undefined;
  }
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
      new Index(records, ({ key, branch, after }) => `${key} ${branch} ${after}`),
      new Index(records, ({ key, branch }) => `${key} ${branch}`),
      new Index(records, ({ key }) => key),
    ];
    this.byPlace = new Index(begun, ({ kind, branch, after }) => `${kind} ${branch} ${after}`);
    this.byBranch = new Index(begun, ({ kind, branch }) => `${kind} ${branch}`);
    this.byKind = new Index(begun, () => "");
    for (const { kind } of records) this.count(kind);
  }

  /** Of identical calls, the one that was made at this point of this branch is preferred, and then the earliest. */
  match(place: Place): CallRecord | undefined {
    for (const index of this.byKey) {
      const record = index.first(place, ({ call }) => this.matched.has(call));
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
    return this.byPlace.first(place, this.isUsed) ?? (loosely ? this.byBranch.first(place, this.isUsed) : undefined);
  }

  /** Whether the script once got further than it has now. */
  hasUnused(place: Place): boolean {
    return this.byKind.first(place, this.isUsed) !== undefined;
  }

  private readonly isUsed = ({ call, replacedBy }: CallRecord): boolean =>
    this.matched.has(call) || replacedBy !== undefined;

  private count(kind: string): number {
    const count = (this.counts.get(kind) ?? 0) + 1;
    this.counts.set(kind, count);
    return count;
  }
}
