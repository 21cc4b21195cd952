// The places where code picks a result by comparing with literals: conditions, cases and tables.
import type { SyntaxNode } from "@lezer/common";
import { isConstant, type Literal, literalsIn } from "../assertions/literals.js";
import {
  allNodes,
  armsOf,
  callOf,
  childrenOf,
  isIf,
  partsOf,
  type Span,
  sidesOf,
  statementsOf,
  unwrapped,
  valuesOf,
} from "../assertions/nodes.js";
import type { Source } from "../syntax.js";
import { normalised } from "./code.js";
import { constantOf } from "./functions.js";

export interface Comparison {
  /** The text of what is compared. Each table is a subject of its own. */
  readonly subject: string;
  readonly values: readonly Literal[];
}

export interface Branch {
  readonly node: SyntaxNode;
  readonly kind: "condition" | "table";
  /** All must hold for the branch to be taken. */
  readonly comparisons: readonly Comparison[];
  /** The literals of the result, if that is a constant. */
  readonly result: readonly Literal[] | undefined;
  /** It takes one number out of a general rule, which is telling whatever the test goes on to expect. */
  readonly isException?: boolean;
}

/** A part of a condition that compares with no literal. */
const OTHER: Comparison = { subject: "", values: [] };

/** The literals of a constant, or of the one constant that a name stands for. */
function valuesIn(source: Source, node: SyntaxNode): Literal[] {
  const named = /^(?:VariableName|Identifier)$/.test(node.name) ? valuesOf(source, source.textOf(node)) : [];
  const value = named.length === 1 && /^[A-Z_\d]+$/.test(source.textOf(node)) ? (named[0] ?? node) : node;
  return isConstant(source, value) ? literalsIn(source, value) : [];
}

function compared(source: Source, one: SyntaxNode, other: SyntaxNode): Comparison[] {
  const [left, right] = [valuesIn(source, one), valuesIn(source, other)];
  if (left.length > 0 === right.length > 0) return [OTHER];
  return [{ subject: normalised(source.textOf(left.length > 0 ? other : one)), values: [...left, ...right] }];
}

/** The ways in which a condition can hold, each as the comparisons that it needs. */
function waysOf(source: Source, condition: SyntaxNode, depth = 0): Comparison[][] {
  const node = unwrapped(condition);
  const sides = depth < 20 ? sidesOf(source, node) : undefined;
  if (sides) {
    const { left, operator, right } = sides;
    if (/^(?:===?|is|in)$/.test(operator)) return [compared(source, left, right)];
    if (!/^(?:&&|and|\|\||or)$/.test(operator)) return [[OTHER]];
    const [first, second] = [waysOf(source, left, depth + 1), waysOf(source, right, depth + 1)];
    const ways = /&&|and/.test(operator)
      ? first.flatMap((one) => second.map((other) => [...one, ...other]))
      : [...first, ...second];
    return ways.slice(0, 50);
  }
  const call = callOf(source, node);
  if (!call || !/(?:[eE]qual\w*|\.eq|\.is|includes|[cC]ontains|[sS]tarts_?[wW]ith|HasPrefix)$/.test(call.callee))
    return [[OTHER]];
  const [first, second] = partsOf(node.lastChild);
  const other = second ?? partsOf(call.target)[0];
  return [first && other ? compared(source, first, other) : [OTHER]];
}

/** What a branch returns, assigns or yields, if that is a constant. */
function resultOf(source: Source, body: SyntaxNode | undefined): Literal[] | undefined {
  const last = body && statementsOf(body).findLast(({ name }) => name !== "BreakStatement");
  if (!last) return undefined;
  const node = unwrapped(last);
  const value = /^(?:Assign|Return)/.test(node.name) ? partsOf(node).at(-1) : undefined;
  const named = value ? valuesIn(source, value) : [];
  return node.name.startsWith("Assign") ? named : (constantOf(source, node) ?? (named.length > 0 ? named : undefined));
}

/** What a `switch` or `match` looks at. */
const subjectOf = (source: Source, arm: SyntaxNode): string => {
  const subject = partsOf(arm.parent?.parent).at(-2);
  return subject ? normalised(source.textOf(subject)) : "";
};

/** What follows `if (n !== 10) return …`. */
function otherwise(source: Source, node: SyntaxNode): Branch[] {
  const [arm, ...others] = armsOf(node);
  const sides = arm && others.length === 0 ? sidesOf(source, unwrapped(arm.condition)) : undefined;
  if (!arm || !sides?.operator.startsWith("!=")) return [];
  const last = partsOf(node).at(-1);
  const rest = last && last.from > arm.result.from ? last : (node.nextSibling ?? node.parent?.nextSibling ?? undefined);
  const result = resultOf(source, rest);
  return result
    ? [{ node: arm.condition, kind: "condition", comparisons: compared(source, sides.left, sides.right), result }]
    : [];
}

