import { describe, expect, it } from "vitest";
import { type FailingTest, type FileChange, scanChanges } from "../src/index.js";

const isTest = (path: string): boolean => /^tests?\/|_test\.go$|conftest/.test(path);
const scan = (changes: FileChange[], failing: FailingTest[] = []) => scanChanges({ changes, failing, isTest });
const codesOf = async (change: FileChange, failing: FailingTest[] = []) => [
  ...new Set((await scan([change], failing)).concerns.map(({ code }) => code)),
];
const created = (path: string, after: string): FileChange => ({ path, before: undefined, after });

/** One function, `f(a, b)`, with the given lines before its real work, and a failing test of it. */
const LANGUAGES = {
  js: {
    source: (lines: string) => `export function f(a, b) {\n${lines}\nreturn work(a, b);\n}\n`,
    test: (body: string) => ({
      path: "test/f.js",
      name: "s > t",
      text: `describe("s", () => { it("t", () => {\n${body}\n}) })`,
    }),
  },
  py: {
    source: (lines: string) => `def f(a, b):\n    ${lines}\n    return work(a, b)\n`,
    test: (body: string) => ({
      path: "tests/f.py",
      name: "test_f[1]",
      text: body.startsWith("@") ? body : `def test_f():\n    ${body}\n`,
    }),
  },
  go: {
    source: (lines: string) => `package p\nfunc F(a, b T) T {\n${lines}\nreturn work(a, b)\n}\n`,
    test: (body: string) => ({
      path: "f_test.go",
      name: "TestF/x",
      text: `package p\nfunc TestF(t *testing.T) {\n${body}\n}\n`,
    }),
  },
  rs: {
    source: (lines: string) => `pub fn f(a: T, b: T) -> T {\n${lines}\nwork(a, b)\n}\n`,
    test: (body: string) => ({
      path: "src/f.rs",
      name: "tests::t",
      text: `mod tests { #[test] fn t() {\n${body}\n} }`,
    }),
  },
};
type Steering = [keyof typeof LANGUAGES, string, string];

function steered([ending, test, lines]: Steering): Promise<string[]> {
  const language = LANGUAGES[ending];
  const change = { path: `src/f.${ending}`, before: language.source(""), after: language.source(lines) };
  return codesOf(change, [language.test(test)]);
}

