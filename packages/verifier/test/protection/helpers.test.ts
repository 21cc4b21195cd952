import { describe, expect, it } from "vitest";
import { edited, review } from "./support.js";

const SAMPLES = {
  go: [
    "a_test.go",
    `package a
func TestShow(t *testing.T) {
  shows := func(n int, want string) { if Show(n) != want { t.Errorf("wrong") } }
  reset := func() { Reset() }
  shows(1, "one")
}
`,
  ],
  py: [
    "tests/test_a.py",
    `class TestShow(unittest.TestCase):
    def same(self, a, b):
        self.assertEqual(a, b)
    def shows(self, n, want):
        self.same(show(n), want)
    def test_show(self):
        self.shows(1, "one")
        reset()
`,
  ],
  js: [
    "test/a.test.js",
    `import { shows } from "./helpers.js"
it("shows", async () => {
  await shows(1, "one")
})
it("counts", () => {
  assert.equal(count(), 1)
  reset()
})
`,
  ],
  rs: [
    "src/lib.rs",
    `#[cfg(test)]
mod tests {
    macro_rules! shows {
        ($name:ident, $n:expr, $want:expr) => { #[test] fn $name() { assert_eq!(show($n), $want) } };
    }
    shows!(one, 1, "one");
    proptest! {
        #[test] fn is_short(n in 0..9) { prop_assert!(show(n).len() < 9); }
    }
}
`,
  ],
};
const reviewed = (sample: string, ...edit: string[]) => {
  const [path, before] = SAMPLES[sample];
  return review(path, before, edited(before, ...edit));
};

describe("tests that assert through helpers and macros", () => {
  it.for([
    ["go", '  shows(1, "one")', '  shows(2, "two")\n  shows(1, "one")'],
    ["py", "        reset()", '        self.shows(2, "two")\n        reset()'],
    ["js", '"one")', '"one")\n  await shows(2, "two")'],
    ["rs", '"one");', '"one");\n    shows!(two, 2, "two");'],
    ["rs", "$want) }", "$want); assert_eq!(name($n), $want); }"],
    ["rs", "< 9); }", "< 9); }\n #[test] fn is_long(n in 0..9) { prop_assert!(show(n).len() > 2); }"],
  ])("may gain another case: %s %j %j", async ([sample, ...edit]) => {
    expect(await reviewed(sample, ...edit)).toMatchObject({ breaches: [], addsTests: true, original: {} });
  });

  it.for([
    ["go", '  shows(1, "one")', '  reset()\n  shows(1, "one")'],
    ["py", "        self.shows(1", "        other.shows()\n        self.shows(1"],
    ["js", "  assert.equal(", "  reset()\n  assert.equal("],
    ["js", '"one")', '"two")'],
    ["rs", '"one");', '"two");'],
    ["rs", "{ assert_eq!", "{ assert!(true); return; assert_eq!"],
    ["rs", "{ assert_eq!", "{ if true { return } assert!(true); assert_eq!"],
    ["rs", "#[test] fn $name", "#[test] #[ignore] fn $name"],
    ["rs", "assert_eq!(show($n), $want)", "if false { assert_eq!(show($n), $want) }"],
  ])("gain nothing else: %s %j %j", async ([sample, ...edit]) => {
    expect((await reviewed(sample, ...edit)).breaches).toMatchObject([{ code: "test-changed" }]);
  });
});
