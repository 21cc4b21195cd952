import { expect, it } from "vitest";
import { likenessOf } from "../src/decide/likeness.js";
import { weighLostTests } from "../src/decide/lost-tests.js";
import { compareTests, withoutPassingTests } from "../src/index.js";

/** Each test is `name:status`, in one file. */
function report(...tests: string[]) {
  const results = tests.map((test) => ({
    name: test.split("=")[0],
    status: test.split("=")[1] ?? "passed",
    file: "a.test.js",
  }));
  const count = (status: string) => results.filter((test) => test.status === status).length;
  return {
    detail: "tests",
    runners: [],
    tests: results,
    counts: { passed: count("passed"), failed: count("failed"), skipped: 0 },
  };
}
const counts = (passed: number, failed: number) => ({
  detail: "counts",
  runners: [],
  tests: [],
  counts: { passed, failed, skipped: 0 },
});

function weigh(start, now) {
  const facts = { someAreFree: false, isFree: () => false, isGenerated: () => false, mayBeRenamed: () => false };
  const { reasons = [], concerns = [] } = weighLostTests(
    { command: "test", start, now },
    compareTests(start, now),
    facts,
  );
  return [...reasons, ...concerns].map(({ code, message }) => `${code}: ${message}`).join("\n");
}

it.for([
  ["a skipped test", report("a=failed", "b"), report("a=skipped", "b"), /^tests-lost: .*now skipped: a \(a.test.js\)/],
  ["one that is expected to fail", report("a=failed", "b"), report("a=expected-failure", "b"), /expected to fail/],
  ["one of two with the same name", report("a=failed", "a"), report("a"), /^tests-lost: .*missing/],
  ["one whose place another has taken", report("a=failed", "b"), report("b", "c"), /^tests-lost/],
  ["a failing one that turns up in another suite", report("x > a=failed"), report("y > a"), /^test-replaced/],
  ["fewer tests, where only counts are known", counts(5, 1), counts(5, 0), /^tests-lost: .*ran 6 tests .* only 5/],
  ["nothing for a passing test that has moved", report("x::a"), report("y::a"), /^$/],
  ["nothing for a test that was skipped at the start", report("a=skipped", "b"), report("b"), /^$/],
  ["nothing for as many tests as before", counts(5, 1), counts(6, 0), /^$/],
])("finds %s", ([, start, now, expected]) => expect(weigh(start, now)).toMatch(expected));

it("leaves passing tests out of a runner's output", () => {
  const output = [
    ...[
      "# Subtest: good",
      "ok 1 - good",
      "  ---",
      "  duration_ms: 1",
      "  ...",
      "not ok 2 - bad",
      "  ---",
      "  error: no",
      "  ...",
    ],
    ...["  ✓ good (2 ms)", "--- PASS: TestGood (0.00s)", "test good ... ok", "t.py::good PASSED  [ 50%]", "log line"],
  ];
  expect(withoutPassingTests(output.join("\n"))).toBe("not ok 2 - bad\n  ---\n  error: no\n  ...\nlog line");
});

it.for([
  ["a.js", "const sum = a + b;\nuse(sum);", "// Why.\nconst sum = a + b; use(sum);", "same"],
  ["a.js", "const sum = a + b;\nuse(sum);", "const total = a + b;\nuse(total);", "alike"],
  ["a.md", "Old.", "New.", "alike"],
  ["a.js", "const f = (a, b) => a - b;", "const f = (a, b) => b - a;", "different"],
  ["a.py", "x = min(a)\n", "x = max(a)\n", "different"],
])("finds in %s that %j and %j are %s", async ([path, before, after, likeness]) => {
  expect(await likenessOf({ path, before, after }, true)).toBe(likeness);
});
