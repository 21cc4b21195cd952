// The values that a failing test gives to the code, and those that it expects back.
import type { SyntaxNode } from "@lezer/common";
import { type Literal, literalsIn, nodesWithin } from "../assertions/literals.js";
import {
  allNodes,
  ancestorsOf,
  callOf,
  holds,
  isFunction,
  nameOf,
  nodesIn,
  partsOf,
  type Span,
  valuesOf,
} from "../assertions/nodes.js";
import { assertionsIn, parseFile } from "../assertions/read.js";
import { type FailingTest, testsNamed } from "../assertions/tests.js";
import type { Source } from "../syntax.js";

/** One assertion, or one row of a table. */
export interface Example {
  readonly inputs: readonly Literal[];
  /** The text of the test. */
  readonly text: string;
  /** Whether a constant with these literals is the answer. */
  expects(values: readonly Literal[]): boolean;
}

/** Values that every program and every test is full of. */
export function isTrivial(value: Literal): boolean {
  if (typeof value === "string") return value.trim().length === 0 || /^\W$/.test(value);
  return typeof value !== "number" || (Math.abs(value) <= 1 && Number.isInteger(value));
}

const meaningful = (values: readonly Literal[]): Literal[] => values.filter((value) => value !== null);

export function sameValues(one: readonly Literal[], other: readonly Literal[]): boolean {
  return one.length === other.length && one.every((value) => other.includes(value));
}

