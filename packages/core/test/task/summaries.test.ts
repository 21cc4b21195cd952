import { expect, test } from "vitest";
import { budgetOutcome, childStep, NO_USAGE, worktreeMergeStep, worktreeOpenStep } from "../../src/index.js";

const input = { kind: "goal", name: "g", request: {} };

test.each([
  ["succeeded", {}, "succeeded"],
  ["failed", {}, "failed"],
  ["paused", {}, "cancelled"],
  ["blocked", {}, "blocked"],
  ["awaiting-approval", {}, "blocked"],
  ["blocked", { unattended: true }, "failed"],
  ["budget-limited", { unattended: true }, "blocked"],
  ["budget-limited", { limits: { maxCalls: 2 } }, "failed"],
] as const)("a child that is %s, given %j, is summed up as %s", (status, more, expected) => {
  const child = { status, reason: "why", usage: NO_USAGE, view: { calls: 2, timeMs: 5 }, changed: ["a"] };
  const category = expected === "succeeded" ? undefined : "why";
  expect(childStep.summarize?.(child, { ...input, ...more })).toEqual({ status: expected, category, changed: ["a"] });
});

test("a merge with conflicts needs a person, and a failed set-up is a failure", () => {
  const merge = { before: "1", after: "2", applied: [], conflicts: [{ path: "a", reason: "both changed" }] };
  expect(worktreeMergeStep.summarize?.(merge, { worktree: { directory: "w", base: "1" } })).toMatchObject({
    status: "blocked",
    message: "Could not merge a.\na (both changed)",
  });
  expect(worktreeOpenStep.summarize?.({ status: "failed" }, { name: "w" })).toMatchObject({ category: "setup-failed" });
});

test("a budget's hint names the outermost run, and leaves room for a call that did not fit", () => {
  const run = { id: "r+g", limits: { maxTokens: 100 }, usage: { ...NO_USAGE, input: 40 }, calls: 1, timeMs: 0 };
  expect(budgetOutcome("tokens", run, 500)).toMatchObject({
    message: "The tokens budget is used up, at 40 tokens. The next call needs about 500 more.",
    hint: "dogged resume r --max-tokens 1080",
  });
});