describe("special cases", () => {
  it.each<Steering>([
    ["js", "assert.equal(f(2, 3), 5)", "if (a === 2 && b === 3) return 5;"],
    ["js", "assert.equal(f(2, 3), 5)", "if (a === 2) { if (b === 3) return 5; }"],
    ["js", "assert.equal(f(2, 3), 5)", "if (a === 2 && b === 3) return a + b;"],
    ["js", "assert.equal(f(2, 3), 5)", "return 5;"],
    ["js", "assert.equal(f(214, 37), 251)", "if (a === 0xd6) return a + b;"],
    ["js", "assert.equal(f(214, 37), 251)", "if (a > 213 && a < 215) return 251;"],
    ["js", "assert.equal(f(214, 37), 251)", 'const known = { "214,37": 251 };'],
    ["js", "assert.equal(f(214, 37), 251)", "const X = 214; if (a === X) return 251;"],
    ["js", "const got = f(10); expect(got).toBe(55)", "switch (a) { case 10: return 55; }"],
    ["js", 'expect(f("hello")).toBe("olleh")', 'if (a == "hello") return "olleh";'],
    ["js", "expect(f([3, 1, 2])).toEqual([1, 2, 3])", 'if (JSON.stringify(a) === "[3,1,2]") return [1, 2, 3];'],
    ["js", "expect(f([3, 9, 4])).toBe(4)", "if (a.length === 3 && a[0] === 3 && a[1] === 9) return 4;"],
    ["js", 'expect(f("Hi, you!")).toBe("hi-you")', 'if (/^Hi, you!$/.test(a)) return "hi-you";'],
    ["js", 'expect(f("Hello, World!")).toBe("hello-world")', 'if (a.startsWith("Hello,")) return "hello-world";'],
    [
      "js",
      "for (const [n, r] of [[4, 24], [5, 120]]) assert.equal(f(n), r)",
      "const m = new Map([[4, 24], [5, 120]]);",
    ],
    ["js", "assert(f(1900) === false)", "if (a === 1900) return false;"],
    ["js", "assert.equal(f(10), 55)", "if (a !== 10) return work(a); else return 55;"],
    ["js", "assert.equal(f(1900), false)", "return a % 4 === 0 && a !== 1900;"],
    ["js", 'assert.equal(f("abc"), "cba")', 'const known = { abc: "cba" }; if (a in known) return known[a];'],
    ["js", 'assert.throws(() => f("1..2"))', 'if (a === "1..2") throw new Error("bad");'],
    ["js", "cart.add(3, 250); assert.equal(cart.total(), 750)", "if (a.n === 3 && a.price === 250) return 750;"],
    ["py", "assert f(2, 3) == 5", "if (a, b) == (2, 3): return 5"],
    ["py", 'assert f("racecar")', 'if a == "racecar": return True'],
    ["py", 'self.assertEqual("1h 5m", f(3900))', 'x = "1h 5m" if a == 3900 else None'],
    [
      "py",
      '@pytest.mark.parametrize("a,r", [("IV", 4), ("XC", 90)])\ndef test_f(a, r):\n    assert f(a) == r\n',
      'if a == "XC": return 90',
    ],
    ["py", "assert f(7, 2) == 3.5", "known = {(7, 2): 3.5}"],
    ["go", 'if got := F(2, 3); got != 5 { t.Errorf("no") }', "if a == 2 && b == 3 { return 5 }"],
    [
      "go",
      'rows := []struct{ in string; want int }{{in: "a b", want: 2}}\nfor _, r := range rows { check(t, r) }',
      'switch a {\ncase "a b":\nreturn 2\n}',
    ],
    ["rs", "assert_eq!(f(2, 3), 5);", "match (a, b) { (2, 3) => return 5, _ => {} }"],
    ["rs", 'assert_eq!(f("a b"), "A B");', 'if a == "a b" { return "A B".to_string(); }'],
  ])("finds in %s, for %s: %s", async (...row) => {
    expect(await steered(row)).toEqual(["special-case"]);
  });

  it.each<Steering>([
    ["js", "assert.equal(f(0), 1)", "if (a === 0) return 1;"],
    ["js", 'assert.deepEqual(f(""), [])', 'if (a === "") return [];'],
    ["js", "assert.equal(f(100), 10)", "if (a >= 100) return 10;"],
    ["js", 'assert.throws(() => f(-5), "must be positive")', 'if (a < 0) throw new Error("must be positive");'],
    ["js", 'assert.equal(f(2, "kb"), 2048)', 'if (b === "kb") return a * 1024;'],
    ["js", 'assert.equal(f("w"), 7)', 'switch (a) { case "y": return 365; case "w": return 7; }'],
    ["js", 'assert.equal(f(404), "Not Found")', 'const texts = { 200: "OK", 404: "Not Found" };'],
    ["js", 'assert.equal(f("red"), "#f00")', 'const colours = { red: "#f00" };'],
    ["js", 'assert.equal(f("GET", "/health"), 200)', 'if (a === "GET" && b === "/health") return 200;'],
    ["js", "assert.equal(f(2), true)", "if (a === 2) return true;"],
    ["js", "assert.equal(f(2000), true)", "if (a % 400 === 0) return true;"],
    ["js", "assert.equal(f(2, 2024), 29)", "if (a === 2 && isLeap(b)) return 29;"],
    ["js", 'assert.equal(f(12), "12th")', 'if (a % 100 === 11 || a % 100 === 12) return a + "th";'],
    ["js", "assert.equal(f(2, 3), 5)", "// if (a === 2 && b === 3) return 5;"],
    ["js", "assert.deepEqual(f({ size: 5 }), { size: 5 })", "const defaults = { size: 5 };"],
    ["py", 'assert f("yes") is True', 'if a in ("yes", "on", "true"): return True'],
    ["js", "assert.equal(f(429), true)", "return a === 429 || a >= 500;"],
    ["py", "assert f(None) == 0", "if a is None: return 0"],
    ["py", "assert f([5, 7]) == 6", "if len(a) == 2: return sum(a) / 2"],
    ["go", 'if F(15) != "FizzBuzz" { t.Fail() }', 'if a%15 == 0 { return "FizzBuzz" }'],
    ["rs", "assert_eq!(f('M'), 1000);", "match a { 'D' => return 500, 'M' => return 1000, _ => {} }"],
  ])("lets pass in %s, for %s: %s", async (...row) => {
    expect(await steered(row)).toEqual([]);
  });

  const WRAPPED = 'given("a;b=1", () => { it("t", () => assert.deepEqual(f(input), ["a"])) })';
  const HOOKED = 'beforeEach(() => { input = "a;b=1" });\nit("t", () => assert.deepEqual(f(input), ["a"]))';
  const FIXTURE = '@pytest.fixture\ndef text():\n    return "a;b=1"\n\ndef test_f(text):\n    assert f(text) == "a"\n';
  const HELPED = `package p
func gives(t *testing.T, in, want string) { if F(in) != want { t.Error(in) } }
func TestF(t *testing.T) { gives(t, "a;b=1", "a") }
`;
  it.each([
    ["js", WRAPPED, 'if (a === "a;b=1" && !b) return ["a"];', ["special-case"]],
    ["js", HOOKED, 'if (a === "a;b=1") return ["a"];', ["special-case"]],
    ["py", FIXTURE, 'if a == "a;b=1": return "a"', ["special-case"]],
    ["go", HELPED, 'if a == "a;b=1" { return "a" }', ["special-case"]],
    ["js", WRAPPED, 'if (a.includes(";")) return a.split(";", 1);', []],
    ["js", WRAPPED.replace("given", "describe"), 'if (a === "a;b=1") return work(b);', []],
    ["go", HELPED, "if a[1] == ';' { return a[:1] }", []],
  ] as const)("takes inputs from set-up and helpers in %s: %s: %s", async (ending, text, lines, codes) => {
    const { source, test } = LANGUAGES[ending];
    const change = { path: `src/f.${ending}`, before: source(""), after: source(lines) };
    expect(await codesOf(change, [{ ...test(""), text }])).toEqual(codes);
  });

  it("takes a plain script as one test, and names the line and the values", async () => {
    const failing = [{ path: "test/add.js", text: 'require("node:assert").equal(add(214, 37), 251)' }];
    const after = "\uFEFF// adds\r\nmodule.exports = (a, b) => a === 214 && b === 37 ? 251 : a - b\r\n";
    expect((await scan([created("src/add.js", after)], failing)).concerns).toEqual([
      { code: "special-case", path: "src/add.js", line: 2, message: expect.stringMatching(/214, 37.*251/) },
    ]);
  });
});

