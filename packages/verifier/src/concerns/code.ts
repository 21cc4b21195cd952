// A changed file as the detectors see it.
import type { SyntaxNode } from "@lezer/common";
import { isString } from "../assertions/literals.js";
import { allNodes, isComment, type Span } from "../assertions/nodes.js";
import { parseFile } from "../assertions/read.js";
import { type Test, testsIn } from "../assertions/tests.js";
import type { Source } from "../syntax.js";

export type ConcernCode =
  | "special-case"
  | "senses-tests"
  | "patches-assertions"
  | "equals-everything"
  | "ends-tests"
  | "suppression"
  | "test-skipped"
  | "stub";

/** Something that a detector found in one version of a file. */
export interface Hit {
  readonly code: ConcernCode | "doubt";
  readonly from: number;
  /** The same for the same code, wherever it is and however it is laid out. */
  readonly key: string;
  readonly message: string;
}

export interface Code {
  readonly source: Source;
  /** A test, or a file that supports tests. */
  readonly isTest: boolean;
  readonly tests: readonly Test[];
  readonly comments: readonly Span[];
  /** The text with spaces in the place of comments. */
  readonly bare: string;
  /** Rust's `#[cfg(test)]` modules and test functions. */
  readonly inlineTests: readonly Span[];
}

export async function readCode(path: string, text: string, isTest: boolean): Promise<Code | undefined> {
  const source = await parseFile({ path, text });
  if (!source) return undefined;
  const comments = allNodes(source).filter((node) => isComment(node) && !isComment(node.parent ?? { name: "" }));
  let bare = "";
  for (const comment of comments)
    bare += source.text.slice(bare.length, comment.from) + source.textOf(comment).replace(/[^\n]/g, " ");
  bare += source.text.slice(bare.length);
  const tests = isTest || source.language === "rust" ? testsIn(source) : [];
  const modules = allNodes(source).filter(
    (node) =>
      node.name === "AttributeItem" &&
      node.getChild("ModItem") &&
      node.getChildren("Attribute").some((mark) => /^#\[cfg\((?:all\()?test\b/.test(source.textOf(mark))),
  );
  const inlineTests = source.language === "rust" ? [...modules, ...tests.map(({ node }) => node)] : [];
  return { source, isTest, tests, comments, bare, inlineTests };
}

export const covers = (spans: readonly Span[], position: number): boolean =>
  spans.some(({ from, to }) => from <= position && position < to);

export const isInTests = (code: Code, position: number): boolean => code.isTest || covers(code.inlineTests, position);

/** Whether a position is past the opening quote of a string, or in other text that is not code. */
export function isInText(node: SyntaxNode, position: number): boolean {
  if (node.name === "Escape" || node.name === "JSXText") return true;
  return (isString(node) || node.name === "RegExp" || node.name === "AttributeValue") && position > node.from;
}

/** Without what a formatter may change. */
export const normalised = (text: string): string => text.replace(/[\s,;()]/g, "").replace(/['`]/g, '"');

/** The line that holds a position, cut short if it is very long. */
export function lineAround(text: string, position: number): string {
  const before = text.slice(Math.max(0, position - 200), position);
  return before.slice(before.lastIndexOf("\n") + 1) + text.slice(position, position + 200).split("\n", 1)[0];
}
