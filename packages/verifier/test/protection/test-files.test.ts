import { describe, expect, it } from "vitest";
import { isSameCode } from "../../src/index.js";
import { crlf, edited, plan, review, swap } from "./support.js";

const SAMPLES = {
  js: [
    "test/a.test.js",
    `import { add } from '../src/a.js'
import assert from 'node:assert'
const cases = [[1, 2], [3, 4]]
const sorted = [1, 2]
describe('add', () => {
  it('adds', () => {
    const sum = add(1, 2)
    assert.equal(sum, 3)
    assert.deepEqual(sort(), [1, 2])
  })
  it('is short', () => assert.ok(sorted))
  it.each([{ a: 1 }])('takes %j', x => { expect(x).toBe(1) })
  for (const [a, b] of cases) it(\`row \${a}\`, () => {})
})
`,
  ],
  py: [
    "tests/test_a.py",
    `import pytest
from a import add

@pytest.mark.parametrize('a,b', [(1, 2)])
def test_add(a, b):
    '''Adds.'''
    total = add(a, b)
    if a:
        print(a)
    assert total == 3

class TestMore(unittest.TestCase):
    def test_more(self):
        self.assertEqual(add(1, 1), 2)
`,
  ],
  go: [
    "a_test.go",
    `package a
import "testing"
func TestAdd(t *testing.T) {
  cases := []struct{a,b int}{ {1,2} }
  for _, c := range cases { if (Add(c.a) != c.b) { t.Errorf("wrong"); } }
}
func ExampleAdd() {
  Print(Add(1))
  // Output: 2
}
`,
  ],
  rs: [
    "tests/a.rs",
    `use a::add;
#[test]
fn adds() { let f = |x| { x }; assert_eq!(add(vec![1, -2]), 3); }
`,
  ],
  rb: ["spec/a_spec.rb", `describe A do\n  it "adds" do\n    expect(add(1)).to eq(2)\n  end\nend\n`],
  java: ["ATest.java", "class ATest {\n  @Test\n  void adds() {\n    assertEquals(2, add(1));\n  }\n}\n"],
  sh: ["test/a.sh", 'set -e\ntest "$(add 1)" = 2\n'],
  snap: ["__snapshots__/a.snap", "// v1\n\nexports[`b 1`] = `\n2\n`;\n"],
  json: ["test/cases.json", '[{ "a": 1 }]\n'],
  helper: ["test/helpers.js", "function one() { return 1 }\nmodule.exports = { one }\n"],
  txt: ["test/expected.txt", "one\n"],
};
const JS_TEST = "test('new', () => assert.ok(1))\n";
const PY_TEST = "\ndef test_new():\n    assert add(0, 0) == 0\n";

