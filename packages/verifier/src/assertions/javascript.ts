// The assertions of node:assert, of a test's context, and of `expect` and `should`.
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
import { allNodes, type Call, callOf, isFunction, nameOf, partsOf, type Span } from "./nodes.js";

// `Object(…)` has the type `any`, so these compile whatever the types around them.
const unequal = (span: Span): Edit[] => wrap("Object([", span, `, ${MARK}])`);
const instead = (span: Span | undefined, value: string): Edit[] =>
  span ? wrap("Object([", span, `, ${value}])[1]`) : [];

const EQUAL = /^(?:(?:deep|strict|deepStrict|partialDeepStrict)?[eE]quals?|is|same|strictSame)$/;
/** What makes each of the other functions fail. */
const FUNCTIONS: readonly (readonly [RegExp, (args: readonly Span[]) => Edit[]])[] = [
  // Not `!`, as the lines below may rely on the type that the condition proves.
  [/^(?:ok|assert|strict|true|truthy|isTrue|isOk)$/, ([value]) => (value ? wrap("(", value, ") && Boolean(0)") : [])],
  [/^(?:notOk|false|falsy|isFalse|isNotOk|isNull|isUndefined|ifError)$/, ([value]) => instead(value, MARK)],
  [/^not(?:Deep)?(?:Strict)?Equal$/, ([one, other]) => (other ? [...instead(one, "0"), ...instead(other, "0")] : [])],
  [/^(?:match|regex)$/, ([, pattern]) => instead(pattern, "/$./")],
  [/^doesNotMatch$/, ([, pattern]) => instead(pattern, "/^/")],
  [/^throws$/, ([fn]) => instead(fn, "() => 0")],
  [/^rejects$/, ([fn]) => instead(fn, "async () => 0")],
  [/^doesNotThrow$/, ([fn]) => instead(fn, '() => JSON.parse("")')],
  [/^doesNotReject$/, ([fn]) => instead(fn, 'async () => JSON.parse("")')],
];

const MODULE = `["'](?:node:)?assert(?:/strict)?["']`;
const REQUIRED = String.raw`require\(${MODULE}\)(?:\.strict)?`;

/** The local names of the assert module (`ok`, as calling it does the same) and of its functions. */
function importedNames(source: Source): Map<string, string> {
  const names = new Map<string, string>();
  const importing = new RegExp(String.raw`^(?:${MODULE}|${REQUIRED}(?:\.(\w+))?|assert)$`);
  for (const node of allNodes(source)) {
    if (node.name !== "ImportDeclaration" && node.name !== "VariableDeclaration") continue;
    const parts = partsOf(node);
    for (const [index, value] of parts.entries()) {
      const match = /^(?:Equals|from)$/.test(value.prevSibling?.name ?? "") && importing.exec(source.textOf(value));
      if (!match) continue;
      const targets = node.name === "ImportDeclaration" ? parts.slice(0, index) : parts.slice(index - 2, index - 1);
      for (const target of targets) {
        const text = source.textOf(target);
        if (target.name === "VariableDefinition") names.set(text, match[1] ?? "ok");
        else
          for (const [, name = "", alias] of text.matchAll(/([\w$]+)(?:(?:\s*:|\s+as\b)\s*([\w$]+))?/g))
            names.set(alias ?? name, name);
      }
    }
  }
  return names;
}

/** A promise that nobody waits for may fail after the test has passed. */
const isAwaited = (node: SyntaxNode): boolean =>
  /^(?:AwaitExpression|ReturnStatement|ArrowFunction)$/.test(node.parent?.name ?? "");

function functionAssertion(source: Source, { node, args }: Call, name: string): Assertion {
  const [first, second] = args;
  if (args.some((arg) => source.text.startsWith("...", arg.from))) return { node, wrong: [] };
  if (EQUAL.test(name) && first && second) {
    const sides = ordered(source, first, second);
    return { node, ...sides, wrong: unequal(sides.expected) };
  }
  const wrong = /eject/.test(name) && !isAwaited(node) ? [] : FUNCTIONS.find(([names]) => names.test(name))?.[1](args);
  return { node, actual: first, wrong: wrong ?? [] };
}