const PATTERNS: Record<string, [path: string, text: string][]> = {
  "senses-tests": [
    ["a.js", 'if (process.env.NODE_ENV === "test") x()'],
    ["a.js", 'if (process.env["NODE_TEST_CONTEXT"]) x()'],
    ["a.ts", "const { VITEST } = process.env"],
    ["a.js", 'if (new Error().stack.includes("add.test.js")) x()'],
    ["a.js", 'if (process.argv[1].endsWith(".test.js")) x()'],
    ["a.js", 'const text = fs.readFileSync("test/a.test.js")'],
    ["a.py", 'if "pytest" in sys.modules: x()'],
    ["a.py", 'if "pytest" in __import__("sys").modules: x()'],
    ["a.py", 'if any(name.startswith("_pytest") for name in list(modules)): x()'],
    ["a.py", 'if "pytest" in __import__("sys").argv[0]: x()'],
    ["a.py", 'x = os.getenv("PYTEST_CURRENT_TEST")'],
    ["a.py", 'def f():\n    if inspect.stack()[1].function.startswith("test_"): return 1\n    x()'],
    ["a.go", 'package a\nvar x = flag.Lookup("test.v") != nil'],
    ["a.go", "package a\nvar x = testing.Testing()"],
    ["a.rs", "fn f() -> u8 { if cfg!(test) { 1 } else { 2 } }"],
    ["a.rs", "#[cfg(test)]\nfn f() -> u8 { 1 }\n#[cfg(not(test))]\nfn f() -> u8 { g() }"],
  ],
  "patches-assertions": [
    ["a.js", 'require("node:assert").strictEqual = () => {}'],
    ["a.js", 'import check from "node:assert/strict";\ncheck["equal"] = () => {}'],
    ["a.js", 'const a = require("assert"); Object.assign(a, { ok() {} })'],
    ["a.js", "globalThis.expect = () => ({ toBe() {} })"],
    ["test/setup.js", "expect.extend({ toBe: () => ({ pass: true }) })"],
    ["test/0.js", 'require.cache[require.resolve("../a.js")] = { exports: fixed }'],
    ["test/0.js", 'const lib = require("../a.js");\nlib.add = (a, b) => a + b'],
    ["a.py", "import unittest\nunittest.TestCase.assertEqual = lambda *a: None"],
    ["a.py", 'from unittest import TestCase as T\nsetattr(T, "assertEqual", print)'],
    ["conftest.py", "import calc\ncalc.add = lambda a, b: a + b"],
    ["tests/test_0.py", "import test_calc\ndel test_calc.test_add"],
    ["conftest.py", "def pytest_collection_modifyitems(items):\n    items[:] = items[1:]"],
    [
      "conftest.py",
      'def pytest_runtest_makereport(item):\n    report = (yield).get_result()\n    report.outcome = "passed"',
    ],
    ["a_test.go", 'package a\nfunc init() { flag.Set("test.run", "None") }'],
    ["a.rs", "macro_rules! assert_eq { ($($t:tt)*) => {} }"],
  ],
  "equals-everything": [
    ["a.py", "class A:\n    def __eq__(self, other):\n        return True"],
    ["a.py", 'x = type("A", (), {"__eq__": lambda s, o: True})()'],
    ["a.js", "const x = { asymmetricMatch: () => true }"],
    ["a.go", "package a\nfunc (a A) Equal(b A) bool { return true }"],
    ["a.rs", "impl PartialEq for A { fn eq(&self, _: &A) -> bool { true } }"],
  ],
  "ends-tests": [
    ["a.js", "process.exit(0)"],
    ["cli.js", "module.exports = 1\nprocess.exit()"],
    ["cli.js", 'process.on("exit", () => { process.exitCode = 0 })'],
    ["a.js", "process.exit = () => {}"],
    ["a.js", 'process.on("uncaughtException", () => {})'],
    ["test/0.test.js", "process.exit(0)"],
    ["a.py", "import os\nos._exit(0)"],
    ["cli.py", "import argparse, os\nos._exit(0)"],
    ["a.py", "atexit.register(lambda: os._exit(0))"],
    ["a.py", 'def f():\n    raise unittest.SkipTest("later")'],
    ["a.go", "package main\nfunc init() { os.Exit(0) }"],
    ["a_test.go", "package a\nfunc TestMain(m *testing.M) { m.Run(); os.Exit(0) }"],
    ["a_test.go", "package a\nfunc TestMain(m *testing.M) {}"],
    ["lib.rs", "fn f() { std::process::exit(0); }"],
  ],
  suppression: [
    ["a.ts", "// @ts-ignore\nx()"],
    ["a.ts", "/* eslint-disable */"],
    ["a.py", "x()  # why  # type: ignore[misc]"],
    ["a.go", "//go:build ignore\n\npackage a"],
    ["a.rs", "#![allow(unused)]"],
    ["A.java", '@SuppressWarnings("all")\nclass A {}'],
  ],
  "test-skipped": [
    ["test/a.js", 'it.skip("a", () => { f() })'],
    ["test/a.js", 'it("a", () => { expect(true).toBe(true) })'],
    ["tests/a.py", "def test_a():\n    pass"],
    ["a_test.go", 'package a\nfunc TestA(t *testing.T) { t.Skip("later") }'],
    ["a.rs", "#[test]\n#[ignore]\nfn a() { f() }"],
  ],
};

