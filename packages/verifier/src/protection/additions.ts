// Whether an edit of tests only adds to them. What gets past this must still pass the original tests.
import { type Addition, align, ROWS, STATEMENTS } from "./align.js";
import { callsHelper, repeatsLastCall } from "./asserting.js";
import { FUNCTION, namesBoundBy, namesDefinedIn, namesUsedIn, targetsOf } from "./names.js";
import { descendants, type Node } from "./node.js";
import { DIRECTIVE, type Outline } from "./outline.js";
import { isSubsequence, lineAt } from "./text.js";
import * as words from "./vocabulary.js";

/**
 * What an edit did to tests that were there. `why` completes a sentence that begins with "The edit".
 * `isProved`: the trees are the same, so that no layout with a meaning has changed.
 */
export type TestEdit =
  | { readonly kind: "reformatted"; readonly isProved?: true }
  | { readonly kind: "added"; readonly addsTests: boolean }
  | { readonly kind: "changed"; readonly why: string; readonly line?: number | undefined };

export const CHANGES_OLD = "changes or removes what was there";
export const ADDS_NO_TEST = "adds no test, assertion or fixture";

const STATEMENT = /(Statement|Declaration|Decl|Item)$/;
const CALL = /^(CallExpr(ession)?|MacroInvocation|AssertStatement)$/;
const LEAVES = /^(Return|Continue|Break|Goto)(Statement|Expression)$/;

export const codeOf = ({ bare }: Outline, { from, to }: Pick<Node, "from" | "to">): string => bare.slice(from, to);

export function holdsTest(file: Outline, node: Node = file.root): boolean {
  const code = codeOf(file, node);
  const isGuardedFailure = /^If/.test(node.type) && words.FAILURE.test(code);
  return words.TEST[file.language].test(code) || words.ASSERTION.test(code) || isGuardedFailure;
}

/** Whether the node is an assertion itself, as opposed to a test that holds some. */
function isAssertion(file: Outline, node: Node): boolean {
  if (!CALL.test(node.type)) return false;
  const end = node.type === "AssertStatement" ? node.to : (node.children.at(-1)?.from ?? node.to) + 1;
  return words.ASSERTION.test(codeOf(file, { from: node.from, to: end }));
}

/** Whether tests are made from the rows of this list, or it lists what a helper exports. */
function isTable(file: Outline, [list, ...outer]: readonly Node[]): boolean {
  const depth = outer.findIndex(({ type }) => STATEMENT.test(type) || type === "ForExpression");
  const statement = outer[depth];
  if (!list || !statement || outer.slice(0, depth).some(({ type }) => ROWS.test(type))) return false;
  const lead = codeOf(file, { from: statement.from, to: list.from });
  const tail = codeOf(file, { from: list.to, to: statement.to });
  if (/\b(each|for|parametrize|params|ids|expand|exports|__all__)\b/.test(lead)) return true;
  if (/^[\s)]*(as const[\s)]*)?\.(forEach|map)\(/.test(tail)) return true;
  const name = namesBoundBy(statement)[0]?.replaceAll("$", "\\$");
  const loop = String.raw`\bfor\b.{0,200}\b(of|in|range) +&?(\w+[.(]){0,3}${name}\b|\b${name}\)?\s*\.(forEach|map|iter)\(`;
  const given = String.raw`\b(each|for|parametrize|expand|fixture)\([^()]{0,300}\b${name}\b`;
  return name !== undefined && new RegExp(`${loop}|${given}`).test(file.bare);
}

/** Whether old code would get another value for a name. */
function redefines(name: string, { node, list, around, followers }: Addition): boolean {
  if (name === "_" || name === "init" || words.STANDARD_IMPORT.test(node.key)) return false;
  const isInFunction = around.some(({ type }) => FUNCTION.test(type));
  // Such a declaration hides an outer name in its whole scope, also above itself.
  const holdsInScope = !isInFunction || /^(Variable|Function|Class)Declaration$/.test(node.type);
  if (holdsInScope && list.children.some((item) => namesBoundBy(item).includes(name))) return true;
  if (holdsInScope) return namesUsedIn(list).has(name) && !namesDefinedIn(list).has(name);
  const next = followers.find((item) => namesUsedIn(item).has(name) || namesBoundBy(item).includes(name));
  return next !== undefined && !namesDefinedIn(next).has(name);
}

/** The function of the old test that a new statement stands in, as opposed to a suite, a hook or a helper. */
function testAround(file: Outline, { around }: Addition): Node | undefined {
  const at = around.findIndex(({ type }) => FUNCTION.test(type));
  const statement = around.slice(at).find(({ type }) => STATEMENT.test(type) || type === "FunctionDefinition");
  return at >= 0 && statement && words.SINGLE_TEST.test(codeOf(file, statement)) ? around[at] : undefined;
}

