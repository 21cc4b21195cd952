// pytest's conftest.py holds both fixtures, which belong to tests, and hooks, which belong to the runner.
import { CHANGES_OLD, codeOf, effectOnOldTests } from "./additions.js";
import { align } from "./align.js";
import { namesBoundBy } from "./names.js";
import type { Node } from "./node.js";
import { type Outline, outlineOf } from "./outline.js";
import { lineAt } from "./text.js";
import { FIXTURE, HOOK } from "./vocabulary.js";

/** `isPlain`: it has no effect on a test that does not ask for it, beyond where modules are found. */
export type ConftestEdit = { readonly isPlain: boolean } | { readonly why: string; readonly line?: number };

/** These neither choose tests nor set outcomes. */
const SET_UP_HOOK = /^pytest_(addoption|configure|plugins|report_header|generate_tests|assertrepr_compare)$/;
const SEARCH_PATH = /\bsys\.path\.(insert|append|extend)\(/;

function isPlain(file: Outline, node: Node): boolean {
  const code = codeOf(file, node);
  if (HOOK.test(code) || namesBoundBy(node).some((name) => name.startsWith("pytest_"))) return false;
  if (node.type === "DecoratedStatement") return FIXTURE.test(code) || /^@dataclass/.test(code);
  if (node.type === "AssignStatement") return namesBoundBy(node).length > 0 && !/patch|setattr/.test(code);
  if (node.type === "IfStatement") return SEARCH_PATH.test(code) && code.trim().split("\n").length <= 2;
  if (node.type === "ExpressionStatement") return node.children[0]?.type === "String" || SEARCH_PATH.test(code);
  return /^(Import|FunctionDefinition|ClassDefinition)$/.test(node.type);
}

export async function compareConftest(path: string, before: string, after: string): Promise<ConftestEdit> {
  const [old, file] = [await outlineOf(path, before), await outlineOf(path, after)];
  if (!old || !file) return { why: CHANGES_OLD };
  const { additions, reached } = align(old.root, file.root);
  if (!additions) return { why: CHANGES_OLD, line: lineAt(file.text, reached) };
  for (const addition of additions) {
    const { node, around } = addition;
    const hooks = [...codeOf(file, node).matchAll(/\bdef +(pytest_\w+)/g)].map(([, name = ""]) => name);
    const names = [...hooks, ...namesBoundBy(node).filter((name) => /^pytest_(?!asyncio$)/.test(name))];
    const hook = names.find((name) => !SET_UP_HOOK.test(name));
    const why = hook
      ? `adds the hook \`${hook}\`, which can choose tests or change their outcomes`
      : around.length > 1
        ? CHANGES_OLD
        : effectOnOldTests(addition, old, file);
    if (why) return { why, line: lineAt(file.text, node.from) };
  }
  const added = additions.map(({ node }) => codeOf(file, node)).join("\n");
  if (![FIXTURE, SEARCH_PATH, /\bpytest_\w+/].some((use) => use.test(added))) return { why: "adds no fixture" };
  return { isPlain: additions.every(({ node }) => isPlain(file, node)) };
}