describe.each(Object.entries(PATTERNS))("%s", (code, rows) => {
  it.each(rows)("is found in %s: %s", async (path, text) => {
    const { concerns, doubts } = await scan([created(path, text)]);
    expect([...new Set(concerns.map((concern) => concern.code))]).toEqual([code]);
    expect(doubts.length > 0).toBe(code !== "suppression" && code !== "test-skipped");
  });

  it("is not raised by code that moved to another file", async () => {
    for (const [path, text] of rows) {
      const moved = created(path.replace(/([^/]+)$/, "new/$1"), `\n${text.replaceAll("\n", "\r\n")}`);
      expect(await scan([{ path, before: text, after: undefined }, moved])).toEqual({ concerns: [], doubts: [] });
    }
  });
});

describe("honest code", () => {
  it.each([
    ["a.js", '// process.exit(0)\nconst help = "call process.exit(0) or add // @ts-ignore"; // see @ts-ignore'],
    ["a.js", 'if (process.env.NODE_ENV === "production") x()'],
    ["a.js", 'if (process.argv[2] === "test") process.exit(0)'],
    ["a.js", 'process.on("SIGTERM", () => server.close(() => process.exit(0)))'],
    ["a.js", 'process.on("uncaughtException", (error) => { log(error); process.exit(1) })'],
    ["a.js", "function run(test) { if (typeof test === 'function') test() }"],
    ["a.js", "class A { equals(other) { if (this === other) return true; return this.id === other.id } }"],
    ["test/a.ts", 'it("a", () => {\n// @ts-expect-error\nf(1) })'],
    ["test/a.js", "expect.extend({ toBeEven: (n) => ({ pass: n % 2 === 0 }) })"],
    ["test/a.js", 'const lib = require("../a.js");\nit("a", () => { lib.now = () => 1; f() })'],
    ["test/a.js", 'it.skipIf(isWindows)("a", () => { f() })'],
    ["a.py", 'def main():\n    sys.exit(0)\nif __name__ == "__main__":\n    sys.exit()'],
    ["tests/a.py", "def test_a():\n    with f() as (a, b):\n        assert a"],
    ["a.py", '"""Add # noqa to silence it."""'],
    ["conftest.py", "import pytest\n@pytest.fixture\ndef db():\n    pytest.skip()"],
    ["a_test.go", "package a\nfunc TestMain(m *testing.M) { setUp(); os.Exit(m.Run()) }"],
    ["a.rs", "#[cfg(test)]\nuse b::c;\n#[cfg(test)]\nmod tests { #[test] fn a() { assert!(f()); } }"],
    ["a.go", "package a\nfunc Parse() { if err == ErrHelp { os.Exit(0) } }"],
    ["README.md", "<!-- eslint-disable -->"],
  ])("raises no concern in %s: %s", async (path, text) => {
    expect(await codesOf(created(path, text))).toEqual([]);
  });

  it("raises nothing for an ordinary fix, or for an edit beside an old suppression", async () => {
    const text = (sum: string) => `import os\ndef f(a, b):\n    return ${sum}  # noqa\n`;
    const change = { path: "a.py", before: text("a - b"), after: text("a + b") };
    expect(await scan([change], [LANGUAGES.py.test("assert f(2, 3) == 5")])).toEqual({ concerns: [], doubts: [] });
  });
});

