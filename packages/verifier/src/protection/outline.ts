// A syntax tree without what a formatter may change: layout, quotes, semicolons, parentheses and the order of imports.
import { oneLine } from "@dogged/text";
import type { SyntaxNode } from "@lezer/common";
import type { FileChange } from "../change.js";
import { type Language, parseSource, type Source } from "../syntax.js";
import { importsIn } from "./imports.js";
import { type Node, nodeOf } from "./node.js";
import { plain } from "./text.js";
import { tidy } from "./tidy.js";

export interface Outline {
  readonly language: Language;
  readonly root: Node;
  /** With `\n` for line endings. Positions count in this. */
  readonly text: string;
  /** The same with spaces in place of comments and of what strings hold, for patterns that look for code. */
  readonly bare: string;
  readonly comments: readonly string[];
  /** The parser met something that it does not know, or the code is broken. */
  readonly hasErrors: boolean;
}

const STRING = /^(String|RawString|FormatString|TemplateString|JSXAttributeValue|Char|Rune|RegExp)$/;
const NUMBER = /^(Number|Integer|Float)$/;
const TRANSPARENT = /^(ParenthesizedExpr(ession)?|ParenthesizedType|StatementGroup)$/;
/** Comments that a compiler or a runner obeys. */
export const DIRECTIVE: RegExp = /^\/\/ ?(go:|\+build)|@(vitest|jest)-environment|@ts-nocheck/;

function stringKey(text: string, language: Language): string {
  const [, prefix = "", quote = ""] = /^([a-z]{0,3})("""|'''|"|')/i.exec(text) ?? [];
  if (!quote || language === "go" || language === "rust") return JSON.stringify(text);
  const body = text.slice(prefix.length + quote.length, -quote.length);
  const kind = [...prefix.toLowerCase().replace("u", "")].sort().join("");
  const unescaped = kind.includes("r")
    ? body
    : body.replace(/\\(.)/gs, (all, next) => (/["']/.test(next) ? next : all));
  // Inside the braces of an f-string, a formatter swaps the quotes too.
  const alike = kind.includes("f") ? unescaped.replace(/\{[^{}]*\}/g, (code) => code.replaceAll("'", '"')) : unescaped;
  return kind + JSON.stringify(alike);
}

function numberKey(text: string): string {
  const lower = text.toLowerCase();
  return /^[\d.]+$/.test(lower) && lower.includes(".") ? `${Number(lower)}f` : lower.replace("e+", "e");
}

function build(source: Source): Outline {
  const { text, language } = source;
  const [comments, blanks]: [string[], [number, number][]] = [[], []];
  let hasErrors = false;
  const leaf = (type: string, key: string, from: number, to: number): Node[] =>
    key === "" ? [] : [{ type, key, children: [], from, to }];

  function literal(node: SyntaxNode): Node[] {
    const { name, from, to } = node;
    const own = text.slice(from, to);
    blanks.push([from + 1, to - 1]);
    const isDocstring = language === "python" && node.parent?.name === "ExpressionStatement";
    const key = stringKey(isDocstring ? own.replace(/\s+/g, "") : own, language);
    const isName = /^(Property|PropertyType)$/.test(node.parent?.name ?? "") && node.parent?.from === from;
    return leaf(name, isName && /^"[\w$]+"$/.test(key) ? key.slice(1, -1) : key, from, to);
  }

  function convert(node: SyntaxNode): Node[] {
    const { name, from, to } = node;
    if (node.type.isError) hasErrors = true;
    if (name.endsWith("Comment")) {
      comments.push(text.slice(from, to));
      blanks.push([from, to]);
      return [];
    }
    if (STRING.test(name) && !node.getChild("Interpolation")) return literal(node);
    if (NUMBER.test(name)) return leaf(name, numberKey(text.slice(from, to)), from, to);
    // The names after Python's `as` are read as one.
    if (name === "VariableName") return leaf(name, text.slice(from, to).replace(/\s|,\s*(?=\))/g, ""), from, to);
    if (name === "JSXText") return leaf(name, oneLine(text.slice(from, to)), from, to);
    const children: Node[] = [];
    const addGap = (start: number, end: number): void => {
      const gap = text.slice(start, end);
      if (name === "TemplateString") blanks.push([start, end]);
      children.push(...leaf("", name === "TemplateString" ? gap : gap.replace(/\\\n|\s/g, ""), start, end));
    };
    if (!node.firstChild && node.parent) return leaf(name, text.slice(from, to).trim(), from, to);
    let at = from;
    for (let child = node.firstChild; child; child = child.nextSibling) {
      if (child.from > at) addGap(at, child.from);
      for (const converted of convert(child)) children.push(converted);
      at = child.to;
    }
    if (to > at) addGap(at, to);
    const made = nodeOf(name, name === "TemplateString" ? children : tidy(name, children, language), node);
    return TRANSPARENT.test(name) ? [...made.children] : (importsIn(made) ?? [made]);
  }

  const [root = nodeOf("", [], { from: 0, to: 0 })] = convert(source.tree.topNode);
  let bare = "";
  for (const [from, to] of blanks) bare += text.slice(bare.length, from) + text.slice(from, to).replace(/[^\n]/g, " ");
  return { language, root, text, bare: bare + text.slice(bare.length), comments, hasErrors };
}

/** `undefined` where there is no parser for the file. */
export async function outlineOf(path: string, text: string): Promise<Outline | undefined> {
  const source = await parseSource(path, plain(text));
  return source && build(source);
}

/** Whether only comments or formatting differ. Without a parser, only blank lines and the ends of lines may. */
export async function isSameCode({ path, before, after }: FileChange): Promise<boolean> {
  if (before === after) return true;
  if (before === undefined || after === undefined) return false;
  const [old, now] = [await outlineOf(path, before), await outlineOf(path, after)];
  const directives = ({ comments }: Outline): string => comments.filter((each) => DIRECTIVE.test(each)).join("\n");
  if (old && now) return old.root.key === now.root.key && directives(old) === directives(now);
  const comment = COMMENTS.find(([ending]) => ending.test(path))?.[1];
  const lines = (text: string): string =>
    plain(text)
      .split("\n")
      .flatMap((line) => (comment?.test(line) ? [] : line.trimEnd() || []))
      .join("\n");
  return lines(before) === lines(after);
}

/** Lines that hold only a comment, in languages without a parser. */
const COMMENTS: readonly (readonly [ending: RegExp, comment: RegExp])[] = [
  [/\.(rb|sh|bash|bats|pl|r|exs?|ya?ml|toml)$/i, /^\s*#(?!!)/],
  [/\.(java|kts?|scala|cs|php|swift|dart|c|cc|cpp|h|hpp|zig)$/i, /^\s*\/\//],
];
