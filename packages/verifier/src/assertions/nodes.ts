// Reads syntax trees in the same way for every language.
import type { SyntaxNode } from "@lezer/common";
import type { Source } from "../syntax.js";

export type Span = Pick<SyntaxNode, "from" | "to">;

export const isComment = (node: { readonly name: string }): boolean => node.name.endsWith("Comment");
export const holds = (outer: Span, inner: Span): boolean => outer.from <= inner.from && inner.to <= outer.to;

/** With keywords and punctuation, without comments. */
export function childrenOf(node: SyntaxNode | null | undefined): SyntaxNode[] {
  const found: SyntaxNode[] = [];
  for (let child = node?.firstChild; child; child = child.nextSibling) if (!isComment(child)) found.push(child);
  return found;
}

/** Without keywords and punctuation. */
export function partsOf(node: SyntaxNode | null | undefined): SyntaxNode[] {
  return childrenOf(node).filter(({ name }) => /^(?:[A-Z]|null$|this$)/.test(name) && name !== "EmptyStatement");
}

/** The node and all below it, in the order of the text. Where `enter` says no, the node's children are left out. */
export function nodesIn(root: SyntaxNode, enter: (node: SyntaxNode) => boolean = () => true): SyntaxNode[] {
  const found: SyntaxNode[] = [];
  const waiting = [root];
  for (let node = waiting.pop(); node; node = waiting.pop()) {
    found.push(node);
    if (node !== root && !enter(node)) continue;
    for (let child = node.lastChild; child; child = child.prevSibling) waiting.push(child);
  }
  return found;
}

/** Whether the parser lost its way here. */
export const isMisread = (node: SyntaxNode): boolean => node.type.isError;

const NODES = new WeakMap<Source, readonly SyntaxNode[]>();

export function allNodes(source: Source): readonly SyntaxNode[] {
  const nodes = NODES.get(source) ?? nodesIn(source.tree.topNode);
  NODES.set(source, nodes);
  return nodes;
}

/** The nearest first. */
export function ancestorsOf(node: SyntaxNode): SyntaxNode[] {
  const found: SyntaxNode[] = [];
  for (let parent = node.parent; parent; parent = parent.parent) found.push(parent);
  return found;
}

export const isBlock = ({ name }: SyntaxNode): boolean => name === "Block" || name === "Body";
export const isIf = ({ name }: SyntaxNode): boolean => name === "IfStatement" || name === "IfExpression";

export function isFunction(node: SyntaxNode): boolean {
  if (node.name === "Property") return node.getChild("ParamList") !== null;
  return /^(?:Function(?:Decl|Declaration|Definition|Expression|Item|Literal)|MethodDecl(?:aration)?|ArrowFunction|(?:Lambda|Closure)Expression)$/.test(
    node.name,
  );
}

/** A block, or the expression of a short function. */
export const bodyOf = (fn: SyntaxNode): SyntaxNode => partsOf(fn).at(-1) ?? fn;

/** Its own name, or that of what it is assigned to. Empty if it has neither. */
export function nameOf(source: Source, node: SyntaxNode): string {
  const isShort = /^(?:Arrow|Lambda|Closure)/.test(node.name);
  const own = partsOf(node).find(({ name }) => /(?:Definition|Name|^BoundIdentifier)$/.test(name));
  if (own && !isShort && own.name !== "TypeName") return source.textOf(own);
  if (node.parent?.name === "ExportDeclaration") return "default";
  const isAssigned = /^(?:Variable|Property|Assign|VarDecl)/.test(node.parent?.name ?? "");
  const target = isAssigned ? partsOf(node.parent)[0] : undefined;
  return target ? source.textOf(target) : "";
}

/** Without the statement, `await` or parentheses around an expression. */
export function unwrapped(node: SyntaxNode): SyntaxNode {
  const isWrapper = /^(?:Expr(?:ession)?Statement|AwaitExpression|ParenthesizedExpr(?:ession)?)$/.test(node.name);
  const inner = isWrapper ? partsOf(node)[0] : undefined;
  return inner ? unwrapped(inner) : node;
}

/** Whether the parser gave up on a function, so that its body may seem shorter than it is. */
export const isCutShort = (fn: SyntaxNode): boolean => nodesIn(fn).some(isMisread);

