import fc from "fast-check";
import { expect, test } from "vitest";
import { evaluate, valueAt } from "../src/expression/evaluate.js";
import { parseBare, render } from "../src/expression/template.js";

const values = {
  args: { n: "3", off: "false", name: "it's" },
  nodes: { "design-review": { output: { findings: [{ file: "a.ts" }] } }, skipped: { output: null } },
};
const lookup = (path) => valueAt(values, path);

test.each([
  ["args.n == 3", true],
  ["args.n != '3'", false],
  ["'1.50' == 1.5 && '007' == 7 && '1.50' != '1.5' && '' != 0 && true != 1", true],
  ["args.n < 10 && args.n >= 3", true],
  ["args.name > 1 || args.name <= 1", false],
  ["not args.off and true", true],
  ["true || false && false", true],
  ["!(true || false)", false],
  ["args.missing || 'fallback'", "fallback"],
  ["args.missing == null", true],
  ["{{ nodes.design-review.output.findings[0].file }}", "a.ts"],
  ["nodes['design-review'].output.findings.0.file", "a.ts"],
  ["nodes.skipped.output.anything", null],
  ["length(nodes.design-review.output.findings)", 1],
  ["contains(lines('a\\nb'), 'b') && startsWith('ab', 'a') && endsWith('ab', 'b')", true],
  ["join(fromJson('[1, 2]'), '-')", "1-2"],
  ["json(trim(' a '))", '"a"'],
  ["args.constructor", undefined],
  ["args.__proto__", undefined],
])("%s gives %s", (source, expected) => {
  expect(evaluate(parseBare(source), lookup)).toBe(expected);
});

test("a template keeps braces that it is told to, and names a value that is missing", () => {
  expect(render('{{ "{{" }} {{args.name}} {{ "}}" }}{{ nodes.skipped.output }}', lookup)).toBe("{{ it's }}");
  expect(() => render("{{ args.nope }}", lookup)).toThrow("{{ args.nope }} has no value");
});

test("any value is put in as it is", () => {
  const value = fc.string({ unit: fc.constantFrom("{{", "}}", "$&", "x", "\\", "'", "\n") });
  fc.assert(
    fc.property(value, (x) => render("<{{ x }}>", () => x) === `<${x}>`),
    { seed: 1 },
  );
});

test("any text either evaluates or is refused as an invalid expression", () => {
  const unit = fc.constantFrom(..."()[].,!'\" ", "a", "1", "==", "&&", "{{", "}}", "length", "fromJson(");
  const outcome = (text) => {
    try {
      evaluate(parseBare(text), lookup);
      return "invalid-expression";
    } catch (error) {
      return error.code;
    }
  };
  fc.assert(
    fc.property(fc.string({ unit }), (text) => outcome(text) === "invalid-expression"),
    { seed: 1, numRuns: 2000 },
  );
  expect(outcome("(".repeat(1999))).toBe("invalid-expression");
});
