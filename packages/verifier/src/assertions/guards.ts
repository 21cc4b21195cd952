// Assertions that are written as a condition: `if got != want { t.Errorf(…) }`.
import type { SyntaxNode } from "@lezer/common";
import type { Source } from "../syntax.js";
import { type Assertion, isWildcard, ordered, replace, wrap } from "./assertion.js";
import { armsOf, isIf, sidesOf, statementsOf, unwrapped } from "./nodes.js";
import { unequal } from "./python.js";

const FAILURES: readonly RegExp[] = [
  /^(?:t|tb|b|tt)\.(?:Error|Fatal|Fail)(?:f|Now)?\(/,
  /^(?:throw|raise) (?![\w. ]*(?:Skip|SystemExit|StopIteration))/,
  /^(?:assert|self|pytest|t)\.fail\(|^(?:panic|unreachable)!|^panic\(/,
  /^(?:process\.exit|sys\.exit|exit|os\.Exit|raise SystemExit)\((?:[1-9]\d?\)|f?["'])|^process\.exitCode ?= ?[1-9]/,
];

/** Whether a block, once entered, makes its test fail. */
export function fails(source: Source, block: SyntaxNode): boolean {
  for (const statement of statementsOf(block)) {
    const text = source.textOf(statement);
    if (FAILURES.some((failure) => failure.test(text))) return true;
    if (isIf(unwrapped(statement)) || /^(?:return|continue|break)\b|\.skip/i.test(text)) return false;
  }
  return false;
}

export function guardAssertion(source: Source, node: SyntaxNode): Assertion | undefined {
  const arm = isIf(node) ? armsOf(node)[0] : undefined;
  if (!arm || !fails(source, arm.result)) return undefined;
  if (arm.condition.name.startsWith("Let")) return { node, wrong: [] };
  const condition = arm.condition.name.startsWith("Parenthesized")
    ? (arm.condition.firstChild?.nextSibling ?? arm.condition)
    : arm.condition;
  const negated = wrap(source.language === "python" ? "not (" : "!(", condition, ")");
  const sides = sidesOf(source, condition);
  if (!sides?.operator.startsWith("!=")) return { node, actual: condition, wrong: negated };
  const values = ordered(source, sides.left, sides.right);
  if (source.language === "python")
    return { node, ...values, wrong: isWildcard(source, values.actual) ? negated : unequal(values.expected) };
  const between = { from: sides.left.to, to: sides.right.from };
  return { node, ...values, wrong: replace(between, ` =${sides.operator.slice(1)} `) };
}
