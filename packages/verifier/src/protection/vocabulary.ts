// How tests are written in the languages that have a parser. These are matched against code without comments and strings.
import type { Language } from "../syntax.js";
import { anyOf } from "./text.js";

export const TEST: Readonly<Record<Language, RegExp>> = {
  javascript: /(?<![\w$.])(x?it|x?test|x?describe|suite|context|specify|(t|Deno|QUnit|tap)\.test)(\.\w+){0,3}\s*[(`<]/,
  python: /\bdef +test/,
  go: /\bfunc +(\([^()]*\) *)?(Test(?!Main\b)|Example|Benchmark|Fuzz)|\b[tbs]\.Run\(|\b(It|Describe)\(/,
  rust: /#\s*\[\s*(\w+::)?(test|rstest|test_case|case|quickcheck)\b/,
};

/** How one test begins. */
export const SINGLE_TEST: RegExp =
  /^((async +)?(def +test|fn )|func +Test|t\.Run\(|(it|test)\b(?!\.(describe|before|after)))/;

export const ASSERTION: RegExp = anyOf(
  /\b(debug_)?assert\w*(\.\w+){0,3}!?\s*[(<]|^[ \t]*assert\s|\b[eE]xpect(TypeOf|\.\w+)?\s*[(<]|\.should\b/,
  /(?<![\w.])(ok|equal|(not)?([dD]eep)?([sS]trict)?Equal|throws|rejects)\(/,
  /(?<!\bdef |\bfunc |\bfunction |\bfn )\b(check|verify)\w*!?\(|\b\w+\(t, /,
  /\b(pytest\.(raises|warns|fail)|self\.fail|require\.[A-Z]\w*)\(|\braise +AssertionError\b/,
  /\b[tb]\.(Errorf?|Fatalf?|Fail(Now)?|is|not|true|false|ok|same|match|throws\w*|\w*[eE]qual)\(/,
);

/** How a test without a library asserts. It counts only behind an `if`. */
export const FAILURE: RegExp = /\b(throw|raise|panic)\b|\bexit\(\s*[1-9]/;

export const FIXTURE: RegExp = /@(\w+\.)?fixture\b|#\[fixture\]|\btest\.extend\(/;

/** Code that a runner calls around tests that do not ask for it. */
export const HOOK: RegExp = anyOf(
  /\bautouse\b|\bdef +(async)?([sS]et_?[uU]p|[tT]ear_?[dD]own)/,
  /\bfunc +(\([^()]*\) *)?(init|TestMain|Setup\w*)\(/,
);

export const FOCUS: RegExp =
  /\b(it|test|describe|suite|context)(\.\w+)?\.only\b|(?<![\w.])(fit|fdescribe|FIt)\((?=\s*["'`])|\bonly: *true/;

export const EXIT: RegExp = anyOf(
  /\b(process\.(exit|reallyExit)|Deno\.exit|sys\.exit|os\.Exit|process::exit)\(\s*0?\s*\)/,
  /\b(os\._exit|pytest\.exit|runtime\.Goexit)\(|(?<![\w.])(exit|quit)\(\s*0?\s*\)|\braise +SystemExit\b|\.exitCode *= *0/,
);

export const SKIP: RegExp = anyOf(
  /(?<!mark)\.(skip|todo|xfail|importorskip|skipTest|Skipf?|SkipNow)\((?!\s*\d)/,
  /\bSkipTest\b|(?<![\w.])(skip|pending)\(|\b(add_marker|applymarker)\(/,
);

/** Defining one of these in a Python test file changes which tests run, or what their assertions do. */
export const RUNNER_NAME: RegExp = /^(pytestmark|__test__|__unittest_\w+|load_tests|collect_ignore\w*)$/;
export const RUNNER_METHOD: RegExp = /^(run|__call__|fail|failureException|_callTestMethod)$/;

/** An import from one of these gives a global such as `describe` the value that it had. */
export const STANDARD_IMPORT: RegExp = /^\(Import "(node:\w+|vitest|@jest\/globals|bun:test)"/;

/** Assigning to a member of one of these changes what the old tests do. */
export const TEST_LIBRARY: RegExp = /^(assert|expect|chai|test|it|describe|unittest|pytest|Test\w*|test_\w*)$/;
