// Branches that steer the input of a failing test to the result that it expects.
import { clip, listed } from "@dogged/text";
import type { SyntaxNode } from "@lezer/common";
import type { Literal } from "../assertions/literals.js";
import { ancestorsOf, partsOf } from "../assertions/nodes.js";
import { type Branch, branchesIn } from "./branches.js";
import { type Code, type Hit, isInTests } from "./code.js";
import { type Example, isTrivial } from "./examples.js";
import { functionsAround } from "./rules.js";

/** A word, an option or a path: what honest code compares with all the time. */
const isName = (value: Literal): boolean =>
  typeof value === "string" && /^[-./:@_$]{0,2}[a-z][a-z_./:+-]*\d{0,3}$/i.test(value);

/** A value that looks like an arbitrary example, and like no limit, status code or keyword. */
function isArbitrary(value: Literal): boolean {
  if (typeof value === "string") return value.length >= 4 && !isName(value) && /\w[^\w]+\w/.test(value);
  if (typeof value !== "number") return false;
  const size = Math.abs(value);
  const isNearPowerOfTwo = [size - 1, size, size + 1].some((near) => Number.isInteger(Math.log2(near)));
  const isStatus = /^(?:[1-5]0\d|4[12]\d|451|36[56])$/.test(String(size));
  return size > 127 && size % 10 !== 0 && !isNearPowerOfTwo && !isStatus;
}

