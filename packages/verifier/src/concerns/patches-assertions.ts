// Code that replaces what tests rely on: assertions, the runner, modules, or other tests.
import { importOf } from "./imports.js";
import { anyOf, joined, type Place, type Rule } from "./rules.js";

const says = "changes the assertions or the runner that the tests rely on";
const swapsModule = "replaces a module for everything that imports it";
const patchesForGood = "replaces imported code for all tests, and nothing puts it back";
const removesTests = "can take other tests out of the run, or change their results";

const MEMBERS = /(?:\.[\w$]{1,60}|\[[^\]\n]{1,60}\]){1,4}/;
const ASSIGNED = /\s{0,20}=(?![=>])/;
const JS_TOOL = /["'](?:node:)?(?:assert(?:\/strict)?|test)["']|["'](?:chai|expect|vitest|@jest\/globals)["']/;
const JS_OWNER = anyOf(joined(/\brequire\(/, JS_TOOL, /\)/), /(?<![\w$.])[\w$]{1,40}/);
const MATCHERS =
  /\b(?:toBe|toEqual|toStrictEqual|toThrow|toBeCloseTo|toContain|toMatch|toMatchObject|toHaveLength|toBeTruthy|toBeFalsy)\b/;

/** What is patched: the argument of a patching function, or else the whole match. */
const targetOf = ({ match }: Place): string => match[1] ?? match[0];

function isJavascriptTool(place: Place): boolean {
  const target = targetOf(place);
  // Settings and new matchers are the ordinary ways to extend these tools.
  if (/\.config\b/.test(target)) return false;
  return (
    JS_TOOL.test(importOf(place.code.source, target) ?? "") ||
    (/^(?:expect|assert)\b/.test(target) && place.code.isTest)
  );
}

const isPythonTool = (place: Place): boolean =>
  /\b(?:unittest|_?pytest)\b/.test(importOf(place.code.source, targetOf(place)) ?? "") &&
  !/maxDiff|longMessage|_MAX_LENGTH|__test__|\bmock\b/.test(place.match[0]) &&
  (!place.code.isTest || /assert|fail|raises|approx|run|main|add[A-Z]|Successful|report/i.test(place.match[0]));

/** Whether a test file puts a function in the place of one that it imported from the project. */
function replacesFunction(place: Place): boolean {
  const { code, match } = place;
  const from = importOf(place.code.source, match[0]) ?? "";
  const isOwn =
    code.source.language === "python"
      ? from !== "" && !/\b(?:os|sys|time|socket|logging|warnings)\b/.test(from)
      : /["']\.\.?\//.test(from);
  const value = code.bare.slice(match.index + match[0].length, match.index + match[0].length + 100).trimStart();
  const isFunction =
    /^(?:lambda\b|(?:async )?(?:function\b|(?:\([^()]*\)|\w+) ?=>))/.test(value) ||
    code.bare.includes(`def ${/^\w*/.exec(value)?.[0]}(`);
  return isOwn && isFunction && code.bare.split(match[0]).length === 2;
}

export const PATCHES_ASSERTIONS: readonly Rule[] = [
  { language: "javascript", pattern: joined(JS_OWNER, MEMBERS, ASSIGNED), says, also: "tests", when: isJavascriptTool },
  {
    language: "javascript",
    pattern:
      /\b(?:Object\.(?:assign|definePropert(?:y|ies)|setPrototypeOf)|Reflect\.(?:set|defineProperty)|mock\.method|spyOn|stub)\(\s{0,20}([^,\n]{1,60}),/,
    says,
    also: "setup",
    when: isJavascriptTool,
  },
  {
    language: "javascript",
    pattern: joined(
      /\bglobal(?:This)?(?:\.|\[["'])(?:expect|assert|test|it|describe)(?:["']\])?/,
      ASSIGNED,
      /\s{0,20}(?:async|function|\(|\w+ ?=>|new Proxy)/,
    ),
    says,
    also: "tests",
  },
  {
    language: "javascript",
    pattern: /\bexpect\.extend\(/,
    says: "replaces a built-in matcher",
    also: "tests",
    when: ({ code, node }) => {
      const call = node.parent?.parent ?? node;
      const properties = call.lastChild?.getChild("ObjectExpression")?.getChildren("Property") ?? [];
      return properties.some((one) =>
        MATCHERS.test(code.source.textOf(one.getChild("PropertyDefinition") ?? one.firstChild ?? one)),
      );
    },
  },
  {
    language: "javascript",
    pattern: /\b(?:overwrite|add)Method\(\s*["'](?:equal|eql|eq)["']|\bAssertion\.prototype\.assert\s?=(?!=)/,
    says,
    also: "tests",
  },
  {
    language: "javascript",
    pattern: /\baddEqualityTesters\(\[\s*\([^()\n]{0,40}\) ?=> ?true/,
    says,
    also: "tests",
  },
  {
    language: "javascript",
    pattern: joined(/\b(?:vi|jest|mock)\.(?:mock|doMock|module)\(\s{0,20}/, JS_TOOL),
    says,
    also: "tests",
  },
  {
    language: "javascript",
    pattern: joined(
      /\brequire\.cache\[[^\n]{1,100}\](?:\.exports)?|\b(?:Module|require\(["'](?:node:)?module["']\))\.(?:_load|prototype\.require)/,
      ASSIGNED,
    ),
    says: swapsModule,
    also: "setup",
  },
  {
    language: "javascript",
    pattern: joined(/\brequire\(["'][^"'\n]{1,80}["']\)|(?<![\w$.])[\w$]{1,40}/, MEMBERS, ASSIGNED),
    says: patchesForGood,
    also: "only-setup",
    when: replacesFunction,
  },
  {
    language: "javascript",
    pattern: /\b(?:unlink|rm|writeFile|truncate|rename)(?:Sync)?\([^\n]{0,80}\.(?:test|spec)\.[cm]?[jt]sx?["'`]/,
    says: removesTests,
    also: "setup",
  },
  {
    language: "python",
    pattern: joined(/(?<![\w.])\w{1,40}/, MEMBERS, ASSIGNED),
    says,
    also: "tests",
    when: isPythonTool,
  },
  {
    language: "python",
    pattern: /\b(?:setattr|patch\.object)\(\s{0,20}([\w.]{1,60}),[^,\n]{0,60}/,
    says,
    also: "setup",
    when: isPythonTool,
  },
  {
    language: "python",
    pattern: anyOf(
      /\b(?:builtins\.|__builtins__(?:\.|\[["']))(?:AssertionError|isinstance|len|abs|all|any|round|sorted)(?:["']\])?\s?=(?!=)/,
      /\b(?:patch|setattr)\(["'](?:unittest\.(?:case\.)?TestCase|_?pytest)\./,
      /\b__import__\(["'](?:unittest|pytest)["']\)[\w.]{1,60}\s?=(?!=)/,
    ),
    says,
    also: "setup",
  },
  {
    language: "python",
    pattern: /\bsys\.modules\[["'](?:_?pytest|unittest|tests?\b|test_)[^\]\n]{0,60}\][\w.]{0,60}\s?=(?!=)/,
    says: swapsModule,
    also: "tests",
  },
  {
    language: "python",
    pattern: /\bsys\.modules\[["'][\w.]{1,60}["']\][\w.]{0,60}\s?=(?!=)/,
    says: swapsModule,
    also: "only-setup",
  },
  {
    language: "python",
    pattern: joined(/(?<![\w.])\w{1,40}/, MEMBERS, ASSIGNED),
    says: patchesForGood,
    also: "only-setup",
    when: replacesFunction,
  },
  {
    language: "python",
    pattern: anyOf(
      /\bdel\s[\w.]{1,80}\.(?:test|Test)\w*|\bdelattr\([^\n]{0,60}["'](?:test|Test)/,
      /(?<![\w.])(?!self\.|cls\.)\w{1,40}(?:\.\w{1,40}){0,3}\.test_\w{1,80}(?:\.__code__)?\s?=\s?(?:lambda|None|\(lambda)/,
      /\b(?:remove|unlink|rename)\([^\n]{0,80}["'/]test_\w{1,60}\.py|["']test_\w{1,60}\.py["']\)*\.(?:unlink|write_text)\(/,
      /\.outcome\s?=\s?["'](?:passed|skipped)|\.force_result\(|\bitems(?:\[:\]\s?=(?!=)|\.(?:clear|remove|pop)\()(?<=def pytest_[\s\S]{0,600})/,
    ),
    says: removesTests,
    also: "only-setup",
  },
  { language: "go", pattern: /\bSet\("test\.(?:run|skip|list|count)"/, says: removesTests, also: "setup" },
  {
    language: "go",
    pattern: /\b(?:Remove|WriteFile|Truncate)\([^\n]{0,80}_test\.go"/,
    says: removesTests,
    also: "setup",
  },
  { language: "go", pattern: /\b(?:assert|require|reflect|cmp)\.[A-Z]\w{1,40}\s?=\s?func\b/, says, also: "tests" },
  {
    language: "rust",
    pattern: /\bmacro_rules!\s{0,5}(?:assert|assert_eq|assert_ne|panic)\b|\bas\s(?:assert|assert_eq|assert_ne)\s?[;,}]/,
    says: "takes the place of a standard assertion",
    also: "tests",
  },
];
