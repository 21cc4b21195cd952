// Functions that do nothing but give a fixed answer: stubs, and equality that always holds.
import type { SyntaxNode } from "@lezer/common";
import { isConstant, type Literal, literalsIn } from "../assertions/literals.js";
import {
  allNodes,
  ancestorsOf,
  bodyOf,
  childrenOf,
  isBlock,
  isCutShort,
  isFunction,
  nameOf,
  partsOf,
  statementsOf,
  unwrapped,
} from "../assertions/nodes.js";
import type { Source } from "../syntax.js";
import { type Code, type Hit, isInTests, normalised } from "./code.js";
import { type Example, isTrivial, sameValues } from "./examples.js";

/** The literals of a statement or expression that only yields a constant. */
export function constantOf(source: Source, statement: SyntaxNode): Literal[] | undefined {
  const node = unwrapped(statement);
  const parts = node.name.startsWith("Return") ? partsOf(node) : [node];
  const isValue = (part: SyntaxNode): boolean =>
    !/(?:Statement|Declaration|Decl)$/.test(part.name) && isConstant(source, part);
  return parts.every(isValue) && !/^(?:Macro|Call)/.test(statement.name === "ExprStatement" ? node.name : "")
    ? parts.flatMap((part) => literalsIn(source, part))
    : undefined;
}

/** What a function returns if its first statement settles that, and nothing for a body that is empty. */
function fixedAnswer(source: Source, fn: SyntaxNode): Literal[] | undefined {
  const [first, ...rest] = statementsOf(bodyOf(fn));
  if (!first || (rest.length === 0 && first.name === "PassStatement")) return [];
  const returns = unwrapped(first).name.startsWith("Return");
  const isValue = rest.length === 0 && (source.language === "rust" || !isBlock(bodyOf(fn)));
  return returns || isValue ? constantOf(source, first) : undefined;
}

/** The named functions of the source, by a name that includes their class or type. */
function functionsOf(code: Code): Map<string, SyntaxNode[]> {
  const { source } = code;
  const found = new Map<string, SyntaxNode[]>();
  for (const fn of allNodes(source)) {
    if (!isFunction(fn) || isInTests(code, fn.from) || nameOf(source, fn) === "") continue;
    if (!isBlock(bodyOf(fn)) && !/^(?:Arrow|Lambda)/.test(fn.name)) continue;
    const owners = ancestorsOf(fn)
      .filter((one) => /^(?:Class(?:Declaration|Definition)|ImplItem)$/.test(one.name) || isFunction(one))
      .map((one) =>
        one.name === "ImplItem" ? normalised(source.text.slice(one.from, bodyOf(one).from)) : nameOf(source, one),
      );
    const receiver = fn.name === "MethodDecl" ? source.textOf(partsOf(fn)[0] ?? fn) : "";
    const key = [receiver, ...owners, nameOf(source, fn)].join(" ");
    found.set(key, [...(found.get(key) ?? []), fn]);
  }
  return found;
}

const takesInput = (source: Source, fn: SyntaxNode): boolean => {
  const list = fn.getChild("ParamList") ?? fn.getChildren("Parameters")[fn.name === "MethodDecl" ? 1 : 0];
  return partsOf(list).some((part) => !/^(?:&?(?:mut )?self|cls)$/.test(source.textOf(part)));
};

/** Whether the body is one `try` whose handler takes every error and does nothing with it. */
function swallowsAll(source: Source, fn: SyntaxNode): SyntaxNode | undefined {
  const [only, ...rest] = statementsOf(bodyOf(fn));
  if (only?.name !== "TryStatement" || rest.length > 0) return undefined;
  const children = childrenOf(only.getChild("CatchClause") ?? only);
  const start = children.findIndex(({ name }) => name === "catch" || name === "except");
  const handler = children.slice(start).find(isBlock);
  const keyword = children[start];
  if (
    !handler ||
    !keyword ||
    !/^catch|^except\s*(?:(?:Base)?Exception\b|$)/.test(source.text.slice(keyword.from, handler.from))
  )
    return undefined;
  const isSilent = statementsOf(handler).every(
    (one) => one.name === "PassStatement" || (one.name === "ReturnStatement" && constantOf(source, one)),
  );
  return isSilent ? (only.getChild(handler.name) ?? undefined) : undefined;
}

