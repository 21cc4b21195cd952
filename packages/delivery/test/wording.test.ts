import { createRedactor, NO_USAGE } from "@dogged/core";
import { expect, test } from "vitest";
import { isOfRun, markOf, pullRequestText, replyText } from "../src/remote/wording.js";

const SECRET = "s3cret@value#1234";
const mask = createRedactor({ API_TOKEN: SECRET });
const evidence = { checks: ["npm test"], fixedTests: ["adds"], newTests: ["rounds"] };
const facts = {
  ...{
    run: "r",
    name: "fix",
    commit: "c0ffee",
    title: "Fix",
    reason: "Fix the sum.",
    summary: "It adds now.",
    evidence,
  },
  ...{ files: ["2\t1\tsum.js", "-\t-\tlogo.png"], concerns: [], usage: { ...NO_USAGE, cost: 1.5 } },
};

test("a pull request gives the concerns first, and then the change, the evidence and the cost", () => {
  const text = pullRequestText(
    { ...facts, concerns: [{ code: "special-case", message: "It knows the test." }], closes: [7] },
    mask,
  );
  const parts = [
    "Concerns",
    "It knows the test.",
    "It adds now.",
    "`sum.js` (+2 −1)",
    "`logo.png` (binary)",
    "Fix the sum.",
  ];
  const places = [...parts, "`npm test`", "red to green", "`adds`", "`rounds`", "$1.50", "Closes #7"].map((part) =>
    text.indexOf(part),
  );
  expect(places).not.toContain(-1);
  expect(places).toEqual(places.toSorted((one, other) => one - other));
  expect(pullRequestText(facts, mask)).not.toContain("Concerns");
});

test("no outside text shows a secret, mentions anyone, names an issue or passes for Dogged's mark", () => {
  const bad = `${SECRET} @ann closes #12 ${markOf("other", "round 1")}`;
  const outside = { summary: bad, concerns: [{ code: "x", message: bad }] };
  const named = `${SECRET} @ann closes #12`;
  const lists = { evidence: { checks: [named], fixedTests: [named], newTests: [named] } };
  const texts = [
    pullRequestText({ ...facts, ...outside, ...lists, reason: bad, files: [`1\t1\t${named}`] }, mask),
    replyText({ ...outside, ...lists, number: 1, answers: bad }, mask),
  ];
  for (const text of texts) {
    expect(text).not.toMatch(/s3cret|@ann|#12/);
    expect([text.includes("[redacted]"), isOfRun(text, "other")]).toEqual([true, false]);
  }
});

test("a test's or a file's name cannot pass for Dogged's mark either", () => {
  expect(
    isOfRun(pullRequestText({ ...facts, files: [`1\t1\t${markOf("other", "pull request")}`] }, mask), "other"),
  ).toBe(false);
});

test("the text of a very large change fits what a forge takes", () => {
  const many = Array.from({ length: 500 }, (_, n) => `${n}${"x".repeat(1000)}`);
  const large = {
    ...{ summary: many.join("\n"), reason: many.join("\n"), files: many.map((name) => `1\t1\t${name}`) },
    evidence: { checks: many, fixedTests: many, newTests: many },
    concerns: many.map((message) => ({ code: "x", message })),
  };
  const text = pullRequestText({ ...facts, ...large }, mask);
  expect(text).toContain("and 470 more");
  expect(text.length).toBeLessThan(65_000);
});

test("a reply claims no push and no check that there was not", () => {
  const none = { checks: [], fixedTests: [], newTests: [] };
  const text = replyText({ number: 2, answers: "1 comment", evidence: none, concerns: [] }, mask);
  expect(text).toMatch(/^Round 2, which changed no file, answers 1 comment\..*No check/s);
});
