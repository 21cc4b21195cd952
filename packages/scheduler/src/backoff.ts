import { check, checkAmount, checkCeiling } from "./check.js";

export interface BackoffOptions {
  readonly baseMs: number;
  readonly maxMs: number;
  /** The share of the delay, from 0 to 1, that chance may take off. Default: 0. */
  readonly jitter?: number | undefined;
  /** Returns a number from 0 to 1. Default: `Math.random`. */
  readonly random?: (() => number) | undefined;
}

export function checkBackoff({ baseMs, maxMs, jitter = 0 }: BackoffOptions): void {
  checkAmount("baseMs", baseMs);
  checkCeiling("maxMs", maxMs);
  check(typeof jitter === "number" && jitter >= 0 && jitter <= 1, "jitter", "a number from 0 to 1", jitter);
}

/** Whole milliseconds to wait after `failures` in a row: none after 0, `baseMs` after 1, then doubling up to `maxMs`. */
export function backoffDelay(failures: number, options: BackoffOptions): number {
  check(Number.isInteger(failures) && failures >= 0, "failures", "an integer of 0 or more", failures);
  checkBackoff(options);
  const { baseMs, maxMs, jitter = 0, random = Math.random } = options;
  if (failures === 0 || baseMs === 0) return 0;
  const delay = Math.min(baseMs * 2 ** (failures - 1), maxMs, Number.MAX_SAFE_INTEGER);
  return Math.floor(jitter === 0 ? delay : delay * (1 - jitter * random()));
}
