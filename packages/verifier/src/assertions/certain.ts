// Says which code of a test is certain to run, and to fail the test if it fails.
import type { SyntaxNode } from "@lezer/common";
import type { Source } from "../syntax.js";
import { fails } from "./guards.js";
import {
  allNodes,
  ancestorsOf,
  armsOf,
  bodyOf,
  callOf,
  childrenOf,
  holds,
  isBlock,
  isFunction,
  isIf,
  isMisread,
  nameOf,
  nodesIn,
  partsOf,
  unwrapped,
  valuesAt,
} from "./nodes.js";
import { SKIP_CALL } from "./tests.js";

const PLAIN =
  /^(?:Block|Body|Script|SourceFile|StatementGroup|Expr(?:ession)?Statement|AwaitExpression|ReturnStatement|ParenthesizedExpression|UnsafeBlock)$/;
/** Context managers that are known to let a failure through. */
const TRANSPARENT =
  /(?:^|\.)(?:open|patch|object|dict|subTest|\w*Temporary\w+|redirect_\w+|catch_warnings|closing|context|isolated_filesystem|\w+_context|freeze_time)$/;

/** Whether a loop over it runs at least once: it is written out, with rows, in this file. */
function isTable(source: Source, given: SyntaxNode | undefined, depth = 0): boolean {
  if (!given || depth > 4) return false;
  const node = unwrapped(given);
  const [parts, text] = [partsOf(node), source.textOf(node)];
  const next = (inner: SyntaxNode | undefined): boolean => isTable(source, inner, depth + 1);
  if (/^(?:Array|Tuple|Object|Dictionary|Set)Expression$|^LiteralValue$/.test(node.name))
    return parts.length > 0 && !/^.\s*(?:\.\.\.|\*)/.test(text);
  if (/^(?:range\([1-9]\d*\)|0\.\.=?[1-9]\d*|vec!\[\s*[^\s\]][^;]*)$/.test(text)) return true;
  if (node.name === "TypedLiteral" || node.name === "ReferenceExpression") return next(parts.at(-1));
  if (/^(?:as|satisfies)$/.test(childrenOf(node)[1]?.name ?? "")) return next(parts[0]);
  const call = callOf(source, node);
  if (call && /^(?:Object\.(?:entries|keys|values)|enumerate|sorted)$/.test(call.callee))
    return next(partsOf(parts.at(-1))[0]);
  if (call) return /\.(?:items|entries|iter|into_iter|enumerate)$/.test(call.callee) && next(partsOf(call.target)[0]);
  const values = /^\w+$/.test(text) ? valuesAt(source, node) : [];
  return values.length > 0 && values.every(next);
}

function loopsOverTable(source: Source, loop: SyntaxNode): boolean {
  const header = childrenOf(loop.getChild("ForOfSpec") ?? loop.getChild("RangeClause") ?? loop);
  const keyword = header.findIndex(({ name }) => name === "of" || name === "in" || name === "range");
  return keyword >= 0 && isTable(source, header[keyword + 1]);
}

/** The call that is certain to run a function: a subtest, `forEach` of a table, or the function called at once. */
function callerOf(source: Source, fn: SyntaxNode): SyntaxNode | undefined {
  const node = fn.parent?.parent;
  const call = node && callOf(source, node);
  if (!node || !call) return undefined;
  const isAsync = fn.firstChild?.name === "async";
  if (holds(call.target, fn)) return !isAsync || isWaitedFor(node) ? node : undefined;
  if (call.callee.endsWith(".forEach")) return !isAsync && isTable(source, partsOf(call.target)[0]) ? node : undefined;
  // The only handler of a promise: either it runs, or the promise is rejected.
  if (call.callee.endsWith(".then") && call.args.length === 1) return isWaitedFor(node) ? node : undefined;
  return /^(?:t|s|suite)\.(?:Run|test)$/.test(call.callee) && call.args.length === 2 ? node : undefined;
}