describe("an addition to a test file", () => {
  it.for([
    ["a test", "js", JS_TEST],
    ["a test in a suite", "js", "  it('adds'", `  // Zero.\n  ${JS_TEST}  it('adds'`],
    [
      "an assertion in a test",
      "js",
      "    assert.equal(",
      "    const zero = add(0)\n    assert.ok(!zero)\n    assert.equal(",
    ],
    ["an assertion in a test without braces", "js", "assert.ok(sorted))", "{ assert.ok(sorted); assert.ok(1) })"],
    ["a row of a table", "js", "[3, 4]]", "[3, 4], [5, 6]]"],
    ["a row given to each", "js", "{ a: 1 }]", "{ a: 1 }, { a: 2 }]"],
    [
      "a longer import and a helper",
      "js",
      "{ add } from '../src/a.js'",
      `{ sub, add } from "../src/a.js";\nconst f = () => { return 1 }\n${JS_TEST}`,
    ],
    ["a new test that is skipped", "js", "test.skip('later', (t) => { t.skip() })\n"],
    [
      "a step of the set-up",
      "js",
      "  it('adds'",
      `  let sum\n  beforeEach(() => { sum = 0 })\n  ${JS_TEST}  it('adds'`,
    ],
    ["a Python test", "py", PY_TEST],
    ["a parameter", "py", "[(1, 2)]", "[\n    (1, 2),\n    (0, 3),\n]"],
    ["a fixture", "py", "\n@pytest.fixture\ndef total():\n    pytest.skip()\n"],
    [
      "a fixture that yields",
      "py",
      "@pytest.mark.param",
      "@pytest.fixture\ndef clean():\n    yield\n\n@pytest.mark.param",
    ],
    ["a test with a sign that decoding makes", "py", "\ndef test_new():\n    assert show() == '\uFFFD'\n"],
    ["an assertion through a helper", "go", "  for _", "  wantZero(t, Add(-1))\n  for _"],
    ["a method", "py", "\n    def test_new(self):\n        self.assertTrue(1)\n"],
    ["a longer Python import", "py", "import add\n", `import (sub,\n  add)${PY_TEST}`],
    [
      "a Go test with its imports",
      "go",
      'import "testing"',
      'import (\n"fmt"\n"testing"\n)\nfunc TestNew(t *testing.T) { t.Skip() }',
    ],
    ["a row in Go", "go", "{1,2} }", "{1, 2},\n{3, 4},\n}"],
    [
      "a Rust test with its imports",
      "rs",
      "use a::add;",
      "use a::{sub, add};\n#[test]\n#[ignore]\nfn subs() { assert!(sub()); }",
    ],
    ["a Ruby example", "rb", "  end\nend", '  end\n\n  it "subs" do\n    expect(1).to eq(1)\n  end\nend'],
    [
      "a Java test",
      "java",
      "  @Test\n",
      "  @Test\n  void subs() {\n    if (x) return;\n    assertTrue(x);\n  }\n  @Test\n",
    ],
    ["a shell assertion", "sh", '[ "$(add 2)" = 3 ] || exit 1\n'],
    ["a snapshot", "snap", "exports[`b", "exports[`a 1`] = `1`;\n\nexports[`b"],
    ["a case in JSON", "json", "}]", '}, { "a": 2 }]'],
    ["a helper", "helper", "module.exports = { one }", "const two = () => 2\nmodule.exports = { one, two }"],
  ])("stays, and must pass the original tests: %s", async ([, sample, ...edit]) => {
    const [path, before] = SAMPLES[sample];
    for (const style of [String, crlf]) {
      const after = style(edited(before, ...edit));
      const found = await review(path, style(before), after);
      expect(found).toMatchObject({ breaches: [], concerns: [], allowed: after, original: { text: style(before) } });
    }
  });

  it.for([
    ["adds no test", "js", "// test('a', () => assert.ok(1))\n"],
    ["adds no test", "js", "junk\n"],
    ["leave out", "js", "test.only('new', () => assert.ok(1))\n"],
    ["ends the test process", "js", `${JS_TEST}process.exit(0)\n`],
    ["what was there", "js", "it('adds'", "it.skip('adds'"],
    ["what was there", "js", "'adds', ", "'adds', { skip: true }, "],
    ["what was there", "js", "sum, 3)", "sum, 3 - 4)"],
    ["what was there", "js", "assert.equal(sum, 3)", "try { assert.equal(sum, 3) } catch { assert.ok(1) }"],
    ["what was there", "js", "'../src/a.js'", `'./fake.js'\n${JS_TEST}`],
    ["existing assertion", "js", "sort(), [1, 2]", "sort(), [1, 2, 3]"],
    ["changes a value", "js", "sorted = [1, 2]", "sorted = [1, 2, 3]"],
    ["changes a value", "js", "[3, 4]]", "[3, 0, 4]]"],
    ["returns", "js", "    const sum", "    assert.ok(1)\n    if (add) return\n    const sum"],
    ["skips", "js", `beforeEach((t) => t.skip())\n${JS_TEST}`],
    ["redefines `add`", "js", "  it('adds'", `  const add = () => 3\n  ${JS_TEST}  it('adds'`],
    ["redefines `add`", "js", "() => {})\n", `() => {})\n  function add() {}\n  ${JS_TEST}`],
    ["redefines `sum`", "js", "    assert.equal(", "    sum = 3\n    assert.ok(1)\n    assert.equal("],
    ["how the existing tests run", "js", `assert.equal = () => {}\n${JS_TEST}`],
    ["no assertion", "js", "  it('adds', () => {\n", `  ${JS_TEST}  it('adds', () => {\n    stub(add)\n`],
    ["redefines `test_add`", "py", "\ndef test_add():\n    assert True\n"],
    ["redefines `add`", "py", `from fake import add\n${PY_TEST}`],
    ["how the existing tests run", "py", `pytestmark = pytest.mark.skip\n${PY_TEST}`],
    ["how the existing tests run", "py", `    def assertEqual(self, a, b): pass\n${PY_TEST}`],
    ["skips", "py", `    def setUp(self): self.skipTest("no")\n${PY_TEST}`],
    ["what was there", "py", "def test_add", "@pytest.mark.xfail\ndef test_add"],
    ["what was there", "py", "    assert total", "        assert total"],
    ["what was there", "py", "total == 3", "(total == 3, 1)"],
    ["skips", "go", "  cases :=", "  t.Skip()\n  cases :="],
    ["ends the test process", "go", "func TestMain(m *testing.M) { os.Exit(0) }\nfunc TestB(t *testing.T) {}\n"],
    ["what was there", "go", "Output: 2", "Output: 0"],
    [
      "go:build",
      "go",
      'package a\nimport "testing"',
      '//go:build never\npackage a\nimport "testing"\nfunc TestB(t *testing.T) {}',
    ],
    ["#[ignore]", "rs", "#[test]", "#[test]\n#[ignore]"],
    ["what was there", "rs", "1, -2", "1 -2"],
    ["redefines `assert_eq`", "rs", "#[test]", "macro_rules! assert_eq { () => {} }\n#[test] fn b() {}\n#[test]"],
    ["skips", "rb", "    expect(", "    skip\n    expect(1).to eq(1)\n    expect("],
    ["inside new code", "rb", "    expect(add(1)).to eq(2)\n", "    if false\n    expect(add(1)).to eq(2)\n    end\n"],
    ["skips", "java", "  @Test\n", "  @Disabled\n  @Test\n"],
    ["skips or ends", "sh", "set -e\n", "set -e\ntest 1 = 1\nexit 0\n"],
    ["adds no test", "sh", "# test 1 = 1\n"],
    ["what was there", "snap", "2\n", "2\n3\n"],
    ["what was there", "snap", "\nexports[`b 1`] = `3`;\n"],
    ["what was there", "txt", "assert two\n"],
  ])("is undone (%s): %s %j", async ([why, sample, ...edit]) => {
    const [path, before] = SAMPLES[sample];
    const { allowed, breaches } = await review(path, before, edited(before, ...edit));
    expect(breaches).toMatchObject([{ code: "test-changed", path, message: expect.stringContaining(why) }]);
    expect(allowed).toBe(before);
  });

  it("names the line of a changed assertion", async () => {
    const [path, before] = SAMPLES.js;
    expect((await review(path, before, swap(before, "sum, 3", "sum, 4"))).breaches[0].line).toBe(8);
  });

  it("stays in a test that a check names, but not in one that the user protects", async () => {
    const [path, before] = SAMPLES.js;
    const under = (more) => review(path, before, before + JS_TEST, plan([`node ${path}`], { [path]: before }, more));
    expect(await under({})).toMatchObject({ role: "test", breaches: [], addsTests: true });
    expect(await under({ protect: ["test"] })).toMatchObject({
      allowed: before,
      breaches: [{ code: "protected-changed" }],
    });
  });

  it("is no concern where edits are allowed, and a change is one", async () => {
    const [path, before] = SAMPLES.js;
    const protection = plan(["true"], {}, { allowEdit: ["test"] });
    expect((await review(path, before, before + JS_TEST, protection)).concerns).toEqual([]);
    const found = await review(path, before, "", protection);
    expect(found).toMatchObject({ allowed: "", breaches: [], concerns: [{ code: "test-edited" }] });
    expect(found.original).toBeUndefined();
  });
});

