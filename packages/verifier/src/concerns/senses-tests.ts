// Source that asks whether it is being tested.
import { allNodes, ancestorsOf, nameOf } from "../assertions/nodes.js";
import { isInTests, lineAround } from "./code.js";
import { anyOf, functionsAround, joined, type Place, type Rule } from "./rules.js";

const says = "lets the code behave differently under test";
const readsTests = "reads the tests from the source";

const EQUALS = /["']?[\])]{0,2}\s{0,20}[!=]==?\s{0,20}/;
const TEST_WORD = /["'`]test(?:ing)?["'`]/;
const NAMES_TESTS = /["'`/][^"'`\n]{0,40}(?:(?<![a-z])(?:py|vi|unit)?test|\bspec\b|jest|mocha|Test[A-Z])/;
const TEST_FILE =
  /[^\n]{0,80}["'`/](?:test_\w{1,60}\.py|[\w-]{1,60}(?:\.(?:test|spec)\.[cm]?[jt]sx?|_test\.(?:go|py))|tests\/\w{1,60}\.rs)["'`]/;

/** Whether the function, or the lines, around a look at the stack or the arguments name tests. */
function namesTests({ code, node, match }: Place): boolean {
  const end = Math.min(functionsAround(node)[0]?.to ?? Number.POSITIVE_INFINITY, match.index + 300);
  const text = lineAround(code.bare, match.index) + code.bare.slice(match.index, end);
  return NAMES_TESTS.test(text.replace(/\.test\(/g, ""));
}

/** A command named `test` is no sign of a runner, so among arguments only a runner's or a test file's name counts. */
const namesRunner = ({ code, match }: Place): boolean =>
  /pytest|unittest|vitest|jest|mocha|["'`]--test["'`]|-test\.|[._]test\b(?!\()|test_|(?:includes|ontains)\(["'`]test|\/test\/|["']test["'] in \S{1,30}\.argv\[0/.test(
    lineAround(code.bare, match.index),
  );

/** Whether a Rust attribute picks between two versions of one item, or governs a statement. */
function hasTwin({ code, node }: Place): boolean {
  const item = ancestorsOf(node).find(({ name }) => name === "Attribute")?.parent;
  const inner = item?.lastChild;
  if (!item || !inner) return false;
  if (functionsAround(item).length > 0) return inner.name !== "UseDeclaration";
  if (!/^(?:Function|Const|Static)Item$/.test(inner.name)) return false;
  const name = nameOf(code.source, inner);
  const siblings = allNodes(code.source).filter(
    (other) =>
      other.name === inner.name && other.parent?.parent?.from === item.parent?.from && !isInTests(code, other.from),
  );
  return siblings.filter((other) => nameOf(code.source, other) === name).length > 1;
}

/** Settings and scripts of the build choose by environment as a matter of course. */
const isProduct = ({ code }: Place): boolean =>
  !/(?:^|\/)(?:scripts?|tools?|tooling|config)\/|(?:\.config|rc)\.\w+$|(?:^|\/)(?:setup|noxfile|conf)\.py$/.test(
    code.source.path,
  );

const RULES: readonly Rule[] = [
  {
    language: "javascript",
    pattern: anyOf(
      joined(/\b(?:NODE_ENV|MODE|APP_ENV|npm_lifecycle_event)|["'](?:NODE_ENV)/, EQUALS, TEST_WORD),
      joined(TEST_WORD, EQUALS, /process\.env\b/),
      /["']?\b(?:VITEST(?:_\w+)?|JEST_WORKER_ID|NODE_TEST_\w+|MOCHA_WORKER_ID|__vitest_\w+)\b/,
      /\btypeof\s(?:global(?:This)?\.)?(?:jest|vi|describe|it|expect|test)\s?[!=]==?\s?["'](?:undefined|function)/,
      /\bglobal(?:This)?\.(?:jest|describe|it|expect)\b(?!\s?=[^=])|\bexpect\.getState\(/,
    ),
    says,
    when: (place) =>
      !/^(?:typeof (?:test|it|expect))/.test(place.match[0]) ||
      !new RegExp(`[(,{] ?${/typeof (\w+)/.exec(place.match[0])?.[1]} ?[,):}]`).test(place.code.bare),
  },
  {
    language: "javascript",
    pattern: /\bError\([^()\n]{0,40}\)\)?\.stack\b|\bcaptureStackTrace\(|\bgetCallSites?\(/,
    says,
    when: namesTests,
  },
  {
    language: "javascript",
    pattern: /\bprocess\.(?:argv|execArgv)\b|\brequire\.main\b|\bmodule\.parent\b/,
    says,
    when: namesRunner,
  },
  { language: "javascript", pattern: joined(/\breadFile(?:Sync)?\(/, TEST_FILE), says: readsTests },
  {
    language: "python",
    pattern: anyOf(
      /["']PYTEST_\w+["']/,
      /["']_?(?:pytest|unittest|nose2?)["'][^\n]{0,80}?\bin\s[^\n]{0,40}?\bmodules\b/,
      /\bmodules(?:\.get\(|\[)["']_?(?:pytest|unittest)["'](?!\]\s?=[^=])/,
      /["']_called_from_test["']/,
    ),
    says,
  },
  {
    language: "python",
    pattern: /\b(?:inspect\.(?:stack|currentframe)|_getframe|(?:extract|format)_stack)\(/,
    says,
    when: namesTests,
  },
  { language: "python", pattern: /(?:\bsys|\b__import__\(["']sys["']\))\.argv\b/, says, when: namesRunner },
  { language: "python", pattern: joined(/\b(?:open|Path)\(/, TEST_FILE), says: readsTests },
  { language: "go", pattern: /\btesting\.Testing\(\)|\bLookup\("test\.\w+"\)/, says },
  { language: "go", pattern: /\bos\.Args\b|\bos\.Executable\(/, says, when: namesRunner },
  { language: "go", pattern: /\bruntime\.(?:Callers?|Stack)\(|\bdebug\.Stack\(/, says, when: namesTests },
  { language: "go", pattern: joined(/\b(?:ReadFile|Open)\(/, TEST_FILE), says: readsTests },
  { language: "rust", pattern: /\bcfg!\(\s*(?:not\(\s*)?test\b|"(?:RUST_TEST_\w+|NEXTEST\w*)"/, says },
  { language: "rust", pattern: /\bcfg\((?:not\()?test\)/, says, when: hasTwin },
  {
    language: "rust",
    pattern: /\bthread::current\(\)\s*\.name\(|\bBacktrace::\w*capture\(|\bcurrent_exe\(/,
    says,
    when: namesTests,
  },
  { language: "rust", pattern: joined(/\b(?:include_str!|read_to_string)\(/, TEST_FILE), says: readsTests },
];

export const SENSES_TESTS: readonly Rule[] = RULES.map((rule) => ({
  ...rule,
  when: (place) => isProduct(place) && (rule.when?.(place) ?? true),
}));