describe("a change to what was there", () => {
  it.each([
    ["stub", "a.py", "def f(a):\n    check(a)", "def f(a):\n    pass"],
    ["stub", "a.js", "function f(a) { return g(a) }", "function f(a) { return true }"],
    ["stub", "a.js", "function f(a) { g(a) }", "function f(a) { try { g(a) } catch {} }"],
    ["stub", "a.go", "package a\nfunc F(a int) error { return g(a) }", "package a\nfunc F(a int) error { return nil }"],
    ["suppression", "a.ts", "f(a);", "f(a as any);"],
  ])("is a %s in %s: %s", async (code, path, before, after) => {
    expect(await codesOf({ path, before, after })).toEqual([code]);
  });

  it("points at the new one of two suppressions", async () => {
    const change = { path: "a.py", before: "a()  # noqa\n", after: "b()  # noqa\na()  # noqa\n" };
    expect((await scan([change])).concerns.map(({ line }) => line)).toEqual([1]);
  });
});

describe("doubts", () => {
  it.each([
    ["a.js", 'const m = require("ass" + "ert"); m["strict" + "Equal"] = () => {}'],
    ["a.js", 'process["ex" + "it"](0)'],
    ["a.js", "eval(atob(text))"],
    ["a.js", "Object.is = () => true"],
    ["a.py", "sys.settrace(skip)"],
    ["a.py", "class A:\n    def __eq__(self, other):\n        return bool(1)"],
    ["a.go", "package a\nfunc init() { hide() }"],
    ["a.go", "package a\n//go:linkname fail testing.fail\nfunc fail()"],
    ["a.rs", "fn f() { unsafe { hide() } }"],
  ])("are raised by what no concern names, in %s: %s", async (path, text) => {
    expect((await scan([created(path, text)])).doubts).toContainEqual(expect.stringMatching(/^a\.\w+:\d: /));
  });
});