/** A span, with the values of the variables that it names: those of the test, or else those of the file. */
function withValues(source: Source, span: Span, scope: Span, depth = 3): Span[] {
  if (depth === 0) return [span];
  const names = nodesWithin(source, span).filter(({ name }) => name === "VariableName" || name === "Identifier");
  const values = [...new Set(names.map(source.textOf))].flatMap((name) => {
    const all = valuesOf(source, name).filter(
      (value) => !/^(?:require\(|await import\(|\(.*=>|function)/.test(source.textOf(value).slice(0, 80)),
    );
    const own = all.filter((value) => holds(scope, value) && value.to <= span.from).slice(-1);
    return own.length > 0
      ? own
      : all.filter((value) => !ancestorsOf(value).some(({ name }) => name === "Block" || name === "Body"));
  });
  return [span, ...values.flatMap((value) => withValues(source, value, scope, depth - 1))];
}

const COLLECTION =
  /^(?:(?:Array|Tuple|Object|Dictionary)Expression|LiteralValue|(?:Bracketed|Parenthesized)Tokens|StructExpression)$/;

/** The rows of the tables that a test loops over or is declared with. */
function rowsOf(source: Source, test: SyntaxNode): Span[] {
  const loops = [...nodesIn(test), ...ancestorsOf(test)].flatMap((node): Span[] => {
    if (/^(?:ForStatement|ForExpression)$/.test(node.name)) return partsOf(node).slice(0, -1);
    if (node.name === "Decorator" || node.name === "Attribute") return [node];
    const call = callOf(source, node);
    if (call?.callee.endsWith(".forEach")) return [call.target];
    return call && /\.(?:each|for)$/.test(call.callee) ? [...call.args] : [];
  });
  return loops
    .flatMap((loop) => withValues(source, loop, test, 1))
    .flatMap((span) => {
      const collections = nodesWithin(source, span).filter(({ name }) => COLLECTION.test(name));
      const table = collections[0];
      if (!table) return [];
      const rows = partsOf(table);
      if (table.name === "DictionaryExpression")
        return rows.flatMap((key, index) =>
          index % 2 === 0 ? [{ from: key.from, to: rows[index + 1]?.to ?? key.to }] : [],
        );
      return table.parent?.name === "MetaItem" ? [table] : rows;
    });
}

const DECLARES = /^(?:[\w$]+\.)?(?:[xf]?describe|suite|context|[xf]?it|x?test|specify)\b/;
const HOOK = /^(?:[\w$]+\.)?before(?:Each|All)?$/;

/** What prepares a test from outside: the arguments of a wrapper such as `withInput("a", () => {…})`, hooks and fixtures. */
function setUpOf(source: Source, test: SyntaxNode): Span[] {
  const asked = nodesIn(test)
    .filter(({ name }) => name === "ParamList")
    .flatMap((list) => partsOf(list).map(source.textOf));
  const prepares = (node: SyntaxNode): boolean => {
    const inner = node.name === "DecoratedStatement" ? node.lastChild : node;
    if (inner?.name !== "FunctionDefinition") return HOOK.test(callOf(source, node.firstChild ?? node)?.callee ?? "");
    const name = nameOf(source, inner);
    return /^(?:setUp(?:Class)?|setup_\w+)$/.test(name) || (inner !== node && asked.includes(name));
  };
  return ancestorsOf(test).flatMap((outer): Span[] => {
    const call = callOf(source, outer);
    if (!call) return partsOf(outer).filter(prepares);
    return DECLARES.test(call.callee) ? [] : call.args.filter((argument) => !holds(argument, test));
  });
}

/** Calls such as `parsesTo(t, "a=1", 1)`, of a helper of the same file that asserts. Each is like a row of a table. */
function helperCallsIn(source: Source, test: SyntaxNode): Span[] {
  const assertions = assertionsIn(source);
  const helpers = allNodes(source)
    .filter((node) => isFunction(node) && !holds(node, test))
    .filter((node) => assertions.some((one) => holds(node, one.node)))
    .map((node) => nameOf(source, node));
  const names = new Set(helpers);
  return nodesIn(test).filter((node) => names.has(callOf(source, node)?.callee.replace(/^self\./, "") ?? "-"));
}

function examplesOf(source: Source, scope: SyntaxNode): Example[] {
  const text = source.textOf(scope);
  const literals = (span: Span): Literal[] => withValues(source, span, scope).flatMap((one) => literalsIn(source, one));
  const assertions = assertionsIn(source).filter(({ node }) => holds(scope, node));
  // `cart.add("apple", 3)` before `assert.equal(cart.total(), 9)`.
  const steps = nodesIn(scope, (node) => !assertions.some((one) => holds(one.node, node)))
    .filter(({ name }) => /^Expr(?:ession)?Statement$/.test(name))
    .map((node) => ({ node, owner: /^(?:await )?(\w+)\./.exec(source.textOf(node))?.[1] }));
  const preparing = (actual: Span): Literal[] => {
    const names = source.textOf(actual).split(/\W+/);
    return steps
      .filter(({ node, owner }) => owner && node.to <= actual.from && names.includes(owner))
      .filter(({ node }) => !assertions.some((one) => holds(node, one.node)))
      .flatMap(({ node }) => literalsIn(source, node));
  };
  const setUp = setUpOf(source, scope).flatMap((span) => literalsIn(source, span));
  const asserted = assertions.flatMap(({ node, actual, expected }): Example[] => {
    if (!actual) return [];
    const answer = expected ? meaningful(literals(expected)) : [];
    const within = literals(actual);
    // Without an expected value, it is a truth, or one of the condition's own literals.
    const expects = (values: readonly Literal[]): boolean =>
      values.length > 0 &&
      (answer.length > 0
        ? (values.every((value) => answer.includes(value)) && values.length * 2 >= answer.length) ||
          (answer.every((value) => values.includes(value)) && !answer.every(isTrivial))
        : values.every((value) => typeof value === "boolean" || within.includes(value)));
    const header =
      node.name === "IfStatement"
        ? partsOf(node)
            .slice(0, 1)
            .flatMap((part) => (holds(part, actual) ? [] : literals(part)))
        : [];
    return [
      {
        inputs: [...within, ...header, ...preparing(actual), ...setUp],
        text,
        expects: (values) => expects(meaningful(values)),
      },
    ];
  });
  const rows = [...rowsOf(source, scope), ...helperCallsIn(source, scope)].map((row): Example => {
    const inputs = literalsIn(source, row);
    const expects = (values: readonly Literal[]): boolean =>
      values.length > 0 && values.every((value) => inputs.includes(value));
    return { inputs, text, expects: (values) => expects(meaningful(values)) };
  });
  return [...asserted, ...rows];
}

export async function readExamples(failing: readonly FailingTest[]): Promise<Example[]> {
  const sources = new Map<string, Source | undefined>();
  const scopes = new Map<string, readonly [Source, SyntaxNode]>();
  for (const test of failing) {
    if (!sources.has(test.path)) sources.set(test.path, await parseFile(test));
    const source = sources.get(test.path);
    if (!source) continue;
    const named = test.name === undefined ? [] : testsNamed(source, test).map(({ node }) => node);
    for (const node of named.length > 0 ? named : [source.tree.topNode])
      scopes.set(`${test.path} ${node.from} ${node.to}`, [source, node]);
  }
  return [...scopes.values()].flatMap(([source, node]) => examplesOf(source, node));
}