/** Without a string that only documents. */
export function statementsOf(body: SyntaxNode): SyntaxNode[] {
  if (!isBlock(body)) return [body];
  return partsOf(body)
    .flatMap((part) => (part.name === "StatementGroup" ? partsOf(part) : [part]))
    .filter((part) => body.name !== "Body" || unwrapped(part).name !== "String");
}

export interface Call {
  readonly node: SyntaxNode;
  readonly target: SyntaxNode;
  /** Without white space. A macro's ends in `!`. */
  readonly callee: string;
  readonly args: readonly Span[];
}

/** A longer callee is a chain, of which only the ends are of interest. */
const CALLEE_END = 150;

export function callOf(source: Source, node: SyntaxNode): Call | undefined {
  if (!/^(?:CallExpr(?:ession)?|MacroInvocation)$/.test(node.name)) return undefined;
  const parts = partsOf(node);
  const [target, list] = [parts[0], parts.at(-1)];
  if (!target || !list) return undefined;
  const text = source.textOf(target);
  const ends = text.length > 2 * CALLEE_END ? `${text.slice(0, CALLEE_END)}…${text.slice(-CALLEE_END)}` : text;
  const callee = ends.replace(/\s/g, "") + (node.name === "MacroInvocation" ? "!" : "");
  return { node, target, callee, args: argumentsIn(source, list) };
}

/** Splits at commas, as the arguments of a macro are only tokens. The commas of `f::<A, B>` do not count. */
function argumentsIn(source: Source, list: SyntaxNode): Span[] {
  const found: Span[] = [];
  let [from, to, depth] = [-1, -1, 0];
  for (const token of childrenOf(list).slice(1, -1)) {
    if (token.name === "," && depth <= 0) {
      found.push({ from, to });
      from = -1;
      continue;
    }
    if (token.name.endsWith("Op") && (depth > 0 || token.prevSibling?.name === "::")) {
      const text = source.textOf(token);
      depth += text.split("<").length - text.split(">").length;
    }
    if (from < 0) from = token.from;
    to = token.to;
  }
  return from < 0 ? found : [...found, { from, to }];
}

/** The two sides of a binary expression, and the text between them. */
export function sidesOf(
  source: Source,
  node: SyntaxNode,
): { left: SyntaxNode; operator: string; right: SyntaxNode } | undefined {
  const children = node.name.startsWith("BinaryExp") ? childrenOf(node) : [];
  const [left, right] = [children[0], children.at(-1)];
  if (!left || !right) return undefined;
  return { left, right, operator: children.slice(1, -1).map(source.textOf).join(" ") };
}

/** The condition of an `if`, and what it leads to. Python's `elif` adds further pairs. */
export function armsOf(node: SyntaxNode): { condition: SyntaxNode; result: SyntaxNode }[] {
  const parts = partsOf(node);
  if (parts[0]?.name === "ParenthesizedExpression" && parts[1] && !isBlock(parts[1]))
    return [{ condition: parts[0], result: parts[1] }];
  return parts.flatMap((result, index) => {
    const condition = parts[index - 1];
    return isBlock(result) && condition && !isBlock(condition) ? [{ condition, result }] : [];
  });
}

const VALUES = new WeakMap<Source, Map<string, SyntaxNode[]>>();

/** Everything that the file assigns to a plain name, in any scope. */
export function valuesOf(source: Source, name: string): readonly SyntaxNode[] {
  const known = VALUES.get(source);
  if (known) return known.get(name) ?? [];
  const values = new Map<string, SyntaxNode[]>();
  for (const node of allNodes(source)) {
    if (!/^(?:VariableDeclaration|AssignStatement|Var(?:Decl|Spec)|Const(?:Spec|Item)|LetDeclaration)$/.test(node.name))
      continue;
    const parts = partsOf(node);
    const [target, value] = [parts[0], parts.at(-1)];
    if (!target || !value || parts.length < 2) continue;
    values.set(source.textOf(target), [...(values.get(source.textOf(target)) ?? []), value]);
  }
  VALUES.set(source, values);
  return values.get(name) ?? [];
}

/** What is assigned to the name at `node`, in the nearest function, or else the file, that assigns to it. */
export function valuesAt(source: Source, node: SyntaxNode): readonly SyntaxNode[] {
  const values = valuesOf(source, source.textOf(node));
  for (const scope of [...ancestorsOf(node).filter(isFunction), undefined]) {
    const own = values.filter((value) => ancestorsOf(value).find(isFunction)?.from === scope?.from);
    if (own.length > 0) return own;
  }
  return [];
}