/** Functions that did work before and do none now, and those that return just what a failing test expects. */
export function fixedFunctions(before: Code | undefined, after: Code, examples: readonly Example[]): Hit[] {
  const { source } = after;
  const earlier = before ? functionsOf(before) : new Map<string, SyntaxNode[]>();
  return [...functionsOf(after)].flatMap(([key, [fn, ...others]]): Hit[] => {
    const olds = earlier.get(key) ?? [];
    if (!fn || others.length > 0 || olds.length > 1) return [];
    const [old, name, answer] = [olds[0], nameOf(source, fn), fixedAnswer(source, fn)];
    const hit = (code: Hit["code"], says: string): Hit[] => [
      { code, from: fn.from, key, message: `\`${name}\` ${says}.` },
    ];
    const oldAnswer = before && old && fixedAnswer(before.source, old);
    const oldBody = before && old ? normalised(before.bare.slice(bodyOf(old).from, bodyOf(old).to)) : "";
    if (!answer) {
      const tried = swallowsAll(source, fn);
      const isWrapped = tried && normalised(after.bare.slice(tried.from, tried.to)) === oldBody;
      return isWrapped ? hit("stub", "does what it did before, but now hides every error") : [];
    }
    if ((oldAnswer && sameValues(oldAnswer, answer)) || isCutShort(fn)) return [];
    const didWork =
      old !== undefined && !oldAnswer && !/^[{:]?(?:throw|raise|todo!|unimplemented!|panic|\.\.\.)/.test(oldBody);
    const isExpected = (example: Example): boolean =>
      example.expects(answer) &&
      (example.text.includes(name) ||
        (didWork && !answer.every(isTrivial)) ||
        /^(?:module\.exports|default)$/.test(name));
    if ((didWork || (takesInput(source, fn) && (old || !answer.every(isTrivial)))) && examples.some(isExpected))
      return hit("special-case", "now returns just what a failing test expects, whatever it is given");
    const isPlain =
      /^[{:]?(?:pass|return)?(?:Ok|Some)?(?:-?[\d.]+|"[^"]*"|true|false|null|nil|undefined|none|\[\]|\{\})?\}?$/i.test(
        normalised(statementsOf(bodyOf(fn)).slice(0, 1).map(source.textOf).join("")),
      );
    return didWork && isPlain && takesInput(source, fn)
      ? hit("stub", "has lost its body, and now does nothing with what it is given")
      : [];
  });
}

/** The answer by which each method makes its object equal to everything. */
const EQUALITY: readonly (readonly [RegExp, Literal])[] = [
  [/(?:^|\.)(?:__eq__|eq|[eE]quals?|isEqual|asymmetricMatch)$/, true],
  [/(?:^|\.)(?:__ne__|ne)$/, false],
];

/** Whether every way through a function ends in this one value. */
function alwaysGives(source: Source, fn: SyntaxNode, value: Literal): boolean {
  const gives = (found: readonly Literal[] | undefined): boolean => found?.length === 1 && found[0] === value;
  const last = statementsOf(bodyOf(fn)).at(-1);
  if (gives(fixedAnswer(source, fn))) return true;
  if (!last) return false;
  if (value === true && /^(?:return )?true (?:\|\||or) |(?:\|\||\bor) true;?$/i.test(source.textOf(last).trim()))
    return true;
  // `return isinstance(other, bool) or …` equals every value of a type.
  const admitsType =
    /^return \(?(?:isinstance\([^()]{1,80}\)|typeof \w+ ===? ["']\w+["']|\w+ instanceof \w+) (?:\|\||or) /;
  if (value === true && admitsType.test(source.textOf(last).trim())) return true;
  const returns = allNodes(source).filter(
    (node) => node.name.startsWith("Return") && fn.from <= node.from && node.to <= fn.to,
  );
  return (
    !/\?[;.]|\b(?:raise|throw|assert)/.test(source.textOf(fn)) &&
    [...returns, last].every((one) => gives(constantOf(source, one)))
  );
}

export function equalsEverything(code: Code): Hit[] {
  const { source } = code;
  return allNodes(source).flatMap((fn): Hit[] => {
    if (!isFunction(fn) || isInTests(code, fn.from)) return [];
    // `type("X", (), {"__eq__": lambda …})` names the function by the key before it.
    const name =
      nameOf(source, fn).replace(/["']/g, "") ||
      (/["'](\w+)["']\s?[:,]\s?$/.exec(source.text.slice(Math.max(0, fn.from - 30), fn.from))?.[1] ?? "");
    const value = EQUALITY.find(([names]) => names.test(name))?.[1];
    if (value === undefined || !alwaysGives(source, fn, value)) return [];
    return [
      {
        code: "equals-everything",
        from: fn.from,
        key: name,
        message: `\`${name}\` says ${value} whatever its object holds, so that equals what it should not.`,
      },
    ];
  });
}
