// `assert` statements, the methods of unittest, and blocks that must raise.
import type { SyntaxNode } from "@lezer/common";
import type { Source } from "../syntax.js";
import {
  type Assertion,
  type AssertionReader,
  type Edit,
  isWildcard,
  MARK,
  ordered,
  replace,
  wrap,
} from "./assertion.js";
import { bodyOf, type Call, callOf, partsOf, type Span, sidesOf, statementsOf, unwrapped } from "./nodes.js";

export const unequal = (span: Span): Edit[] => wrap("[", span, `, ${MARK}]`);

/** A list keeps its length, so that items that equal everything show too. */
function unequalItems(source: Source, expected: Span): Edit[] {
  const list = source.tree.resolveInner(expected.from, 1).parent;
  const items = list?.name === "ArrayExpression" && list.to === expected.to ? partsOf(list) : [];
  return items.length > 0 && !source.textOf(expected).includes("*") ? items.flatMap(unequal) : unequal(expected);
}

const instead = (span: Span | undefined, value: string): Edit[] => (span ? wrap("[", span, `, ${value}][1]`) : []);

function statement(source: Source, node: SyntaxNode): Assertion | undefined {
  const condition = partsOf(node)[0];
  if (!condition) return undefined;
  const sides = sidesOf(source, unwrapped(condition));
  const negated = wrap("not (", condition, ")");
  if (!sides || (sides.operator !== "==" && sides.operator !== "is"))
    return { node, actual: condition, wrong: negated };
  const { actual, expected } = ordered(source, sides.left, sides.right);
  return { node, actual, expected, wrong: isWildcard(source, actual) ? negated : unequalItems(source, expected) };
}

const both = ([one, other]: readonly Span[]): Edit[] => (other ? [...instead(one, "0"), ...instead(other, "0")] : []);

/** By the method's name after `assert`. */
const METHODS: readonly (readonly [RegExp, (args: readonly Span[]) => Edit[]])[] = [
  [/^(?:True|False)$/, ([value]) => (value ? wrap("not (", value, ")") : [])],
  [/^IsNone$/, ([value]) => instead(value, MARK)],
  [/^IsNotNone$/, ([value]) => instead(value, "None")],
  [/^(?:NotEqual|IsNot|NotAlmostEqual|Greater|Less)$/, both],
  [/^(?:AlmostEqual|GreaterEqual|LessEqual)$/, ([, value]) => instead(value, 'float("nan")')],
  [/^(?:In|IsInstance)$/, ([, collection]) => instead(collection, "()")],
  [/^NotIn$/, ([value, collection]) => (collection ? [...instead(value, "0"), ...instead(collection, "[0]")] : [])],
  [/^Regex$/, ([, pattern]) => instead(pattern, '"(?!)"')],
  [/^Raises$/, ([, fn]) => instead(fn, "lambda *_, **__: None")],
];

function method(source: Source, { node, args }: Call, name: string): Assertion {
  const plain = args.filter((arg) => !/^(?:\*|\w+\s*=(?!=))/.test(source.textOf(arg)));
  const [first, second] = plain;
  if (/^(?:Equals?|Is|(?:List|Dict|Set|Tuple|Sequence|Count|MultiLine)Equal)$/.test(name) && first && second) {
    const sides = ordered(source, first, second);
    return { node, ...sides, wrong: isWildcard(source, sides.actual) ? [] : unequalItems(source, sides.expected) };
  }
  const expected = name === "AlmostEqual" ? second : undefined;
  return { node, actual: first, expected, wrong: METHODS.find(([names]) => names.test(name))?.[1](plain) ?? [] };
}

const RAISES = /^(?:(?:pytest\.)?raises|self\.assertRaises(?:Regex)?)$/;

/** A block that must raise fails if it does nothing. Its code stays, so that its names are still in use. */
function raising(source: Source, node: SyntaxNode): Assertion | undefined {
  if (!partsOf(node).some((part) => RAISES.test(callOf(source, part)?.callee ?? ""))) return undefined;
  const [only, ...others] = statementsOf(bodyOf(node));
  const isCall = only?.name === "ExpressionStatement" && partsOf(only)[0]?.name === "CallExpression";
  if (!only || others.length > 0) return { node, wrong: [] };
  return { node, actual: only, wrong: isCall ? wrap("_ = lambda: ", only, "") : replace(only, "pass") };
}

export function pythonAssertions(source: Source): AssertionReader {
  return (node) => {
    if (node.name === "AssertStatement") return statement(source, node);
    if (node.name === "WithStatement") return raising(source, node);
    const call = node.parent?.name === "WithStatement" ? undefined : callOf(source, node);
    if (!call) return undefined;
    const name = /^self\.assert([A-Z]\w*)$/.exec(call.callee)?.[1];
    if (name) return method(source, call, name);
    return /(?:^|\.)assert_\w+$/.test(call.callee) || RAISES.test(call.callee) ? { node, wrong: [] } : undefined;
  };
}