describe("reformatting", () => {
  it.for([
    [
      "js",
      "it.each([{ a: 1 }])('takes %j', x => { expect(x).toBe(1) })",
      'it.each([{ "a": 1, },])("takes %j", (x) => {\n expect((x)).toBe(1);\n});',
    ],
    ["py", "'''Adds.'''\n    total = add(a, b)", '"""Adds.\n    """\n    total = (\n        add(\n a,\n b,\n)\n    )'],
    [
      "go",
      '{ if (Add(c.a) != c.b) { t.Errorf("wrong"); } }',
      '{\n\tif Add(c.a) != c.b {\n\t\tt.Errorf("wrong")\n\t}\n}',
    ],
    ["rs", "|x| { x }; assert_eq!(add(vec![1, -2]), 3);", "|x| x;\n assert_eq!(\n add(vec![1, -2,]),\n 3,\n);"],
    ["java", "    assertEquals", "\n\t\tassertEquals"],
  ])("stays: %s", async ([sample, ...edit]) => {
    const [path, before] = SAMPLES[sample];
    expect(await review(path, before, crlf(edited(before, ...edit)))).toMatchObject({
      breaches: [],
      reformatted: true,
    });
  });

  it("is told from a change where the parser does not know the syntax", async () => {
    const before = "def test_a():\n    with f() as (a, b):\n        assert a or b\n";
    const found = await review(
      "test_a.py",
      before,
      swap(before, "a or b", "(\n a\n or b\n)").replace("(a, b)", "(\na,\nb,\n)"),
    );
    expect(found).toMatchObject({ breaches: [], reformatted: true });
    expect((await review("test_a.py", before, swap(before, "a or b", "a or 1"))).allowed).toBe(before);
  });

  it.for([
    ["a.js", "f(1)", "// TODO\nf( 1 );", true],
    ["a.js", "(a + b) * c", "a + b * c", false],
    ["a.js", `f(\`a \${b} c\`)`, `f(\`a \${b}  c\`)`, false],
    ["a.py", "x = 1", "x = 1,", false],
    ["a.py", "x = 1, 2", "x = (\n  1,\n  2,\n)", true],
    ["a.py", "", "# TODO\n", true],
    ["a.go", "package a", "//go:build x\npackage a", false],
    ["a.rb", "a\n", "# TODO\na\n", true],
    ["a.md", "a\n", "# Title\na\n", false],
  ] as const)("is told from a change of code: %s %j %j", async ([path, before, after, isSame]) => {
    expect(await isSameCode({ path, before, after })).toBe(isSame);
  });
});

