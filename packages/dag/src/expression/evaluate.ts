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

function apply(operator: Operator, left: unknown, right: () => unknown): unknown {
  switch (operator) {
    case "||":
      return isTrue(left) ? left : right();
    case "&&":
      return isTrue(left) ? right() : left;
    case "==":
      return isEqual(left, right());
    case "!=":
      return !isEqual(left, right());
    case "<":
      return difference(left, right()) < 0;
    case "<=":
      return difference(left, right()) <= 0;
    case ">":
      return difference(left, right()) > 0;
    case ">=":
      return difference(left, right()) >= 0;
  }
}

export function evaluate(expression: Expression, lookup: Lookup): unknown {
  switch (expression.type) {
    case "literal":
      return expression.value;
    case "path":
      return lookup(expression.path);
    case "not":
      return !isTrue(evaluate(expression.operand, lookup));
    case "binary":
      return apply(expression.operator, evaluate(expression.left, lookup), () => evaluate(expression.right, lookup));
    case "call":
      return FUNCTIONS.get(expression.name)?.(...expression.operands.map((operand) => evaluate(operand, lookup)));
  }
}
