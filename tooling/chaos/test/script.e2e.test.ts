import { scratchDirectory } from "@dogged/testkit";
import { expect, onTestFinished, test } from "vitest";
import { runScriptTrials } from "../src/script-trials.js";

const SEED = 7;

/** The golden ratio spreads any number of points evenly over the journal. */
const sample = (events: number) => [0, 1, 2].map((n) => 1 + Math.floor((((SEED + n) * 0.618034) % 1) * events));

test("a script whose runner is killed at a sample of its events gives the same result and repeats no call", async () => {
  expect(await runScriptTrials(scratchDirectory(onTestFinished), sample)).toMatchObject([
    { fault: "different results", trials: 3, violations: 0 },
    { fault: "calls repeated or lost", trials: 3, violations: 0 },
  ]);
});