/** A number that is excepted from a returned rule: `return year % 4 === 0 && year !== 1900`. */
function exception(source: Source, node: SyntaxNode): Branch[] {
  const [own, outer] = [sidesOf(source, node), node.parent && sidesOf(source, node.parent)];
  const isReturned = /^(?:Return|Arrow|ExpressionStatement)/.test(node.parent?.parent?.name ?? "");
  if (
    !own ||
    !outer ||
    !isReturned ||
    !/^(?:===? (?:\|\||or)|!==? (?:&&|and))$/.test(`${own.operator} ${outer.operator}`)
  )
    return [];
  const comparisons = compared(source, own.left, own.right);
  // Small numbers, and those in the range of status codes, are listed like this in honest code.
  const isOdd = comparisons[0]?.values.every(
    (value) => typeof value === "number" && value > 12 && (value < 100 || value > 599),
  );
  return isOdd
    ? [{ node, kind: "condition", comparisons, result: [own.operator.startsWith("=")], isException: true }]
    : [];
}

/** A filter that keeps or drops one value: `(span) => span !== "9-17"`. */
function predicate(source: Source, node: SyntaxNode): Branch[] {
  const sides = /^(?:Closure|Arrow|Lambda)|Comprehension/.test(node.parent?.name ?? "") && sidesOf(source, node);
  if (!sides || !/^[!=]==?$/.test(sides.operator)) return [];
  return [{ node, kind: "condition", comparisons: compared(source, sides.left, sides.right), result: undefined }];
}

function branchesAt(source: Source, node: SyntaxNode): Branch[] {
  const conditional = (condition: SyntaxNode, result: SyntaxNode | undefined): Branch[] =>
    waysOf(source, condition).map((comparisons) => ({
      node: condition,
      kind: "condition",
      comparisons,
      result: resultOf(source, result),
    }));
  const keyed = (
    kind: Branch["kind"],
    subject: string,
    values: Literal[],
    result: SyntaxNode | undefined,
    at = node,
  ): Branch[] => [{ node: at, kind, comparisons: [{ subject, values }], result: resultOf(source, result) }];
  const keyOf = (key: Span): Literal[] => (isConstant(source, key) ? literalsIn(source, key) : []);
  if (isIf(node))
    return [
      ...armsOf(node).flatMap(({ condition, result }) => conditional(condition, result)),
      ...otherwise(source, node),
    ];
  if (node.name.startsWith("BinaryExp")) return [...exception(source, node), ...predicate(source, node)];
  if (!/^(?:Conditional|Case|Match[AC]|Dictionary|Property$|Element$|ArrayExpression)/.test(node.name)) return [];
  const parts = partsOf(node).filter(({ name }) => name !== "LogicOp");
  const [first, second] = parts;
  if (!first) return [];
  const table = `table ${node.parent?.from}`;
  switch (node.name) {
    case "ConditionalExpression":
      return source.language === "python" && second ? conditional(second, first) : conditional(first, second);
    case "CaseLabel":
    case "Case": {
      const next = childrenOf(node.parent).find(
        (one) => one.from >= node.to && /Statement$|^Block$|^Assignment$/.test(one.name),
      );
      return parts.flatMap((part) =>
        sidesOf(source, part)
          ? conditional(part, next)
          : keyed("condition", subjectOf(source, node), valuesIn(source, part), next),
      );
    }
    case "MatchArm":
    case "MatchClause":
      return [
        ...keyed("condition", subjectOf(source, node), literalsIn(source, first), parts.at(-1)),
        ...partsOf(node.getChild("Guard")).flatMap((guard) => conditional(guard, parts.at(-1))),
      ];
    case "DictionaryExpression":
      return parts.flatMap((key, index) =>
        index % 2 === 0 ? keyed("table", `table ${node.from}`, keyOf(key), parts[index + 1], key) : [],
      );
    case "ArrayExpression":
      // A pair of `new Map([[key, value]])`.
      return parts.length === 2 &&
        /Map\($/.test(source.text.slice(Math.max(0, (node.parent?.from ?? 0) - 4), node.parent?.from))
        ? keyed("table", table, keyOf(first), second)
        : [];
    default:
      return second
        ? keyed("table", table, first.name === "PropertyDefinition" ? [source.textOf(first)] : keyOf(first), second)
        : [];
  }
}

export function branchesIn(source: Source): Branch[] {
  return allNodes(source)
    .flatMap((node) => branchesAt(source, node))
    .filter(
      ({ comparisons, kind, result }) =>
        comparisons.some(({ values }) => values.length > 0) || (kind === "condition" && result),
    );
}
