import { checkAmount, checkCeiling } from "./check.js";

export interface Reservation {
  /** Frees the estimate and records what was used, even beyond the limit or after a refund. Only the first call counts. */
  settle(actual: number): void;
  /** Frees exactly the estimate. Does nothing after `settle` or `refund`, so it suits a `finally` block. */
  refund(): void;
}

export interface Budget {
  readonly limit: number;
  readonly spent: number;
  readonly reserved: number;
  /** What can still be reserved; never below 0. */
  readonly remaining: number;
  /** `undefined` if `estimate` does not fit beside what is spent and reserved. */
  reserve(estimate: number): Reservation | undefined;
}

export interface BudgetOptions {
  /** What was used earlier, to carry on after a restart. */
  readonly spent?: number | undefined;
}

// Sums are kept in billionths, as integers: with floats, 0.1 + 0.2 would not fit in 0.3 and refunds would leave dust.
function toUnits(amount: number): bigint {
  return BigInt(Math.trunc(amount)) * 1_000_000_000n + BigInt(Math.round((amount % 1) * 1e9));
}

function fromUnits(units: bigint): number {
  return Number(`${units}e-9`);
}

/** A limit on tokens, money or any other amount that concurrent work draws on. */
export function createBudget(limit: number, { spent: spentBefore = 0 }: BudgetOptions = {}): Budget {
  checkCeiling("limit", limit);
  checkAmount("spent", spentBefore);
  const ceiling = limit === Infinity ? undefined : toUnits(limit);
  let spent = toUnits(spentBefore);
  let reserved = 0n;
  return {
    limit,
    get spent(): number {
      return fromUnits(spent);
    },
    get reserved(): number {
      return fromUnits(reserved);
    },
    get remaining(): number {
      return ceiling === undefined ? Infinity : Math.max(0, fromUnits(ceiling - spent - reserved));
    },
    reserve(estimate: number): Reservation | undefined {
      checkAmount("estimate", estimate);
      let held = toUnits(estimate);
      if (ceiling !== undefined && spent + reserved + held > ceiling) return undefined;
      reserved += held;
      let settled = false;
      const refund = (): void => {
        reserved -= held;
        held = 0n;
      };
      const settle = (actual: number): void => {
        checkAmount("actual", actual);
        refund();
        if (!settled) spent += toUnits(actual);
        settled = true;
      };
      return { settle, refund };
    },
  };
}
