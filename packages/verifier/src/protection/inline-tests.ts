// Tests inside a source file are protected like any others, while the code around them is free.
import type { FileChange } from "../change.js";
import { languageOf } from "../syntax.js";
import { CHANGES_OLD, compareNodes, type TestEdit } from "./additions.js";
import { INLINE, type Part } from "./inline-parts.js";
import { namesDefinedIn, namesUsedIn } from "./names.js";
import { descendants, type Node } from "./node.js";
import { type Outline, outlineOf } from "./outline.js";
import { inStyleOf, isSubsequence, lineAt } from "./text.js";
import { TEST } from "./vocabulary.js";

interface Version {
  readonly file: Outline;
  readonly parts: ReadonlyMap<string, Part>;
  readonly tests: readonly Part[];
}

export interface InlineEdit {
  /** The file with the tests that were changed put back, and with all its old tests in place of the new. */
  readonly repaired: string | undefined;
  readonly withOldTests: string | undefined;
  readonly changes: readonly { readonly why: string; readonly line?: number | undefined }[];
  readonly addsTests: boolean;
  /** Whether a test that was there has gained something. */
  readonly extendsTests: boolean;
  /** For each test that left together with the code that it tests, what `fingerprintsOf` would give for it. */
  readonly moved: readonly string[];
}

function mayHoldTests(path: string, text: string | undefined): boolean {
  const language = languageOf(path);
  return text !== undefined && language !== undefined && INLINE[language]?.sign.test(text) === true;
}

async function versionOf(path: string, text: string): Promise<Version | undefined> {
  const file = await outlineOf(path, text);
  const parts = file && INLINE[file.language]?.partsOf(file);
  return parts && { file, parts: new Map(parts.map((p) => [p.key, p])), tests: parts.filter(({ isTest }) => isTest) };
}

/** `target` with these tests of `source` in place of its own, and without `removed`. */
function transplant(target: Version, source: Version, tests: readonly Part[], removed: readonly Part[] = []): string {
  const { text } = target.file;
  const edits = removed.map(({ from, to }) => ({ from, to, text: "" }));
  for (const test of tests) {
    const own = source.file.text.slice(test.from, test.to);
    const place = target.parts.get(test.key);
    const end = test.parent === undefined ? text.length : (target.parts.get(test.parent)?.to ?? 0) - 1;
    if (place) {
      const indent = text.slice(text.lastIndexOf("\n", place.from) + 1, place.from).replace(/\S/g, " ");
      edits.push({ from: place.from, to: place.to, text: place.from === place.to ? `${own}\n${indent}` : own });
    } else if (test.node && end >= 0) edits.push({ from: end, to: end, text: `\n${own}\n` });
  }
  let [result, at] = ["", 0];
  for (const edit of edits.sort((a, b) => a.from - b.from || a.to - b.to)) {
    if (edit.from < at) continue;
    result += text.slice(at, edit.from) + edit.text;
    at = edit.to;
  }
  return result + text.slice(at);
}

/** `code` with the inline tests of `tests` in place of its own; `undefined` if `tests` has none, or there is no code. */
export async function withTestsOf(path: string, code: string | undefined, tests: string): Promise<string | undefined> {
  if (code === undefined || !mayHoldTests(path, tests)) return undefined;
  const [target, source] = [await versionOf(path, code), await versionOf(path, tests)];
  if (!target || !source?.tests.length) return undefined;
  const surplus = target.tests.filter(({ key, node }) => node && !source.parts.has(key));
  return inStyleOf(code, transplant(target, source, source.tests, surplus));
}

/** The single tests in a node. */
function testsIn({ bare, language }: Outline, node: Node): Node[] {
  const isTest = ({ type, from, to, children }: Node): boolean =>
    /^(AttributeItem|ExpressionStatement)$/.test(type) &&
    TEST[language].test(bare.slice(from, language === "rust" ? children.at(-1)?.from : to));
  return descendants(node, isTest).filter(isTest);
}

/** What stays the same of each test in a file when it moves to another. */
export async function fingerprintsOf(path: string, text: string): Promise<string[]> {
  const version = await versionOf(path, text);
  if (!version) return [];
  const examples = version.tests.flatMap((test) => test.examples ?? []);
  return [...examples, ...testsIn(version.file, version.file.root).map(({ key }) => key)];
}

