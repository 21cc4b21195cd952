import { z } from "zod";

/** How often one promise was put to the test, and how often it broke. */
export interface Tally {
  /** What must never happen, such as "double holders". */
  readonly fault: string;
  /** What one trial is, such as "races of 8 processes for a killed holder's lease". */
  readonly trial: string;
  readonly trials: number;
  readonly violations: number;
}

/** The default export of a `*.chaos.ts` file. `directory` is empty, and is removed afterwards unless there was a violation. */
export type Scenario = (directory: string) => Promise<Tally[]>;

/** The first seed and the least number of trials, which DOGGED_CHAOS_SEED and DOGGED_CHAOS_COUNT may set. */
export function settingsOf(fullCount: number): { first: number; count: number } {
  const whole = z.coerce.number().int();
  const schema = z.object({
    DOGGED_CHAOS_SEED: whole.min(0).default(1),
    DOGGED_CHAOS_COUNT: whole.min(1).default(fullCount),
  });
  const { DOGGED_CHAOS_SEED: first, DOGGED_CHAOS_COUNT: count } = schema.parse(process.env);
  return { first, count };
}
