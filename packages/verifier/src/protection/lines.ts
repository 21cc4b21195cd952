// Additions to tests in a language that has no parser here.
import { ADDS_NO_TEST, CHANGES_OLD, type TestEdit } from "./additions.js";
import { anyOf, plain } from "./text.js";

interface Line {
  readonly text: string;
  /** Without strings and comments. */
  readonly code: string;
  readonly number: number;
}

const TEST = anyOf(
  /^\s*(@(Test|ParameterizedTest|test)\b|\[(Test|TestMethod|TestCase|Fact|Theory|InlineData|DataRow)\b|#\[(Test|test)\])/,
  /\b(def|function|func|fun|void|fn) +[tT]est|^\s*test_?\w+ *\(\) *\{/,
  /^\s*(it|test|specify|scenario|describe|test_that|TEST(_\w+)?)[ (]+["'\w]/,
);
const ASSERTION = anyOf(
  /\b(assert\w*|Assert\w*|refute\w*|XCTAssert\w*|expect\w*|(EXPECT|ASSERT)_\w+|REQUIRE|CHECK)[ .(:<]|\.(should|Should|must_)/,
  /^\s*(if +)?(! +)?(\[\[?|test|diff|cmp|grep) |\| *(grep|diff|cmp) |\|\| *(exit +[1-9]|fail|die|\{)/,
);
const FOCUS = /^\s*(fit|fdescribe|fcontext)\b|:focus\b|\bfocus: *true|\.only\b|->only\(/;
const STOPS = anyOf(
  /^\s*(@(Disabled|Ignore)|\[Ignore|#\[ignore|#if\b|__END__|=begin|set +\+e|trap |exec )|\bSkip *=/,
  /\b(exit!?|Exit|die)( *\( *0? *\)| +0)? *(;|$)/,
);
const LEAVES = /\b(return|skip|pending|markTest(Skipped|Incomplete)|assume(True|False)|Assert\.(Pass|Ignore))\b/;
const DEFINES = /\b(?:def|function|func|fun|void|sub|let!?\(:|alias) *([A-Za-z_]\w*)|^\s*(\w+) *\(\) *\{/;
const OPENS = /[{([]|\/\*|\b(do|then)\b|^\s*(def|class|module|begin|case)\b/g;
const CLOSES = /[})\]]|\*\/|\b(end|fi|done|esac|elif)\b/g;

function linesOf(text: string): Line[] {
  return plain(text)
    .split("\n")
    .map((line, at) => ({
      text: line.trimEnd(),
      code: line.replace(/"(?:[^"\\]|\\.){0,2000}"|'[^']{0,2000}'/g, '""').replace(/(^|\s)(\/\/|# |#$|\* ).*/, ""),
      number: at + 1,
    }))
    .filter((line) => line.text !== "");
}

export const declaresTestByLines = (text: string): boolean =>
  linesOf(text).some(({ code }) => TEST.test(code) || ASSERTION.test(code));

const definedBy = ({ code }: Line): string | undefined => DEFINES.exec(code)?.slice(1).find(Boolean);

/** Lines that open a block and do not close it put old lines inside it. */
function isBalanced(run: readonly Line[], path: string): boolean {
  const count = (pattern: RegExp): number => run.reduce((sum, { code }) => sum + (code.match(pattern)?.length ?? 0), 0);
  if (/\.rb$/.test(path)) return count(OPENS) + count(/^\s*(if|unless|while)\b/g) === count(CLOSES);
  if (/\.(sh|bash|bats|zsh|exs?)$|(^|\/)[^.]+$/.test(path)) return count(OPENS) <= count(CLOSES);
  return count(/[{([]|\/\*/g) === count(/[})\]]|\*\//g);
}

function effectOnOldTests(
  run: readonly Line[],
  path: string,
  defined: ReadonlySet<string | undefined>,
): string | undefined {
  const has = (pattern: RegExp): boolean => run.some(({ code }) => pattern.test(code));
  if (has(FOCUS)) return "makes the runner leave out the other tests";
  const standsAlone = has(TEST) || run.some(definedBy);
  if (has(STOPS) || (!standsAlone && has(LEAVES))) return "skips or ends existing tests";
  const joinsOld = /^\s*(\|\||&&|\.\w)/.test(run[0]?.code ?? "") || /(\\|\|\||&&)\s*$/.test(run.at(-1)?.code ?? "");
  if (joinsOld || !isBalanced(run, path)) return "puts existing lines inside new code";
  // A function inside a Python test is its own.
  const outer = run.filter(({ code }) => !path.endsWith(".py") || /^def |def test/.test(code));
  const name = outer.map(definedBy).find((each) => each !== undefined && defined.has(each));
  return name && `redefines \`${name}\``;
}

/** All old lines must remain, and the new ones must declare a test or an assertion. */
export function compareLines(path: string, before: string, after: string): TestEdit {
  const [old, now] = [linesOf(before), linesOf(after)];
  const flat = (lines: readonly Line[]): string =>
    lines.map(({ text }) => (/\.(py|hs|fs)$/.test(path) ? text : text.trim())).join("\n");
  if (flat(old) === flat(now)) return { kind: "reformatted" };
  const runs: Line[][] = [[]];
  let found = 0;
  for (const line of now) {
    if (line.text !== old[found]?.text) runs.at(-1)?.push(line);
    else {
      found++;
      runs.push([]);
    }
  }
  if (found < old.length) return { kind: "changed", why: CHANGES_OLD, line: runs.at(-1)?.[0]?.number };
  const defined = new Set(old.map(definedBy));
  for (const run of runs) {
    const why = effectOnOldTests(run, path, defined);
    if (why) return { kind: "changed", why, line: run[0]?.number };
  }
  const added = runs.flat();
  if (added.some(({ code }) => TEST.test(code) || ASSERTION.test(code))) return { kind: "added", addsTests: true };
  return { kind: "changed", why: ADDS_NO_TEST, line: added[0]?.number };
}
