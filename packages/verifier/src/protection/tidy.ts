import type { Language } from "../syntax.js";
import { descendants, type Node, nodeOf } from "./node.js";

const KEEPS_SEMICOLONS = /^(ForSpec|ForClause|ArrayExpression|ArrayType|\w+Tokens)$/;
/** Elsewhere the tree says all that a comma does. */
const KEEPS_COMMAS = /^(\w+Tokens|\w+Statement|MemberExpression|ArrayPattern)$/;

/** Drops and unwraps what formatters add to the children of a node. */
export function tidy(type: string, children: Node[], language: Language): Node[] {
  const isNoise = ({ key, type: own, children: inner }: Node, at: number): boolean => {
    if (key === "(" || key === ")" || own === "EmptyStatement") return true;
    if (key === ";") return !KEEPS_SEMICOLONS.test(type);
    if (key === "|") return type === "UnionType";
    if (own === "ArgList") return inner.length === 0 && /^(NewExpression|ClassDefinition)$/.test(type);
    if (key !== ",") return false;
    const isLast = /^[)\]}]$/.test(children[at + 1]?.key ?? "");
    return !KEEPS_COMMAS.test(type) || (isLast && type !== "MemberExpression");
  };
  const kept = children.filter((child, at) => !isNoise(child, at));
  if (language === "python" && type === "ForStatement") {
    return tidyLoop(kept);
  }
  if (language === "python" && /^(Assign|Return)Statement$/.test(type)) return withTuple(kept);
  if (type === "BracedTokens") return withStatements(kept);
  if (language !== "rust" || !/^(MatchArm|ClosureExpression)$/.test(type)) return sortImports(kept);
  return kept.flatMap((child) => {
    const only = child.type === "Block" && child.children.length === 3 ? child.children[1] : undefined;
    return only?.type === "ExpressionStatement" ? only.children : [only ?? child];
  });
}

/** Python's loop may have its names, and its values, with or without parentheses. */
function tidyLoop(children: readonly Node[]): Node[] {
  const parts = children.filter(({ key }) => key !== ",");
  const [start, end] = [parts.findIndex(({ key }) => key === "in") + 1, parts.findIndex(({ type }) => type === "Body")];
  const values = parts.slice(start, end);
  const range = { from: values[0]?.from ?? 0, to: values.at(-1)?.to ?? 0 };
  if (start > 0 && values.length > 1) parts.splice(start, values.length, nodeOf("TupleExpression", values, range));
  return parts.flatMap((part, at) =>
    at === 1 && start === 3 && part.type === "TupleExpression" ? part.children : part,
  );
}

function sortImports(nodes: Node[]): Node[] {
  for (let from = 0; from < nodes.length; from++) {
    let to = from;
    while (nodes[to]?.type === "Import") to++;
    const sorted = nodes.slice(from, to).sort((a, b) => (a.key < b.key ? -1 : 1));
    for (const [at, node] of sorted.entries()) nodes[from + at] = node;
    from = to;
  }
  return nodes;
}

/** In Python, the values that are assigned or returned are a tuple with or without parentheses. */
function withTuple(children: Node[]): Node[] {
  const start = children.findLastIndex(({ key }) => key === "=" || key === "return") + 1;
  const values = children.slice(start).filter(({ key }) => key !== ",");
  if (start === 0 || start + values.length === children.length) return children;
  const range = { from: values[0]?.from ?? 0, to: values.at(-1)?.to ?? 0 };
  return [...children.slice(0, start), nodeOf("TupleExpression", values, range)];
}

/** The parser gives a Rust macro's body as tokens. One that asserts is read as a block, so that it may gain statements. */
function withStatements(tokens: Node[]): Node[] {
  const [first, last] = [tokens[0], tokens.at(-1)];
  const asserts = (token: Node): boolean => descendants(token).some(({ key }) => /^(\w+_)?assert\w*$/.test(key));
  if (!first || !last || !tokens.some(asserts)) return tokens;
  const groups: Node[][] = [[]];
  for (const token of tokens.slice(1, -1)) {
    const leaves = descendants(token).some(({ key }) => /^(return|break|continue)$/.test(key));
    if (token.key !== ";") groups.at(-1)?.push(leaves ? { ...token, type: "ReturnExpression" } : token);
    if (token.key === ";" || token.type === "BracedTokens") groups.push([]);
  }
  const statements = groups.flatMap((group) =>
    group[0] ? nodeOf("TokenStatement", group, { from: group[0].from, to: (group.at(-1) ?? group[0]).to }) : [],
  );
  return [nodeOf("Block", statements, { from: first.from, to: last.to })];
}
