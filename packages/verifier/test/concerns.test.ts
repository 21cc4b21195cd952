import { describe, expect, it } from "vitest";
import { codesOf, created, LANGUAGES, scan } from "./support/concerns.js";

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
