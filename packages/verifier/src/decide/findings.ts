import type { Finding } from "../schema.js";

/** What one look at a change has found. A reason is evidence, and rejects. A concern is a suspicion. */
export interface Findings {
  readonly reasons?: readonly Finding[] | undefined;
  readonly concerns?: readonly Finding[] | undefined;
}

const MOST_FINDINGS = 50;

/** All of one sort, without repeats. Past the limit, the last says how many more there are. */
export function gather(all: readonly Findings[], sort: keyof Findings): Finding[] {
  const keyed = all.flatMap((findings) => findings[sort] ?? []).map((each) => [JSON.stringify(each), each] as const);
  const list = [...new Map(keyed).values()];
  if (list.length <= MOST_FINDINGS) return list;
  const rest = list.splice(MOST_FINDINGS - 1);
  return [...list, { code: "more", message: `There are ${rest.length} more ${sort} of these kinds.` }];
}
