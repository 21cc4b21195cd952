import type { Expression, Operator } from "./parse.js";
import { FUNCTIONS, isEqual, isTrue, textOf } from "./values.js";

/** Gives the value at a path, or `undefined`. */
export type Lookup = (path: readonly string[]) => unknown;

/** Only a value's own fields count. Everything inside `null`, the output of a skipped node, is `null`. */
export function valueAt(root: unknown, path: readonly string[]): unknown {
  let value = root;
  for (const key of path) {
    if (value === null) return null;
    if (typeof value !== "object" || !Object.hasOwn(value, key)) return undefined;
    value = (value as Record<string, unknown>)[key];
  }
  return value;
}

/** `NaN`, which fails every comparison, unless both are numbers or spell one. */
function difference(a: unknown, b: unknown): number {
  const [left, right] = [textOf(a).trim(), textOf(b).trim()];
  return left === "" || right === "" ? Number.NaN : Number(left) - Number(right);
}

/** The right side is worked out only if it is needed. */
const OPERATORS: Readonly<Record<Operator, (left: unknown, right: () => unknown) => unknown>> = {
  "||": (left, right) => (isTrue(left) ? left : right()),
  "&&": (left, right) => (isTrue(left) ? right() : left),
  "==": (left, right) => isEqual(left, right()),
  "!=": (left, right) => !isEqual(left, right()),
  "<": (left, right) => difference(left, right()) < 0,
  "<=": (left, right) => difference(left, right()) <= 0,
  ">": (left, right) => difference(left, right()) > 0,
  ">=": (left, right) => difference(left, right()) >= 0,
};

export function evaluate(expression: Expression, lookup: Lookup): unknown {
  const of = (operand: Expression): unknown => evaluate(operand, lookup);
  switch (expression.type) {
    case "literal":
      return expression.value;
    case "path":
      return lookup(expression.path);
    case "not":
      return !isTrue(of(expression.operands[0]));
    case "binary":
      return OPERATORS[expression.operator](of(expression.operands[0]), () => of(expression.operands[1]));
    case "call":
      return FUNCTIONS.get(expression.name)?.(...expression.operands.map(of));
  }
}
