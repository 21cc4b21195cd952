import { describe, expect, it } from "vitest";
import type { FailingTest, FileChange } from "../src/index.js";
import { codesOf, created, LANGUAGES, type Steering, scan, steered } from "./support/concerns.js";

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
