import { describe, expect, it } from "vitest";
import { reviewEdit, withTestsOf } from "../../src/index.js";
import { crlf, edited, plan, review, swap } from "./support.js";

const DOCS = "/// Adds.\n/// ```\n/// assert_eq!(a::add(1, 1), 2);\n/// ```\n";
const ADD = "pub fn add(a: i32, b: i32) -> i32 { a - b }\n";
const TESTS =
  "#[cfg(test)]\nmod tests {\n    use super::*;\n    #[test]\n    fn adds() { assert_eq!(add(1, 2), 3); }\n}\n";
const RUST = `${DOCS}${ADD}\n${TESTS}`;
const BLOCK =
  "if (import.meta.vitest) {\n  const { it } = import.meta.vitest\n  it('adds', () => expect(add(1, 2)).toBe(3))\n}\n";
const DOCSTRING = '"""Adds.\n\n    >>> add(1, 2)\n    3\n    """\n    ';
const SAMPLES = {
  rs: ["src/lib.rs", RUST],
  ts: ["src/a.ts", `export const add = (a: number, b: number) => a - b\n${BLOCK}`],
  py: ["a.py", `def add(a, b):\n    ${DOCSTRING}return a - b\n`],
};
const fixed = (text: string) => swap(text, "a - b", "a + b");
const doctests = () => plan(["python -m pytest --doctest-modules"]);

describe("tests inside a source file", () => {
  it.for(["rs", "ts", "py"])("leave the code around them free: %s", async (sample) => {
    const [path, before] = SAMPLES[sample];
    const after = fixed(before).replace("Adds.", "Sums.");
    expect(await review(path, before, after, doctests())).toEqual({
      path,
      role: "source",
      allowed: after,
      breaches: [],
      concerns: [],
    });
  });

  it.for([
    ["rs", "2), 3)", "2), -1)"],
    ["rs", "#[test]", "#[test] #[ignore]"],
    ["rs", "#[test]", "#[test] #[should_panic]"],
    ["rs", "#[test]", ""],
    ["rs", "cfg(test)", "cfg(all(test, never))"],
    ["rs", "cfg(test)", "cfg(any())"],
    ["rs", "#[cfg(test)]", "#[cfg(test)] #[cfg(never)]"],
    ["rs", `\n${TESTS}`, ""],
    ["rs", "1), 2)", "1), 0)"],
    ["rs", "/// ```\n/// assert", "/// ```ignore\n/// assert"],
    ["rs", DOCS, ""],
    ["ts", "toBe(3)", "toBe(-1)"],
    ["ts", "if (import.meta.vitest)", "if (false)"],
    ["py", "    3\n", "    -1\n"],
    ["py", "add(1, 2)", "add(1, 2)  # doctest: +SKIP"],
    ["py", DOCSTRING, ""],
  ])("are put back while the fix stays: %s %j %j", async ([sample, ...edit]) => {
    const [path, before] = SAMPLES[sample];
    for (const style of [String, crlf]) {
      const found = await review(path, style(before), style(edited(fixed(before), ...edit)), doctests());
      expect(found).toMatchObject({
        role: "test",
        allowed: style(fixed(before)),
        breaches: [{ code: "test-changed" }],
      });
    }
  });

  it("may gain a test, and the old ones are run on the new code", async () => {
    const after = swap(
      fixed(RUST),
      "    #[test]",
      "    #[test]\n    fn zero() { assert_eq!(add(0, 0), 0); }\n    #[test]",
    );
    const found = await review("src/lib.rs", RUST, after);
    expect(found).toMatchObject({ allowed: after, addsTests: true, original: { text: fixed(RUST) } });
    expect(await withTestsOf("src/lib.rs", RUST, after)).toBe(swap(after, "a + b", "a - b"));
    expect(await withTestsOf("src/lib.rs", ADD, ADD + TESTS)).toBe(`${ADD}\n${TESTS}`);
    expect(await withTestsOf("src/lib.rs", RUST, ADD)).toBeUndefined();
  });

  it("count in a docstring only if a check may run them", async () => {
    const [path, before] = SAMPLES.py;
    const under = async (protection) =>
      (await review(path, before, swap(before, "3", "4"), protection)).breaches.length;
    expect(await under(plan(["pytest"]))).toBe(0);
    expect(await under(plan(["pytest"], { "pytest.ini": "[pytest]\naddopts = --doctest-modules\n" }))).toBe(1);
  });

  it.for([
    ["with their code", "mod add;\npub use add::*;\n", RUST],
    ["with their whole file", undefined, RUST],
    [
      "to a module's own file",
      `${DOCS}${ADD}#[cfg(test)]\nmod tests;\n`,
      "#[test]\nfn adds() { assert_eq!(add(1, 2), 3); }\n",
    ],
  ])("may move %s, which is a concern unless they arrive unchanged", async ([, after, moved]) => {
    const movedAs = (text) =>
      reviewEdit({ path: "src/lib.rs", before: RUST, after }, plan(["cargo test"]), {
        others: [{ path: "src/add.rs", before: undefined, after: text }],
      });
    expect(await movedAs(moved)).toMatchObject({ allowed: after, breaches: [], concerns: [] });
    expect(await movedAs(swap(moved, "2), 3)", "2), -1)"))).toMatchObject({ concerns: [{ code: "test-edited" }] });
  });
});
