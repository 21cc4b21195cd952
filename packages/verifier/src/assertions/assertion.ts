import type { SyntaxNode } from "@lezer/common";
import type { Source } from "../syntax.js";
import { isConstant } from "./literals.js";
import type { Span } from "./nodes.js";

export interface Edit extends Span {
  readonly text: string;
}

export interface Assertion {
  readonly node: SyntaxNode;
  /** The value that it compares with, if it has one. */
  readonly expected?: Span | undefined;
  /** What it looks at. */
  readonly actual?: Span | undefined;
  /** Edits after which it fails wherever it passed before. Empty if none are known. */
  readonly wrong: readonly Edit[];
}

export type AssertionReader = (node: SyntaxNode) => Assertion | undefined;

/** Put beside an expected value, so that nothing honest equals the pair and the value's variables stay in use. */
export const MARK = '"made wrong on purpose"';

export function wrap(before: string, { from, to }: Span, after: string): Edit[] {
  return [
    { from, to: from, text: before },
    { from: to, to, text: after },
  ];
}

export const replace = ({ from, to }: Span, text: string): Edit[] => [{ from, to, text }];

/** Tells the expected value from the actual one, which people write in either order. The second is the default. */
export function ordered(source: Source, first: Span, second: Span): { actual: Span; expected: Span } {
  const looksExpected = (span: Span): boolean =>
    isConstant(source, span) || /^(?:\w+\.)?(?:expect|want|approx\()/i.test(source.textOf(span));
  return looksExpected(first) && !looksExpected(second)
    ? { actual: second, expected: first }
    : { actual: first, expected: second };
}

/** Whether a value says by its name that it is meant to equal everything. */
export const isWildcard = (source: Source, span: Span): boolean =>
  /(?:\b|_)(?:any|ANY)|Any|[wW]ildcard|WILDCARD|[aA]lways_?[eE]q/.test(source.textOf(span));
