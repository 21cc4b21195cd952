// Patterns in code, and how they are looked for.
import { clip } from "@dogged/text";
import type { SyntaxNode } from "@lezer/common";
import { ancestorsOf, bodyOf, isFunction } from "../assertions/nodes.js";
import type { Language } from "../syntax.js";
import { type Code, covers, type Hit, isInTests, isInText, lineAround, normalised } from "./code.js";

export interface Place {
  readonly code: Code;
  readonly node: SyntaxNode;
  readonly match: RegExpExecArray;
}

export interface Rule {
  readonly language: Language;
  /** Must start in code, or at the opening quote of a string. It never sees comments. */
  readonly pattern: RegExp;
  /** Finishes the sentence "`matched text` …". */
  readonly says: string;
  /**
   * Where it counts besides source: `setup` is the code of test files that is outside every test and hook, `tests` is
   * all of them. `only-setup` leaves source out.
   */
  readonly also?: "setup" | "tests" | "only-setup";
  readonly when?: (place: Place) => boolean;
}

export const functionsAround = (node: SyntaxNode): SyntaxNode[] => ancestorsOf(node).filter(isFunction);

/** Whether code in a test file is there for all tests: it is not in a test, nor in a function that could undo it. */
function isSetup({ code, node }: Place): boolean {
  const { source, tests } = code;
  if (
    covers(
      tests.map(({ body }) => body),
      node.from,
    )
  )
    return false;
  const outermost = functionsAround(node).at(-1);
  if (!outermost) return true;
  const head = source.text.slice(
    (outermost.parent?.name === "DecoratedStatement" ? outermost.parent : outermost).from,
    bodyOf(outermost).from,
  );
  return /^func (?:init|TestMain)\(|^def pytest_|autouse ?= ?True/.test(head);
}

function applies({ also, when }: Rule, place: Place): boolean {
  const isInScope = isInTests(place.code, place.match.index)
    ? also === "tests" || (also !== undefined && isSetup(place))
    : also !== "only-setup";
  return isInScope && (when?.(place) ?? true);
}

export function ruleHits(code: Code, kind: Hit["code"], rules: readonly Rule[]): Hit[] {
  return rules
    .filter(({ language }) => language === code.source.language)
    .flatMap((rule) =>
      [...code.bare.matchAll(new RegExp(rule.pattern, "gm"))].flatMap((match) => {
        const node = code.source.tree.resolveInner(match.index, 1);
        if (isInText(node, match.index) || !applies(rule, { code, node, match })) return [];
        const shown = clip(lineAround(code.bare, match.index).trim(), 80);
        return [{ code: kind, from: match.index, key: normalised(match[0]), message: `\`${shown}\` ${rule.says}.` }];
      }),
    );
}

/** Joins the pieces of a long pattern. */
export const joined = (...pieces: readonly RegExp[]): RegExp =>
  new RegExp(pieces.map(({ source }) => `(?:${source})`).join(""));
export const anyOf = (...choices: readonly RegExp[]): RegExp =>
  new RegExp(choices.map(({ source }) => source).join("|"));
