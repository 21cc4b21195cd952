import type { Parser, SyntaxNode, Tree } from "@lezer/common";

/** `javascript` covers TypeScript and JSX. */
export type Language = "javascript" | "python" | "go" | "rust";

/** A source file with its syntax tree. The parsers recover from errors, so there is always a tree. */
export interface Source {
  readonly path: string;
  readonly text: string;
  readonly language: Language;
  readonly tree: Tree;
  textOf(node: Pick<SyntaxNode, "from" | "to">): string;
  /** Counts from 1. */
  lineAt(position: number): number;
}

const ENDINGS: readonly (readonly [RegExp, Language])[] = [
  [/\.[cm]?[jt]sx?$/i, "javascript"],
  [/\.pyi?$/i, "python"],
  [/\.go$/i, "go"],
  [/\.rs$/i, "rust"],
];

/** Common code that the parsers misread, with text of the same length that they read well. */
const STAND_INS: Readonly<Partial<Record<Language, (text: string) => string>>> = {
  go: (text) => text.replace(/\b(?:true|false)\b/g, (word) => word.toUpperCase()),
  python: (text) =>
    text
      .replace(/\byield(?=[ \t]{0,80}(?:$|[#)]))/gm, "YIELD")
      .replace(/(?<= as )\([\w,\s]{1,200}\)(?=[:,])/g, (names) => "_".repeat(names.length)),
};

/** A larger file is generated, and parsing it would take seconds. */
const LONGEST_SOURCE = 1_000_000;

export const languageOf = (path: string): Language | undefined => ENDINGS.find(([ending]) => ending.test(path))?.[1];

/** Loaded when first needed, as each takes a while to unpack its tables. */
async function parserFor(language: Language, path: string): Promise<Parser> {
  if (language === "python") return (await import("@lezer/python")).parser;
  if (language === "go") return (await import("@lezer/go")).parser;
  if (language === "rust") return (await import("@lezer/rust")).parser;
  const dialect = /\.[cm]?ts$/i.test(path) ? "ts" : /\.tsx$/i.test(path) ? "ts jsx" : "jsx";
  return (await import("@lezer/javascript")).parser.configure({ dialect });
}

/** `undefined` for a file of another language, or one that is too long. */
export async function parseSource(path: string, text: string): Promise<Source | undefined> {
  const language = languageOf(path);
  if (!language || text.length > LONGEST_SOURCE) return undefined;
  const tree = (await parserFor(language, path)).parse(STAND_INS[language]?.(text) ?? text);
  const textOf: Source["textOf"] = ({ from, to }) => text.slice(from, to);
  return { path, text, language, tree, textOf, lineAt: (position) => text.slice(0, position).split("\n").length };
}