/** At the top of a script, a rejection that nobody handles fails the process. */
function isWaitedFor(call: SyntaxNode): boolean {
  return (
    /^(?:AwaitExpression|ReturnStatement)$/.test(call.parent?.name ?? "") || call.parent?.parent?.name === "Script"
  );
}

export function isMainGuard(source: Source, node: SyntaxNode): boolean {
  const condition = isIf(node) ? armsOf(node)[0]?.condition : undefined;
  return (
    condition !== undefined &&
    /__name__ ?== ?["']__main__|require\.main ?===? ?module|import\.meta\.main/.test(source.textOf(condition))
  );
}

/** Whether `child` runs whenever `parent` does, with its failure passed on. */
function passesThrough(source: Source, parent: SyntaxNode, child: SyntaxNode): boolean {
  if (PLAIN.test(parent.name)) return true;
  if (parent.name === "TryStatement")
    return !childrenOf(parent).some(({ name }) => name === "CatchClause" || name === "except");
  if (parent.name === "WithStatement") {
    const managers = partsOf(parent).filter((part) => !isBlock(part) && part.prevSibling?.name !== "as");
    return managers.every((manager) => TRANSPARENT.test(callOf(source, manager)?.callee ?? ""));
  }
  if (parent.name === "ForStatement" || parent.name === "ForExpression")
    return child.prevSibling?.name !== "else" && loopsOverTable(source, parent);
  return isMainGuard(source, parent) && child.from === armsOf(parent)[0]?.result.from;
}

/** Whether something before `node` may leave `scope` with the test still passing, or cannot be read. */
function mayLeaveBefore(source: Source, scope: SyntaxNode, node: SyntaxNode): boolean {
  const enter = (inner: SyntaxNode): boolean =>
    inner.from < node.from && (holds(inner, node) || !(isFunction(inner) || (isBlock(inner) && fails(source, inner))));
  return nodesIn(scope, enter).some((inner) => {
    if (inner.to > node.from) return false;
    if (isMisread(inner)) return true;
    if (inner.name === "return" || inner.name === "goto") return !holds(inner.parent ?? inner, node);
    if (inner.name === "continue" || inner.name === "break") {
      const loop = ancestorsOf(inner).find(({ name }) => /^(?:For|While|Loop|Do)/.test(name));
      return loop !== undefined && holds(loop, node);
    }
    const call = callOf(source, inner);
    return call !== undefined && (SKIP_CALL.test(call.callee) || /^(?:\w+\.)?exit\(0?\)$/i.test(source.textOf(inner)));
  });
}

/** Whether `node` runs whenever `scope` does. */
export function certainlyRuns(source: Source, scope: SyntaxNode, node: SyntaxNode): boolean {
  if (!holds(scope, node)) return false;
  let child = node;
  while (child.from !== scope.from || child.to !== scope.to) {
    const parent: SyntaxNode | null = child.parent;
    if (!parent) return false;
    const next = isFunction(parent) ? callerOf(source, parent) : passesThrough(source, parent, child) && parent;
    if (!next) return false;
    child = next;
  }
  return !mayLeaveBefore(source, scope, node);
}

/** The bodies of the file's own functions that `scope` is certain to call. */
export function helpersOf(source: Source, scope: SyntaxNode): SyntaxNode[] {
  const functions = allNodes(source)
    .filter(isFunction)
    .map((fn) => ({ fn, name: nameOf(source, fn) }));
  return nodesIn(scope).flatMap((node) => {
    const callee = callOf(source, node)?.callee.replace(/^self\./, "");
    const [fn, ...others] = callee ? functions.filter(({ name }) => name === callee).map((one) => one.fn) : [];
    if (!fn || others.length > 0 || !certainlyRuns(source, scope, node)) return [];
    const isLazy = /\byield\b/.test(source.textOf(fn)) || fn.parent?.name === "DecoratedStatement";
    const isAwaited = source.language === "javascript" ? isWaitedFor(node) : node.parent?.name === "AwaitExpression";
    return isLazy || (fn.firstChild?.name === "async" && !isAwaited) ? [] : [bodyOf(fn)];
  });
}
