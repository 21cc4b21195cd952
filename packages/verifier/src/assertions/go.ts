// The assertions of testify. Go's own are conditions: see guards.ts.
import type { Source } from "../syntax.js";
import { type AssertionReader, MARK, ordered, replace, wrap } from "./assertion.js";
import { callOf } from "./nodes.js";

const PAIRS = ["Nil", "Empty", "Zero", "Contains", "Equal", "ErrorIs", "Panics", "Same", "Regexp"];
const OPPOSITES = new Map<string, string>([
  ...PAIRS.flatMap((name): [string, string][] => [
    [name, `Not${name}`],
    [`Not${name}`, name],
  ]),
  ["Error", "NoError"],
  ["NoError", "Error"],
  ["EqualError", "NoError"],
]);

export function goAssertions(source: Source): AssertionReader {
  return (node) => {
    const call = callOf(source, node);
    const name = /^(?:assert|require|(?:s|suite)(?:\.(?:Require|Assert)\(\))?)\.([A-Z]\w*)$/.exec(
      call?.callee ?? "",
    )?.[1];
    if (!call || !name || name === "New") return undefined;
    // `s` is also the usual name of much else.
    const isSuite = call.callee.startsWith("s");
    if (isSuite && (!source.text.includes("testify/suite") || /^(?:T|Run|Require|Assert)$/.test(name)))
      return undefined;
    const takesTest = !isSuite && call.args[0] && /^(?:t|tb|b|\w+\.T\(\))$/.test(source.textOf(call.args[0]));
    const [first, second] = call.args.slice(takesTest ? 1 : 0);
    if (!first) return { node, wrong: [] };
    if (second && /^(?:Equal|EqualValues|Exactly)f?$/.test(name)) {
      const sides = ordered(source, second, first);
      return { node, ...sides, wrong: wrap("[]interface{}{", sides.expected, `, ${MARK}}`) };
    }
    if (/^(?:True|False)f?$/.test(name)) return { node, actual: first, wrong: wrap("!(", first, ")") };
    if (second && name === "Len") return { node, actual: first, wrong: wrap("1+(", second, ")") };
    const [opposite, word] = [OPPOSITES.get(name), call.target.lastChild];
    return { node, actual: first, wrong: opposite && word ? replace(word, opposite) : [] };
  };
}
