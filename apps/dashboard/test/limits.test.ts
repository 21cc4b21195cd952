import { expect, test } from "vitest";
import { isAtLimit, limitFields, readLimits } from "../src/page/model/limits.js";

const stopped = (more) => ({
  ...{ status: "budget-limited", calls: 4, tokens: 900, usage: { cost: 1.5 }, timeMs: 90_000, overview: {} },
  ...{ limits: { maxCalls: 4, maxCost: 1 }, hint: "dogged resume r --max-calls 8", ...more },
});
const suggestions = (view) =>
  limitFields(view).flatMap(({ name, suggested }) => (suggested ? [[name, suggested]] : []));

test("each limit that is reached has a higher one filled in, and a resume with those is taken", () => {
  const view = stopped();
  expect(Object.fromEntries(suggestions(view))).toEqual({ maxCalls: 8, maxCost: 3 });
  expect(readLimits(view, { maxCalls: " 8 ", maxCost: "1.75", maxTime: "2.5", maxTokens: "" })).toEqual({
    limits: { maxCalls: 8, maxCost: 1.75, maxTime: "150s" },
    problems: {},
  });
});

test.each([
  [{ maxCalls: "" }, /more than 4/],
  [{ maxCalls: "4" }, /more than 4/],
  [{ maxCalls: "4.5" }, /whole number/],
  [{ maxCost: "1.2" }, /more than \$1\.50/],
  [{ maxCost: "-3" }, /a number/],
  [{ maxTokens: "900" }, /more than 900/],
  [{ maxTime: "1" }, /more than 1\.5/],
])("%j is refused in plain words", (typed, problem) => {
  const { problems } = readLimits(stopped(), { maxCalls: "8", maxCost: "3", ...typed });
  expect(problems).toEqual({ [Object.keys(typed)[0]]: expect.stringMatching(problem) });
});

test("the turns of a goal inside a run must be raised, except in a list, whose other tasks can go on", () => {
  const view = stopped({ status: "blocked", limits: {}, hint: "dogged resume r --max-turns 6" });
  expect([isAtLimit(view), suggestions(view)]).toEqual([true, [["maxTurns", 6]]]);
  expect(Object.keys(readLimits(view, { maxTurns: "3" }).problems)).toEqual(["maxTurns"]);
  expect(readLimits({ ...view, overview: { parts: [] } }, {}).problems).toEqual({});
  expect(isAtLimit({ ...view, reason: "max-failures", hint: "dogged resume r" })).toBe(false);
});
