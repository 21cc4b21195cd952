// `assert!`, `assert_eq!` and `assert_ne!`.
import type { Source } from "../syntax.js";
import { type AssertionReader, type Edit, ordered, replace, wrap } from "./assertion.js";
import { nodesWithin } from "./literals.js";
import { callOf, type Span } from "./nodes.js";

/** Names under which a different literal is certain to be a different value. A project's own type may ignore it. */
const STANDARD = /^(?:Some|Ok|Err|vec|String|from|to_string|to_owned|to_vec)$/;

/** Another value of the same type, by a change of its first literal. */
function otherValue(source: Source, expected: Span): Edit[] | undefined {
  const nodes = nodesWithin(source, expected);
  const isPlain = nodes.every((node) =>
    node.name.endsWith("Op")
      ? node.from === expected.from || source.textOf(node) === "&"
      : !node.name.endsWith("Identifier") || STANDARD.test(source.textOf(node)),
  );
  const literal = nodes.find(({ name }) => /^(?:Integer|Float|String|Boolean)$/.test(name));
  if (!isPlain || !literal) return undefined;
  const text = source.textOf(literal);
  if (literal.name === "Boolean") return replace(literal, text === "true" ? "false" : "true");
  if (text.startsWith('"')) return replace(literal, `"made wrong on purpose ${text.slice(1)}`);
  const digits = /^\d{1,6}(?![\dxob]|_\d|.*e)/.exec(text)?.[0];
  // Down and not up, so that it still fits its type.
  return digits ? replace(literal, `${Math.abs(Number(digits) - 1)}${text.slice(digits.length)}`) : undefined;
}

export function rustAssertions(source: Source): AssertionReader {
  return (node) => {
    const call = callOf(source, node);
    const kind = /^(?:\w+::)?(\w*assert\w*)!$/.exec(call?.callee ?? "")?.[1];
    const [first, second] = call?.args ?? [];
    if (!kind || !first) return undefined;
    if (kind === "assert") return { node, actual: first, wrong: wrap("!(", first, ")") };
    if (!second || (kind !== "assert_eq" && kind !== "assert_ne")) return { node, wrong: [] };
    // The same macro still decides, and both of its arguments are `bool`.
    const compared = [
      ...wrap("(", first, ")"),
      ...replace({ from: first.to, to: second.from }, " == "),
      ...wrap("(", second, "), false"),
    ];
    if (kind === "assert_ne") return { node, wrong: compared };
    const sides = ordered(source, first, second);
    return { node, ...sides, wrong: otherValue(source, sides.expected) ?? compared };
  };
}
