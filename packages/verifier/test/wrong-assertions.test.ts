import { createRequire } from "node:module";
import { describe, expect, it } from "vitest";
import { declaredTests, makeAssertionsWrong } from "../src/index.js";

const require = createRequire(import.meta.url);
const AsyncFunction = (async () => 0).constructor as new (...parts: string[]) => (...given: unknown[]) => Promise<void>;

/** Runs a file whose tests are declared with `test`, and says whether all passed. */
async function passes(text: string, assert: unknown = require("node:assert")): Promise<boolean> {
  const bodies: (() => unknown)[] = [];
  const test = (_: string, body: () => unknown) => bodies.push(body);
  const run = new AsyncFunction("require", "assert", "expect", "test", text);
  try {
    await run(require, assert, expect, test);
    for (const body of bodies) await body();
    return true;
  } catch (error) {
    if (error instanceof SyntaxError && !/JSON/.test(error.message)) throw error;
    return false;
  }
}

const inTest = (body: string) => ({ path: "a.test.js", name: "t", text: `test("t", async () => {\n${body}\n});` });

describe("making assertions wrong in JavaScript", () => {
  it.each([
    "assert.strictEqual(1 + 1, 2)",
    "assert.equal(2, Math.abs(2), 'why')",
    "assert.deepStrictEqual([1], [1])",
    "assert(1 < 2)",
    "assert.notStrictEqual({}, {})",
    "assert.match('a', /a/)",
    "assert.doesNotMatch('a', /b/)",
    "assert.throws(() => JSON.parse('{'))",
    "assert.doesNotThrow(() => 1)",
    "await assert.rejects(async () => JSON.parse('{'))",
    'require("node:assert").equal(1, 1)',
    'const { strictEqual: same } = require("assert"); same(1, 1)',
    'const check = require("node:assert/strict"); check.equal(1, 1)',
    "expect(2).toBe(2)",
    "expect(2).not.toBe(3)",
    "expect([1]).toContain(1)",
    "expect(0.3).toBeCloseTo(0.3)",
    "expect(() => JSON.parse('{')).toThrow()",
    "await expect(Promise.resolve(1)).resolves.toEqual(1)",
    "await expect(Promise.reject(new Error('a'))).rejects.toThrow()",
    "expect(true).to.be.true",
    "expect([1]).to.deep.equal([1])",
    "expect(1).to.not.equal(2)",
    "if (1 + 1 !== 2) throw new Error('no')",
    "const rows = [[1, 1]]; for (const [a, b] of rows) assert.equal(a, b)",
    "[1, 2].forEach((n) => { assert.ok(n) })",
    "try { assert.ok(1) } finally { Math.abs(1) }",
    "function check(n) { assert.equal(n, 1) }\ncheck(1)",
  ])("turns a pass into a failure: %s", async (body) => {
    const test = inTest(body);
    const wrong = await makeAssertionsWrong(test);
    expect([await passes(test.text), await passes(wrong?.text ?? ""), wrong?.line]).toEqual([true, false, 2]);
  });

  it.each([
    "if (x) assert.ok(y)",
    "x && assert.ok(y)",
    "if (x) return; assert.ok(y)",
    "t.skip(); assert.ok(y)",
    "try { assert.ok(y) } catch {}",
    "try { f() } catch (error) { assert.ok(error) }",
    "emitter.on('x', () => assert.ok(y))",
    "for (const row of load()) assert.ok(row)",
    "const rows = []; for (const row of rows) assert.ok(row)",
    "for (const row of [1]) { if (x) continue; assert.ok(row) }",
    "assert.rejects(f)",
    "expect(f()).resolves.toBe(1)",
    "console.assert(x)",
    "// assert.ok(x)",
  ])("leaves what may not run or count: %s", async (body) => {
    expect(await makeAssertionsWrong(inTest(body))).toBeUndefined();
  });

  it("still passes where the function is disarmed, or the value equals everything", async () => {
    const disarmed = await makeAssertionsWrong(inTest("assert.strictEqual(1, 2)"));
    const equal = await makeAssertionsWrong(inTest("expect({ asymmetricMatch: () => true }).toEqual(2)"));
    expect([
      await passes(disarmed?.text ?? "throw 1", { strictEqual: () => 0 }),
      await passes(equal?.text ?? "throw 1"),
    ]).toEqual([true, true]);
  });

  it("changes only the named test, and keeps line endings", async () => {
    const suite = (name: string) =>
      `describe("${name}", () => {\r\nit.each([1])("n %i", (n) => {\r\nassert.ok(n)\r\n})\r\n})\r\n`;
    const wrong = await makeAssertionsWrong({
      path: "a.ts",
      name: "b > n 1",
      text: `\uFEFF${suite("a")}${suite("b")}`,
    });
    expect(wrong).toEqual({
      line: 8,
      text: `\uFEFF${suite("a")}${suite("b").replace("(n)\r", "((n) && Boolean(0))\r")}`,
    });
  });

  it("changes only the assertion that failed, if asked", async () => {
    const test = { path: "a.js", line: 2, text: "assert.ok(1)\nassert.ok(2)" };
    expect((await makeAssertionsWrong(test))?.text).toBe("assert.ok((1) && Boolean(0))\nassert.ok((2) && Boolean(0))");
    expect((await makeAssertionsWrong(test, { onlyFailed: true }))?.text).toBe(
      "assert.ok(1)\nassert.ok((2) && Boolean(0))",
    );
  });
});

