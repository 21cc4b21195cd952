import { expect, test } from "vitest";
import { overviewOf } from "../../src/run/overview.js";

test.each(["running", "interrupted"])("a part that was at work in a run that is %s is so too", (status) => {
  const own = { counts: { done: 1, running: 1 }, parts: [{ status: "done" }, { status: "running" }] };
  const { counts, parts } = overviewOf({ status }, own, {}, [], 0);
  expect({ counts, parts }).toEqual({ counts: { done: 1, [status]: 1 }, parts: [{ status: "done" }, { status }] });
});