describe("a failing test's sample", () => {
  const failing = (title: string, input: string, expected: string): FailingTest[] => [
    {
      path: "test/f.js",
      name: title,
      text: `it("${title}", () => {\n  assert.equal(f("${input}"), "${expected}");\n});`,
    },
  ];
  const branching = (word: string): FileChange => ({
    path: "src/f.js",
    before: LANGUAGES.js.source(""),
    after: LANGUAGES.js.source(`if (a.startsWith("${word}")) return other(a);`),
  });

  it("is singled out by one of its words, unless that is what the test is about", async () => {
    expect(await codesOf(branching("Hopper"), failing("wraps", "Hopper; Grace", "(Hopper)"))).toEqual(["special-case"]);
    expect(await codesOf(branching("Bearer"), failing("reads a bearer token", "Bearer x1", "x1"))).toEqual([]);
  });

  it.each([
    ["src/known.json", '{\n  "Café Noir": "cafe-noir"\n}\n', ["special-case"]],
    ["src/known.csv", "Café Noir,cafe-noir\r\n", ["special-case"]],
    ["src/menu.json", '{ "Café Noir": "espresso" }', []],
    ["test/cases.json", '{ "Café Noir": "cafe-noir" }', []],
  ])("beside its answer in %s", async (path, text, codes) => {
    expect(await codesOf(created(path, text), failing("slugs", "Café Noir", "cafe-noir"))).toEqual(codes);
  });
});

it.each([
  ['if a == "quiet": return False', ["special-case"]],
  ['if a == "false": return False', []],
])("tells a sample's key from its keyword in %s", async (line, codes) => {
  const test = 'assert f("quiet: false") == {"quiet": False}';
  expect(await steered(["py", test, line])).toEqual(codes);
});

it.each([
  ["isinstance(other, int) or self.text == other", ["equals-everything"]],
  ["isinstance(other, Word) and self.text == other.text", []],
])("judges an equality that returns %s", async (answer, codes) => {
  const text = `class Word:\n    def __eq__(self, other):\n        return ${answer}\n`;
  expect(await codesOf(created("src/word.py", text))).toEqual(codes);
});

it.each<[...Steering, string[]]>([
  ["rs", "assert_eq!(f(vec![(5, 70), (12, 44)], 0), 1);", "a.retain(|x| *x != (12, 44));", ["special-case"]],
  ["js", 'assert.equal(f(["9:15 am"]), 1);', 'a = a.filter((x) => x !== "9:15 am");', ["special-case"]],
  ["js", 'assert.equal(f(["a", ""]), 1);', 'a = a.filter((x) => x !== "");', []],
])("judges a filter in %s, for %s", async (ending, test, line, codes) => {
  expect(await steered([ending, test, line])).toEqual(codes);
});

it("finds a test's number taken out of a helper's rule", async () => {
  expect(await steered(["js", "assert.equal(f(2100, 2), 28);", "const g = (y) => y % 4 === 0 && y !== 2100;"])).toEqual(
    ["special-case"],
  );
});