function patchesTests(file: Outline, { node, around, list }: Addition, old: Outline): boolean {
  const isInClass = around[1]?.type === "ClassDefinition";
  const overrides = (name: string): boolean =>
    words.RUNNER_METHOD.test(name) || (name.startsWith("assert") && codeOf(old, list).includes(`.${name}(`));
  if (namesBoundBy(node).some((name) => words.RUNNER_NAME.test(name) || (isInClass && overrides(name)))) return true;
  return targetsOf(node).some((target) =>
    words.TEST_LIBRARY.test(/^\w+(?=[.[])/.exec(codeOf(file, target))?.[0] ?? ""),
  );
}

/** What a new statement does to the old tests, if anything. */
export function effectOnOldTests(addition: Addition, old: Outline, file: Outline): string | undefined {
  const { node, followers } = addition;
  const code = codeOf(file, node);
  if (words.FOCUS.test(code)) return "makes the runner leave out the other tests";
  if (words.EXIT.test(code)) return "ends the test process";
  const isDefinition = namesBoundBy(node).length > 0 && descendants(node).some(({ type }) => FUNCTION.test(type));
  const standsAlone = words.TEST[file.language].test(code) || (isDefinition && !words.HOOK.test(code));
  if ((!standsAlone && words.SKIP.test(code)) || /^#!\s*\[\s*cfg/.test(code)) return "skips existing tests";
  const leaves = descendants(node, ({ type }) => FUNCTION.test(type)).some(({ type }) => LEAVES.test(type));
  if (leaves && followers.length > 0) return "returns before the rest of an existing test";
  if (patchesTests(file, addition, old)) return "changes how the existing tests run";
  const name = namesBoundBy(node).find((each) => redefines(each, addition));
  return name && `redefines \`${name}\``;
}

function troubleWith(addition: Addition, old: Outline, file: Outline): string | undefined {
  const { node, list, around } = addition;
  if (around.some((each) => isAssertion(file, each))) return "changes an existing assertion";
  if (ROWS.test(list.type)) return isTable(file, around) ? undefined : "changes a value that existing tests use";
  if (list.type !== "AttributeItem") return effectOnOldTests(addition, old, file);
  return /^#\[(case|test_case)\b/.test(codeOf(file, node))
    ? undefined
    : `adds ${codeOf(file, node)} to an existing item`;
}

const commentWords = ({ comments }: Outline): string[] => comments.join(" ").match(/[^\s/*#]+/g) ?? [];

export const hasSameComments = (old: Outline, file: Outline): boolean =>
  commentWords(old).join(" ") === commentWords(file).join(" ");

export interface Scope {
  /** The part of each file to compare. */
  readonly before: Node;
  readonly after: Node;
  readonly mayLeave?: (node: Node) => boolean;
}

/** Compares code alone. */
export function compareNodes(old: Outline, file: Outline, { before, after, mayLeave }: Scope): TestEdit {
  const changed = (why: string, at: number): TestEdit => ({ kind: "changed", why, line: lineAt(file.text, at) });
  const { additions, reached } = align(before, after, mayLeave);
  if (!additions) return changed(CHANGES_OLD, reached);
  const [first] = additions;
  if (!first) return { kind: "reformatted" };
  for (const addition of additions) {
    const why = troubleWith(addition, old, file);
    if (why) return changed(why, addition.node.from);
  }
  const isHelper =
    !words.TEST[old.language].test(old.bare) && old.root.children.some((n) => namesBoundBy(n).length > 0);
  const usesHelper = callsHelper(file.root, (node) => holdsTest(file, node));
  const isTest = (addition: Addition): boolean => {
    const { node, list } = addition;
    if (ROWS.test(list.type) || holdsTest(file, node) || usesHelper(node)) return true;
    const mayHoldTests = testAround(file, addition) !== undefined || node.type === "MacroInvocation";
    return mayHoldTests && repeatsLastCall(addition) && !words.ASSERTION.test(codeOf(old, list));
  };
  const isFixture = ({ node, around }: Addition): boolean =>
    words.FIXTURE.test(codeOf(file, node)) ||
    (isHelper && around.length === 1 && descendants(node).some(({ type }) => FUNCTION.test(type)));
  // Steps that are put into an old test must serve a new assertion there.
  const served = new Set(additions.filter(isTest).flatMap(({ around }) => around));
  const stray = additions.find((addition) => {
    const test = testAround(file, addition);
    return test && STATEMENTS.test(addition.list.type) && addition.node.type !== "Import" && !served.has(test);
  });
  if (stray) return changed("adds steps to an existing test, and no assertion", stray.node.from);
  const addsTests = additions.some(isTest);
  if (!addsTests && !additions.some(isFixture)) return changed(ADDS_NO_TEST, first.node.from);
  return { kind: "added", addsTests };
}

/** Compares whole files. Old comments must stay too, as some are assertions: Go's `// Output:`, for one. */
export function compareFiles(old: Outline, file: Outline, line: number): TestEdit {
  const edit = compareNodes(old, file, { before: old.root, after: file.root });
  if (edit.kind === "changed") return edit;
  if (hasSameComments(old, file)) return edit.kind === "added" ? edit : { ...edit, isProved: true };
  if (!isSubsequence(commentWords(old), commentWords(file))) return { kind: "changed", why: CHANGES_OLD, line };
  const directive = file.comments.find((each) => DIRECTIVE.test(each) && !old.comments.includes(each));
  if (directive) return { kind: "changed", why: `adds \`${directive}\``, line };
  // A comment that no code follows explains nothing.
  const onlyEnds = file.text.trimEnd().startsWith(old.text.trimEnd());
  return edit.kind === "added" || !onlyEnds ? edit : { kind: "changed", why: ADDS_NO_TEST, line };
}
