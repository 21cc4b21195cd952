import type { Usage } from "@dogged/core";
import { z } from "zod";
import { amount } from "./events.js";

/** Reads the four counts of tokens from the fields that a program has for them. */
export function tokensIn(input: string, output: string, cacheRead: string, cacheWrite: string): z.ZodType<Usage> {
  return z.looseObject({}).transform((fields) => ({
    input: amount.parse(fields[input]),
    output: amount.parse(fields[output]),
    cacheRead: amount.parse(fields[cacheRead]),
    cacheWrite: amount.parse(fields[cacheWrite]),
  }));
}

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