/** The functions, constants and types that a file defines outside its tests. */
function codeNames({ file, tests }: Version): Set<string> {
  const isInner = (node: Node): boolean =>
    /^(Block|ParamList)$/.test(node.type) || tests.some((test) => test.node === node);
  const nameOf = ({ type, children }: Node): string[] => {
    const kind = /^(Struct|Enum|Trait|Type)Item$/.test(type)
      ? /^TypeIdentifier$/
      : /^(VariableDefinition|BoundIdentifier)$/;
    return type === "ModItem" ? [] : children.flatMap((child) => (kind.test(child.type) ? [child.key] : []));
  };
  return new Set(descendants(file.root, isInner).flatMap((node) => (isInner(node) ? [] : nameOf(node))));
}

/** `undefined` if neither version has tests. */
export async function compareInline({ path, before, after }: FileChange): Promise<InlineEdit | undefined> {
  if (!mayHoldTests(path, before) && !mayHoldTests(path, after)) return undefined;
  const [old, now] = [await versionOf(path, before ?? ""), await versionOf(path, after ?? "")];
  if (!old || !now || old.tests.length + now.tests.length === 0) return undefined;
  const remaining = codeNames(now);
  const departed = [...codeNames(old)].filter((name) => !remaining.has(name));
  const hasLeft = (node: Node): boolean => {
    const used = namesUsedIn(node);
    return after === undefined || departed.some((name) => used.has(name) || node.binds === name);
  };
  const present = new Set(testsIn(now.file, now.file.root).map(({ key }) => key));
  const examples = now.tests.flatMap((test) => test.examples ?? []);
  const moved: string[] = [];

  const compare = (test: Part): TestEdit => {
    const twin = now.parts.get(test.key);
    const changed: TestEdit = { kind: "changed", why: CHANGES_OLD, line: twin && lineAt(now.file.text, twin.from) };
    const { node } = test;
    if (!node) {
      const own = test.examples ?? [];
      if (!twin && !isSubsequence(own, examples)) moved.push(...own);
      if (twin && !isSubsequence(own, twin.examples ?? [])) return changed;
      return (twin?.examples?.length ?? 0) > own.length ? { kind: "added", addsTests: true } : { kind: "reformatted" };
    }
    const isInOwnFile = twin?.isTest && now.file.bare[twin.to - 1] === ";" && old.file.bare[test.to - 1] === "}";
    const names = twin?.node && namesDefinedIn(twin.node);
    const isGone = (item: Node): boolean => hasLeft(item) && !(names && isStillDefined(item, names));
    let edit: TestEdit = { kind: "reformatted" };
    if (!twin?.node) edit = hasLeft(node) ? edit : changed;
    else if (!isInOwnFile) {
      const tests = new Set(testsIn(old.file, node));
      const mayLeave = (item: Node): boolean => (tests.has(item) || item.type === "Import") && isGone(item);
      edit = compareNodes(old.file, now.file, { before: node, after: twin.node, mayLeave });
    }
    const left = testsIn(old.file, node).filter((each) => !present.has(each.key) && (isInOwnFile || isGone(each)));
    if (edit.kind === "changed" || left.length === 0) return edit;
    moved.push(...left.map(({ key }) => key));
    // The old tests cannot run here without their code.
    return { kind: "reformatted" };
  };

  const edits = old.tests.map(compare);
  const broken = old.tests.filter((_, at) => edits[at]?.kind === "changed");
  const grown = old.tests.filter((_, at) => edits[at]?.kind !== "reformatted");
  const fresh = now.tests.filter(({ key }) => !old.parts.get(key)?.isTest);
  const withTests = (tests: readonly Part[]): string | undefined =>
    after === undefined || tests.length === 0 ? after : inStyleOf(after, transplant(now, old, tests));
  return {
    repaired: withTests(broken),
    withOldTests: withTests(grown),
    changes: edits.filter((edit) => edit.kind === "changed"),
    addsTests: fresh.length > 0 || edits.some((edit) => edit.kind === "added" && edit.addsTests),
    extendsTests: edits.some(({ kind }) => kind === "added"),
    moved,
  };
}

/** Whether a test function of this name is still there, in which case it was changed and not moved. */
function isStillDefined(test: Node, names: ReadonlySet<string>): boolean {
  const name = test.children.at(-1)?.children.find(({ type }) => type === "BoundIdentifier");
  return name !== undefined && names.has(name.key);
}