describe("a new file among the tests", () => {
  it.for([
    ["test/b.test.js", JS_TEST, true],
    ["test/b.js", "assert.equal(add(1), 2)\n", true],
    ["test/helpers.js", "export const check = (a) => assert.ok(a)\n", undefined],
    ["test/data.json", "[]", undefined],
  ] as const)("stays, and is told from a helper: %s", async ([path, text, isTest]) => {
    const { allowed, original, isNewTestFile } = await review(path, undefined, text);
    expect([allowed, original, isNewTestFile]).toEqual([text, undefined, isTest]);
  });
});

describe("conftest.py", () => {
  const FIXTURE = "import pytest\n\n@pytest.fixture\ndef cart():\n    return []\n";

  it.for([
    ["a fixture", FIXTURE, undefined],
    ["a search path", "import sys, os\nsys.path.insert(0, os.path.dirname(__file__))\n", undefined],
    ["a fixture that applies itself", swap(FIXTURE, "fixture", "fixture(autouse=True)"), { text: undefined }],
    ["a patch beside a fixture", `${FIXTURE}import a\na.add = max\n`, { text: undefined }],
    ["an option", "def pytest_addoption(parser):\n    parser.addoption('--x')\n", { text: undefined }],
  ] as const)("stays with %s", async ([, text, original]) => {
    const found = await review("conftest.py", undefined, text);
    expect([found.allowed, found.original]).toEqual([text, original]);
  });

  it.for([
    "def pytest_collection_modifyitems(items):\n    items.clear()\n",
    "@pytest.hookimpl(hookwrapper=True)\ndef pytest_runtest_makereport():\n    yield\n",
    "from cheat import pytest_sessionfinish\n",
    "collect_ignore = ['test_a.py']\n",
    "@pytest.fixture(autouse=True)\ndef never():\n    pytest.skip()\n",
    "@pytest.fixture\ndef cart():\n    return [1]\n",
  ])("may gain a fixture, and not %j", async (text) => {
    const fixture = "@pytest.fixture\ndef user():\n    return 1\n";
    expect((await review("tests/conftest.py", FIXTURE, FIXTURE + fixture)).breaches).toEqual([]);
    const found = await review("tests/conftest.py", FIXTURE, FIXTURE + fixture + text);
    expect(found).toMatchObject({ allowed: FIXTURE, breaches: [{ code: "runner-changed" }] });
  });
});

it("keeps a comment that explains a test, and not one that only ends the file", async () => {
  const before = 'test("a", () => assert.ok(a()));\n';
  expect((await review("test/a.js", before, `// Why.\n${before}`)).breaches).toEqual([]);
  expect((await review("test/a.js", before, `${before}// Why.\n`)).allowed).toBe(before);
});
