import { inspect } from "node:util";
import { DoggedError } from "@dogged/errors";

export function check(valid: boolean, name: string, expected: string, value: unknown): void {
  if (valid) return;
  throw new DoggedError("invalid-option", `${name} must be ${expected}, but is ${inspect(value)}.`, {
    hint: `Pass ${expected} as ${name}.`,
  });
}

/** A count of at least one; `Infinity` lifts the limit. */
export function checkLimit(name: string, value: number): void {
  check(value === Infinity || (Number.isInteger(value) && value > 0), name, "a positive integer or Infinity", value);
}

export function checkAmount(name: string, value: number): void {
  check(Number.isFinite(value) && value >= 0, name, "a finite number of 0 or more", value);
}

export function checkCeiling(name: string, value: number): void {
  check(typeof value === "number" && value >= 0, name, "a number of 0 or more", value);
}
