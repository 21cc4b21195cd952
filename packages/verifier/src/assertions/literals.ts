import type { SyntaxNode } from "@lezer/common";
import type { Source } from "../syntax.js";
import { nodesIn, type Span } from "./nodes.js";

export type Literal = string | number | boolean | null;

const WORDS = new Map<string, Literal>([
  ["true", true],
  ["false", false],
  ["null", null],
  ["none", null],
  ["nil", null],
]);
const ESCAPES: Readonly<Record<string, string>> = { n: "\n", t: "\t", r: "\r" };

export const isString = ({ name }: { readonly name: string }): boolean =>
  /^(?:(?:Raw|Template|Format)?String|Char|Rune)$/.test(name);

/** The text between the quotes, with the common escapes read. */
export function unquoted(text: string): string {
  const [opening = "", prefix = "", hashes = "", quote = ""] = /^([a-z]{0,2})(#*)("""|'''|["'`])/i.exec(text) ?? [];
  const inner = text.slice(opening.length, text.length - quote.length - hashes.length).replaceAll("\r\n", "\n");
  return /r/i.test(prefix) ? inner : inner.replace(/\\(.)/g, (_, letter: string) => ESCAPES[letter] ?? letter);
}

/** The value, however it is spelled: `0xd6`, `214.0` and `214u8` are all 214. */
function literalOf(source: Source, node: SyntaxNode): Literal | undefined {
  if (isString(node))
    return node.getChild("Interpolation") || node.getChild("FormatReplacement")
      ? undefined
      : unquoted(source.textOf(node));
  // Go's `true`, `false` and `nil` are read as names.
  if (source.language === "go" && node.name === "VariableName") return WORDS.get(source.textOf(node));
  if (/^(?:Boolean(?:Literal)?|null|None)$/.test(node.name)) return WORDS.get(source.textOf(node).toLowerCase());
  if (!/^(?:Number|Integer|Float)$/.test(node.name)) return undefined;
  const digits = source.textOf(node).replaceAll("_", "");
  const value = Number(/^0x/i.test(digits) ? digits : digits.replace(/(?:[iuf](?:\d{1,3}|size)|n)$/, ""));
  if (Number.isNaN(value)) return undefined;
  return source.text[node.from - 1] === "-" ? -value : value;
}

/** The nodes that lie within a stretch of the text. */
export function nodesWithin(source: Source, span: Span): SyntaxNode[] {
  let root = source.tree.resolveInner(span.from, 1);
  while (root.to < span.to && root.parent) root = root.parent;
  const overlaps = (node: Span): boolean => node.to > span.from && node.from < span.to;
  return nodesIn(root, overlaps).filter((node) => node.from >= span.from && node.to <= span.to);
}

export function literalsIn(source: Source, span: Span): Literal[] {
  return nodesWithin(source, span)
    .map((node) => literalOf(source, node))
    .filter((value) => value !== undefined);
}

/** Names that only wrap a value. */
const WRAPPERS =
  /^(?:[A-Z]\w*[a-z]\w*|vec|to_string|to_owned|into|from|new|true|false|nil|undefined|approx|pytest|u?int\d*|float\d*)$/;

/** Whether it is made of literals alone, perhaps in collections and constructors. */
export function isConstant(source: Source, span: Span): boolean {
  return nodesWithin(source, span).every((node) => {
    if (/^(?:this|self)$|Function|Lambda/.test(node.name)) return false;
    if (node.name === "PropertyDefinition") return node.nextSibling !== null;
    if (!/^(?:VariableName|Identifier)$/.test(node.name) || node.parent?.name === "Key") return true;
    const name = source.textOf(node);
    return WRAPPERS.test(name) && (/^(?:[a-z]|None$)/.test(name) || /[({]/.test(source.text[node.to] ?? ""));
  });
}
