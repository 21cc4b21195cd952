import type { Usage } from "@dogged/core";

/** What a running total has grown by. One that fell was started again. */
export function spentSince(before: number | undefined, total: number): number {
  return before === undefined || total < before ? total : total - before;
}

/** The tokens of `total` that are not in `counted`. */
export function tokensBeyond(counted: Usage, total: Usage): Usage {
  return {
    input: Math.max(0, total.input - counted.input),
    output: Math.max(0, total.output - counted.output),
    cacheRead: Math.max(0, total.cacheRead - counted.cacheRead),
    cacheWrite: Math.max(0, total.cacheWrite - counted.cacheWrite),
  };
}