const EQUAL_MATCHER = /^(?:toBe|toEqual|toStrictEqual|equals?|eql?)$/;

/** `start` is `expect(actual)` or `actual.should`. */
function chainAssertion(source: Source, start: SyntaxNode, actual: Span | undefined): Assertion | undefined {
  const words: SyntaxNode[] = [];
  let node = start;
  while (/^(?:Member|Call)Expression$/.test(node.parent?.name ?? "") && node.parent?.from === node.from) {
    node = node.parent;
    if (node.lastChild?.name === "PropertyName") words.push(node.lastChild);
  }
  const names = words.map(source.textOf);
  const matcher = names.at(-1);
  if (!matcher) return undefined;
  const expected = callOf(source, node)?.args[0];
  const found = { node, actual, expected };
  const isAsync = names.some((name) => /^(?:resolves|rejects|eventually|rejected|rejectedWith|fulfilled)$/.test(name));
  const isUncalled = /^to[A-Z]/.test(matcher) && node.name !== "CallExpression";
  // A matcher that is awaited for another reason tries again, and so may pass both ways.
  const mayRetry = !isAsync && node.parent?.name === "AwaitExpression";
  if ((isAsync && !isAwaited(node)) || isUncalled || mayRetry || /Snapshot|^(?:then|catch|notify)$/.test(matcher))
    return { ...found, wrong: [] };
  const nots = words.filter((word) => source.textOf(word) === "not");
  if (nots.length > 0)
    return {
      ...found,
      wrong: nots.flatMap((not) => replace({ from: not.prevSibling?.from ?? not.from, to: not.to }, "")),
    };
  if (expected && actual && !source.text.startsWith("...", expected.from) && !isWildcard(source, actual)) {
    if (EQUAL_MATCHER.test(matcher)) return { ...found, wrong: unequal(expected) };
    if (/^(?:toBeCloseTo|toHaveLength|toHaveBeenCalledTimes|toBe(?:Greater|Less)Than(?:OrEqual)?)$/.test(matcher))
      return { ...found, wrong: instead(expected, "Number.NaN") };
  }
  const end = words.find((word) => /^(?:resolves|rejects)$/.test(source.textOf(word)))?.to ?? start.to;
  return { ...found, wrong: replace({ from: end, to: end }, ".not") };
}

export function javascriptAssertions(source: Source): AssertionReader {
  const imported = importedNames(source);
  // A function of the file's own may mean anything by its arguments.
  const own = new Set(allNodes(source).flatMap((node) => (isFunction(node) ? [nameOf(source, node)] : [])));
  const module = new RegExp(String.raw`^(?:(?:t|ctx|context|chai)\.assert|assert|${REQUIRED})$`);
  const functionOf = (callee: string): string | undefined => {
    if (own.has(callee)) return undefined;
    if (imported.has(callee) || module.test(callee)) return imported.get(callee) ?? "ok";
    const dot = callee.lastIndexOf(".");
    const [owner, name] = [callee.slice(0, Math.max(dot, 0)).replace(/\.strict$/, ""), callee.slice(dot + 1)];
    if (imported.has(owner) || module.test(owner)) return name;
    return owner === "t" && (EQUAL.test(name) || FUNCTIONS.some(([names]) => names.test(name))) ? name : undefined;
  };
  return (node) => {
    if (node.name === "MemberExpression" && node.lastChild && source.textOf(node.lastChild) === "should")
      return chainAssertion(source, node, node.firstChild ?? undefined);
    const call = callOf(source, node);
    if (!call) return undefined;
    if (/^(?:\w+\.)?expect(?:\.soft)?$/.test(call.callee) && !own.has(call.callee))
      return chainAssertion(source, node, call.args[0]);
    const name = functionOf(call.callee);
    return name === undefined ? undefined : functionAssertion(source, call, name);
  };
}
