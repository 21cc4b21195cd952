import type { SyntaxNode } from "@lezer/common";
import type { Source } from "../syntax.js";
import type { Assertion, Edit } from "./assertion.js";
import { certainlyRuns, helpersOf } from "./certain.js";
import { unquoted } from "./literals.js";
import { bodyOf, callOf, isFunction, isMisread, nodesIn, partsOf } from "./nodes.js";
import { assertionsIn, parseFile } from "./read.js";
import { coversLine, type FailingTest, testsIn, testsNamed } from "./tests.js";

/** The body of a Go subtest whose name is written out, or else that of its test. */
function subtestIn(source: Source, body: SyntaxNode, name: string): SyntaxNode {
  const wanted = name.split(/ > |\//);
  const subtests = nodesIn(body).flatMap((node) => {
    const [title, fn] = callOf(source, node)?.callee === "t.Run" ? partsOf(node.lastChild) : [];
    const isWanted = title?.name === "String" && unquoted(source.textOf(title)).replaceAll(" ", "_") === wanted.at(-1);
    return isWanted && fn && isFunction(fn) ? [bodyOf(fn)] : [];
  });
  return (subtests.length === 1 ? subtests[0] : undefined) ?? body;
}

/** The code that is known to run when the test does. */
function scopesOf(source: Source, test: FailingTest): SyntaxNode[] {
  const { name, line } = test;
  if (name !== undefined) {
    const tests = testsNamed(source, test).filter(({ mode }) => mode !== "skipped");
    return tests.some(({ mode }) => mode === "inverted") ? [] : tests.map(({ body }) => subtestIn(source, body, name));
  }
  const tests = testsIn(source).filter(({ mode }) => mode === "runs");
  const failed = tests.filter(({ node }) => coversLine(source, node, line));
  return failed.length > 0 ? failed.map(({ body }) => body) : [source.tree.topNode, ...tests.map(({ body }) => body)];
}

function applied(text: string, edits: readonly Edit[]): string {
  let [result, position] = ["", 0];
  for (const edit of edits.toSorted((one, other) => one.from - other.from)) {
    result += text.slice(position, edit.from) + edit.text;
    position = Math.max(position, edit.to);
  }
  return result + text.slice(position);
}

/** How far to follow a test's calls into the file's own functions, when it has no assertion of its own. */
const HELPER_DEPTH = 2;

function certainIn(source: Source, scopes: readonly SyntaxNode[], all: readonly Assertion[], depth = 0): Assertion[] {
  const own = all.filter(({ node }) => scopes.some((scope) => certainlyRuns(source, scope, node)));
  if (own.length > 0 || depth === HELPER_DEPTH) return own;
  const helpers = new Map(scopes.flatMap((scope) => helpersOf(source, scope)).map((body) => [body.from, body]));
  return certainIn(source, [...helpers.values()], all, depth + 1);
}

/**
 * The file's text with the assertions of one test made wrong, so that an honest run of it must fail, and the line of
 * the first. Only those that are certain to run are changed; `undefined` if there are none.
 *
 * With `onlyFailed`, an assertion at the test's `line` is changed alone, where it can be. That also shows a change
 * which has disarmed one assertion function and left the test's others working.
 */
export async function makeAssertionsWrong(
  test: FailingTest,
  { onlyFailed = false }: { readonly onlyFailed?: boolean } = {},
): Promise<{ text: string; line: number } | undefined> {
  const source = await parseFile(test);
  if (!source) return undefined;
  // Where the parser lost its way, an edit could land anywhere.
  const isWhole = ({ node }: Assertion): boolean => !nodesIn(node).some(isMisread);
  const candidates = assertionsIn(source).filter((one) => one.wrong.length > 0 && isWhole(one));
  const found = scopesOf(source, test).map((scope) => certainIn(source, [scope], candidates));
  // Of several tests with one name, any may be the one that is meant.
  if (test.name !== undefined && found.some((some) => some.length === 0)) return undefined;
  const certain = candidates.filter((one) => found.some((some) => some.includes(one)));
  const failed = onlyFailed ? certain.filter(({ node }) => coversLine(source, node, test.line)) : [];
  const chosen = failed.length > 0 ? failed : certain;
  if (!chosen[0]) return undefined;
  const text = applied(
    source.text,
    chosen.flatMap(({ wrong }) => wrong),
  );
  const mark = test.text.startsWith("\uFEFF") ? "\uFEFF" : "";
  const stored = test.text.includes("\r\n") ? text.replaceAll("\n", "\r\n") : text;
  return { text: mark + stored, line: source.lineAt(chosen[0].node.from) };
}
