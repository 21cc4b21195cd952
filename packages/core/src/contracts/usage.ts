import { z } from "zod";

export const usageSchema = z.object({
  input: z.number(),
  output: z.number(),
  cacheRead: z.number(),
  cacheWrite: z.number(),
  /** US dollars; absent where the agent reports no cost. */
  cost: z.number().optional(),
  /** Some of the cost was worked out from tokens, as the agent did not report it. */
  estimated: z.boolean().optional(),
  /** More was spent than could be seen. */
  partial: z.boolean().optional(),
});
/** The four counts do not overlap: `input` leaves out what was read from or written to a cache. */
export type Usage = z.infer<typeof usageSchema>;

/** No tokens, and no reported cost. */
export const NO_USAGE: Usage = Object.freeze({ input: 0, output: 0, cacheRead: 0, cacheWrite: 0 });

/** The sum. It has a cost, or a mark, if either has one. */
export function addUsage(a: Usage, b: Usage): Usage {
  return {
    input: a.input + b.input,
    output: a.output + b.output,
    cacheRead: a.cacheRead + b.cacheRead,
    cacheWrite: a.cacheWrite + b.cacheWrite,
    ...(a.cost === undefined && b.cost === undefined ? {} : { cost: (a.cost ?? 0) + (b.cost ?? 0) }),
    ...((a.estimated || b.estimated) && { estimated: true }),
    ...((a.partial || b.partial) && { partial: true }),
  };
}

export function totalTokens(usage: Usage): number {
  return usage.input + usage.output + usage.cacheRead + usage.cacheWrite;
}

/** What was spent between two running totals. */
export function subtractUsage(later: Usage, earlier: Usage): Usage {
  const { input, output, cacheRead, cacheWrite, cost } = earlier;
  const negated = { input: -input, output: -output, cacheRead: -cacheRead, cacheWrite: -cacheWrite };
  return addUsage(later, cost === undefined ? negated : { ...negated, cost: -cost });
}