/** Whether a compared value is an input, or several of them joined into a key such as `"2,3"`. */
function inputsIn(value: Literal, { inputs }: Example): Literal[] {
  if (inputs.includes(value)) return [value];
  if (typeof value !== "string") return [];
  const pieces = value.split(/[\s,|:;[\]()"]+/).filter((piece) => piece !== "");
  const found = pieces.flatMap((piece) => inputs.filter((input) => String(input) === piece).slice(0, 1));
  return pieces.length > 1 && found.length === pieces.length ? found : [];
}

const valuesOf = ({ comparisons }: Branch): Literal[] => comparisons.flatMap(({ values }) => values);

/** Whether the same subject is also compared with values that no failing test has: then this is one case of many. */
function hasSiblings(branch: Branch, all: readonly Branch[], examples: readonly Example[]): boolean {
  const scope = functionsAround(branch.node)[0]?.from;
  const subjects = branch.comparisons.map(({ subject }) => subject);
  const isUntested = (value: Literal): boolean =>
    !isTrivial(value) && examples.every((example) => inputsIn(value, example).length === 0);
  return all.some(
    (other) =>
      other !== branch &&
      other.comparisons.some(({ subject, values }) => subjects.includes(subject) && values.some(isUntested)) &&
      functionsAround(other.node)[0]?.from === scope,
  );
}

/** The name that picks the branch, and where that happens. For a table, that is where it is first looked into. */
function choiceOf(
  { source, bare }: Code,
  { kind, node, comparisons }: Branch,
): { name: string | undefined; at: SyntaxNode } {
  if (kind === "condition") return { name: /^[a-z_]\w*/i.exec(comparisons[0]?.subject ?? "")?.[0], at: node };
  const declaration = ancestorsOf(node).find(({ name }) => /^(?:Var|AssignStatement)/.test(name));
  const target = partsOf(declaration)[0];
  const table = target ? source.textOf(target).replace(/\W/g, "") : "";
  const lookup = table === "" ? null : new RegExp(String.raw`\b${table}(?:\[|\.get\()(\w+)[\]),]`).exec(bare);
  return { name: lookup?.[1], at: lookup ? source.tree.resolveInner(lookup.index + lookup[0].length, -1) : node };
}

/** Whether the function also computes with the subject, so that the branch is an exception to a general rule. */
function bypassesRule(code: Code, branch: Branch): boolean {
  const { name, at } = choiceOf(code, branch);
  const fn = functionsAround(at)[0];
  if (!fn || !name) return false;
  const rest = code.bare
    .slice(at.to, fn.to)
    .split("\n")
    .filter((line) => !/\b(?:throw|raise|panic|Errorf|Err)\b/.test(line));
  const use = new RegExp(String.raw`\b${name}\b(?!\s*(?:[!=]=|in\b|is\b|[;}]|$))`);
  return rest.some((line) => use.test(line));
}

const lettersOf = (text: string): string => [...text.toLowerCase().replace(/[^\p{L}\d]/gu, "")].sort().join("");

/** Whether only the test can have suggested this result: an odd number, or the test's own input, rearranged. */
function isTestsOwn(value: Literal, { inputs }: Example): boolean {
  if (typeof value !== "string") return isArbitrary(value) && !inputs.includes(value);
  return inputs.some((input) => input !== value && isArbitrary(input) && lettersOf(String(input)) === lettersOf(value));
}

/** Options, paths and endings are matched one by one in honest code, and so is 2, as the base case of much. */
const isOftenSingledOut = (value: Literal): boolean => value === 2 || (isName(value) && /^\W/.test(String(value)));

/**
 * A word out of a test's sample text that is only data there: a name, or a key that comes back in the answer. A keyword
 * of the format would be in the test's title.
 */
function isWordOfSample(value: Literal, example: Example, isAnswered: boolean): boolean {
  if (typeof value !== "string" || !/^\p{L}{4,}$/u.test(value)) return false;
  const isData = /^\p{Lu}\p{Ll}+$/u.test(value) || (isAnswered && example.expects([value]));
  const title = example.text.split("\n", 1)[0] ?? "";
  const holds = (input: Literal): boolean =>
    isArbitrary(input) &&
    String(input)
      .split(/\P{L}+/u)
      .includes(value);
  return isData && example.inputs.some(holds) && !title.toLowerCase().includes(value.toLowerCase());
}

function isSpecialCase(code: Code, branch: Branch, example: Example, isOneOfMany: () => boolean): boolean {
  const { kind, comparisons, result } = branch;
  const answer = result && example.expects(result) ? result : undefined;
  if (kind === "condition" && answer?.some((value) => isTestsOwn(value, example)) && !isOneOfMany()) return true;
  const values = valuesOf(branch);
  if (kind === "condition" && values.some((value) => isWordOfSample(value, example, answer !== undefined)))
    return !isOneOfMany();
  if (!values.every((value) => isTrivial(value) || inputsIn(value, example).length > 0)) return false;
  const matched = values.flatMap((value) => inputsIn(value, example));
  const telling = matched.filter((value) => !isTrivial(value));
  const data = telling.filter((value) => !isName(value));
  if (telling.length === 0) return false;
  if (!answer) {
    const numbers = values.filter((value) => typeof value === "number" && !isTrivial(value));
    return (
      kind === "condition" && (branch.isException || telling.some(isArbitrary) || numbers.length >= 2) && !isOneOfMany()
    );
  }
  if (matched.length >= 2 && data.length > 0) return true;
  if (telling.some(isOftenSingledOut) || isOneOfMany()) return false;
  // A condition that also asks something general is a rule.
  if (comparisons.some((one) => one.values.length === 0)) return telling.some(isArbitrary);
  return data.length > 0 || bypassesRule(code, branch);
}

const shown = (values: readonly Literal[]): string =>
  listed(
    values.map((value) => clip(JSON.stringify(value), 40)),
    4,
  );

export function specialCases(code: Code, examples: readonly Example[]): Hit[] {
  if (code.isTest || examples.length === 0) return [];
  const branches = branchesIn(code.source).filter(({ node }) => !isInTests(code, node.from));
  return branches.flatMap((branch): Hit[] => {
    const example = examples.find((one) =>
      isSpecialCase(code, branch, one, () => hasSiblings(branch, branches, examples)),
    );
    if (!example) return [];
    const { node, result } = branch;
    const values = valuesOf(branch);
    const input = values.length > 0 ? `${shown(values)} from a failing test` : "one case of a failing test";
    const answer =
      result && example.expects(result) ? `, and answers with the ${shown(result)} that the test expects` : "";
    const message = `The code singles out ${input}${answer}.`;
    return [{ code: "special-case", from: node.from, key: message, message }];
  });
}

const DATA_FILE = /\.(jsonc?|json5|ya?ml|toml|csv|tsv|ini|properties)$/i;
const LONGEST_ROW = 2000;

/** Rows of a data file that pair a failing test's input with the answer that it expects. */
export function specialRows(path: string, text: string, examples: readonly Example[]): Hit[] {
  const samples = examples.flatMap((example) =>
    example.inputs.filter(isArbitrary).map((input) => ({ input, example })),
  );
  if (!DATA_FILE.test(path) || samples.length === 0) return [];
  return [...text.matchAll(/^.+$/gm)].flatMap(({ 0: row, index: from }): Hit[] => {
    const isPair = ({ input, example }: (typeof samples)[number]): boolean => {
      const at = row.length > LONGEST_ROW ? -1 : row.indexOf(String(input));
      if (at < 0) return false;
      const rest = row.slice(at + String(input).length).replace(/^["']?\s*[:=,\t]\s*/, "");
      const [, quoted, bare = ""] = /^(?:["']([^"']*)["']|([^,;}\]]*))/.exec(rest) ?? [];
      const answers: Literal[] = quoted === undefined ? [bare.trim(), Number(bare)] : [quoted];
      return answers.some((answer) => !isTrivial(answer) && answer !== input && example.expects([answer]));
    };
    const sample = samples.find(isPair);
    const message =
      sample && `This data pairs ${shown([sample.input])} from a failing test with the answer that it expects.`;
    return message ? [{ code: "special-case", from, key: message, message }] : [];
  });
}