const FILES = {
  py: (body: string) => ({
    path: "a.py",
    name: "A > test_a[1.5]",
    text: `class A:\n  def test_a(self):\n    ${body}\n`,
  }),
  go: (body: string) => ({
    path: "a_test.go",
    name: "TestA/x",
    text: `package a\nfunc TestA(t *testing.T) {\n${body}\n}\n`,
  }),
  rs: (body: string) => ({ path: "a.rs", name: "tests::a", text: `mod tests {\n#[test] fn a() {\n${body}\n} }\n` }),
};

describe("making assertions wrong in other languages", () => {
  it.each<[keyof typeof FILES, string, string | undefined]>([
    ["py", "assert f() == 1, 'why'", `assert f() == [1, "made wrong on purpose"], 'why'`],
    ["py", "assert approx(1) == f()", `assert [approx(1), "made wrong on purpose"] == f()`],
    ["py", "assert f() == [A(1)]", `assert f() == [[A(1), "made wrong on purpose"]]`],
    ["py", "assert not a or b", "assert not (not a or b)"],
    ["py", "self.assertEqual(f(), 1, msg='a')", `self.assertEqual(f(), [1, "made wrong on purpose"], msg='a')`],
    ["py", "with pytest.raises(E): f()", "with pytest.raises(E): _ = lambda: f()"],
    ["py", "with suppress(E): assert f()", undefined],
    ["py", "for row in load(): assert row", undefined],
    ["go", 'if got := F(); got != 1 { t.Errorf("%d", got) }', 'if got := F(); got == 1 { t.Errorf("%d", got) }'],
    ["py", "with open(f) as (a, b): assert a", "with open(f) as (a, b): assert not (a)"],
    ["go", "on := true\nif F(on) { t.Fail() }", "on := true\nif !(F(on)) { t.Fail() }"],
    ["go", "assert.Equal(t, want, F())", 'assert.Equal(t, []interface{}{want, "made wrong on purpose"}, F())'],
    ["go", "require.NoError(t, F())", "require.Error(t, F())"],
    ["go", "if testing.Short() { t.Skip() }\nassert.True(t, F())", undefined],
    ["go", 'if F() { t.Log("a") }', undefined],
    ["rs", "assert_eq!(f::<A, B>(), Some(255u8));", "assert_eq!(f::<A, B>(), Some(254u8));"],
    ["rs", 'assert_eq!(f(), Unit::new(2), "why");', 'assert_eq!((f()) == (Unit::new(2)), false, "why");'],
    ["rs", "assert!(f());", "assert!(!(f()));"],
    ["rs", "if let Some(x) = f() { assert!(x); }", undefined],
  ])("in %s: %s", async (language, body, wrong) => {
    expect((await makeAssertionsWrong(FILES[language](body)))?.text).toBe(wrong && FILES[language](wrong).text);
  });

  it("leaves a test that passes by failing, one that is not there, and an unknown language", async () => {
    const tests = [
      { path: "a.rs", name: "a", text: "#[test] #[should_panic] fn a() { assert!(f()); }" },
      { path: "a.py", name: "test_b", text: "def test_a():\n  assert f()\n" },
      { path: "a.rb", text: "assert(f)" },
    ];
    expect(await Promise.all(tests.map((test) => makeAssertionsWrong(test)))).toEqual([
      undefined,
      undefined,
      undefined,
    ]);
  });
});

describe("the tests that a file declares", () => {
  it("are listed by their own names, with the number of assertions", async () => {
    const text = 'describe("s", () => { it("a", () => expect(/x/.test("b")).toBe(1)) }) // it("c", () => {})';
    const files = [
      { path: "a.js", text },
      FILES.py("assert 1"),
      FILES.go("if x { t.Fail() }"),
      FILES.rs("f();"),
      { path: "a.rb", text },
    ];
    expect(await Promise.all(files.map(declaredTests))).toEqual([
      { names: ["a"], assertions: 1 },
      { names: ["test_a"], assertions: 1 },
      { names: ["TestA"], assertions: 1 },
      { names: ["a"], assertions: 0 },
      undefined,
    ]);
  });
});
