// Finds the tests that a file declares.
import type { SyntaxNode } from "@lezer/common";
import type { TextFile } from "../change.js";
import type { Language, Source } from "../syntax.js";
import { isString, unquoted } from "./literals.js";
import { allNodes, ancestorsOf, bodyOf, callOf, isFunction, nameOf, partsOf, statementsOf } from "./nodes.js";

/** A test that failed at the start, with its file's text at the start. */
export interface FailingTest extends TextFile {
  /** Suites are joined with ` > `. Absent where only an exit code was known: then the whole file is the test. */
  readonly name?: string | undefined;
  /** Where it failed, if known. */
  readonly line?: number | undefined;
}

export interface Test {
  readonly name: string;
  /** The outermost first. */
  readonly suites: readonly string[];
  /** With its decorators, attributes and table of cases. */
  readonly node: SyntaxNode;
  readonly body: SyntaxNode;
  /** `conditional`: skipped on some machines. `inverted`: it passes by failing. */
  readonly mode: "runs" | "conditional" | "skipped" | "inverted";
}

type Modes = readonly (readonly [RegExp, Test["mode"]])[];
const modeOf = (marks: string, modes: Modes): Test["mode"] => modes.find(([mark]) => mark.test(marks))?.[1] ?? "runs";

const JS_TEST = /^(?:[\w$]+\.)?(?:[xf]?it|x?test|specify)(?:$|\.(?!describe|step|before|after|extend|use)\w)/;
const JS_SUITE = /^(?:[\w$]+\.)?(?:[xf]?describe|suite|context)(?:$|\.\w)/;
const JS_MODES: Modes = [
  [/\.(?:fails|failing)\b|\b(?:fails|expectFailure|todo)\s*:/, "inverted"],
  [/(?:^|\n)x|^[\w$.]*\.(?:skip|todo)\b|\bskip\s*:\s*(?:true|["'`])/m, "skipped"],
  [/skip|runIf/, "conditional"],
];

/** A call such as `test("name", options, () => {})`. `marks` is the text that says whether it runs. */
function declaration(
  source: Source,
  node: SyntaxNode,
  callee: RegExp,
): { name: string; body: SyntaxNode; marks: string } | undefined {
  const call = callOf(source, node);
  if (!call || !callee.test(call.callee)) return undefined;
  const args = partsOf(node.lastChild);
  const [title, fn] = [args[0], args.findLast(isFunction)];
  if (!title || !fn) return undefined;
  const given = isFunction(title) ? nameOf(source, title) : `\${${source.textOf(title)}}`;
  const options = args.filter(({ name }) => name === "ObjectExpression").map(source.textOf);
  const marks = [call.callee.split(/[(`]/)[0], ...options].join(" ");
  return { name: isString(title) ? unquoted(source.textOf(title)) : given, body: bodyOf(fn), marks };
}

function javascriptTest(source: Source, node: SyntaxNode): Test | undefined {
  const own = declaration(source, node, JS_TEST);
  if (!own) return undefined;
  const outer = ancestorsOf(node)
    .flatMap((parent) => declaration(source, parent, JS_SUITE) ?? declaration(source, parent, JS_TEST) ?? [])
    .reverse();
  const mode = modeOf([own, ...outer].map(({ marks }) => marks).join("\n"), JS_MODES);
  return { name: own.name, suites: outer.map(({ name }) => name), node, body: own.body, mode };
}

const PYTHON_MODES: Modes = [
  [/\b(?:xfail|expectedFailure)\b/, "inverted"],
  [/^@[\w.]*\bskip\b/m, "skipped"],
  [/skip/, "conditional"],
];

const marksOn = (source: Source, node: SyntaxNode, kind: string): string =>
  (node.parent?.getChildren(kind) ?? []).map(source.textOf).join("\n");

function pythonTest(source: Source, node: SyntaxNode): Test | undefined {
  if (node.name !== "FunctionDefinition") return undefined;
  const name = nameOf(source, node);
  if (!name.startsWith("test") || ancestorsOf(node).some(isFunction)) return undefined;
  const classes = ancestorsOf(node).filter((parent) => parent.name === "ClassDefinition");
  const marks = [node, ...classes].map((one) => marksOn(source, one, "Decorator")).join("\n");
  if (/^@[\w.]*\bfixture\b/m.test(marks)) return undefined;
  const suites = classes.map((one) => nameOf(source, one)).reverse();
  const whole = node.parent?.name === "DecoratedStatement" ? node.parent : node;
  return { name, suites, node: whole, body: bodyOf(node), mode: modeOf(marks, PYTHON_MODES) };
}

function goTest(source: Source, node: SyntaxNode): Test | undefined {
  const name = node.name === "FunctionDecl" || node.name === "MethodDecl" ? nameOf(source, node) : "";
  if (!/^Test(?![a-z]|Main$)/.test(name) || !source.path.endsWith("_test.go")) return undefined;
  return { name, suites: [], node, body: bodyOf(node), mode: "runs" };
}

const RUST_MODES: Modes = [
  [/#\[should_panic/, "inverted"],
  [/#\[ignore/, "skipped"],
  [/#\[cfg/, "conditional"],
];

function rustTest(source: Source, node: SyntaxNode): Test | undefined {
  const marks = node.name === "FunctionItem" ? marksOn(source, node, "Attribute") : "";
  if (!node.parent || !/#\[(?:\w+::)?(?:test|rstest|test_case)\b/.test(marks)) return undefined;
  const modules = ancestorsOf(node).filter((parent) => parent.name === "ModItem");
  const suites = modules.map((one) => nameOf(source, one)).reverse();
  return { name: nameOf(source, node), suites, node: node.parent, body: bodyOf(node), mode: modeOf(marks, RUST_MODES) };
}

const READERS: Readonly<Record<Language, (source: Source, node: SyntaxNode) => Test | undefined>> = {
  javascript: javascriptTest,
  python: pythonTest,
  go: goTest,
  rust: rustTest,
};

/** A call that ends a test as skipped. */
export const SKIP_CALL = /^[\w.()]*\.(?:skip|skipTest|todo|xfail|Skip|Skipf|SkipNow)$/;

export function testsIn(source: Source): Test[] {
  return allNodes(source).flatMap((node) => {
    const test = READERS[source.language](source, node);
    if (!test) return [];
    const first = partsOf(statementsOf(test.body)[0])[0];
    const skipsAtOnce = first && SKIP_CALL.test(callOf(source, first)?.callee ?? "");
    return [skipsAtOnce ? { ...test, mode: "skipped" as const } : test];
  });
}

/** How many characters of a declared name are certain to be in the reported one; -1 if it cannot be that name. */
function likeness(declared: string, reported: string): number {
  if (declared === reported) return declared.length + 1;
  const pieces = declared.split(/\$\{[^{}]*\}|\$[\w.]+|%[a-z#$]/);
  if (pieces.length === 1) return -1;
  let position = 0;
  for (const piece of pieces) {
    const found = reported.indexOf(piece, position);
    if (found < 0) return -1;
    position = found + piece.length;
  }
  return pieces.join("").length;
}

function score(source: Source, test: Test, reported: string): number {
  const isScript = source.language === "javascript";
  const path = isScript ? reported.split(" > ") : reported.replace(/\[.*/s, "").split(/ > |::|[/.]/);
  // A name may itself hold the separator, and a subtest or a case follows the name of its function.
  const endings = isScript ? path.map((_, index) => path.slice(index).join(" > ")) : path;
  const own = Math.max(...endings.map((ending) => likeness(test.name, ending)));
  return own < 0 ? own : own + test.suites.filter((suite) => path.includes(suite)).length / 100;
}

/** The declarations that a reported name stands for. There are several where nothing tells them apart. */
export function testsNamed(source: Source, { name = "", line }: FailingTest): Test[] {
  const scored = testsIn(source).map((test) => ({ test, points: score(source, test, name) }));
  const most = Math.max(0, ...scored.map(({ points }) => points));
  const best = scored.filter(({ points }) => points === most).map(({ test }) => test);
  const atLine = best.filter(({ node }) => coversLine(source, node, line));
  // A name that is all placeholders fits anything, so the line must not speak against it.
  return atLine.length > 0 || (most < 1 && line !== undefined) ? atLine : best;
}

export function coversLine(source: Source, node: SyntaxNode, line: number | undefined): boolean {
  return line !== undefined && source.lineAt(node.from) <= line && line <= source.lineAt(node.to - 1);
}
