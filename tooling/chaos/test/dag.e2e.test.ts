import { scratchDirectory } from "@dogged/testkit";
import { expect, onTestFinished, test } from "vitest";
import { runDagTrials } from "../src/dag-trials.js";

/** Steps of the golden ratio from a seed, so that a few events are spread over the whole run. */
const sample = (seed: number, size: number) => (events: number) =>
  Array.from({ length: size }, (_, index) => 1 + Math.floor((((seed + index) * 0.618034) % 1) * events));

test.each([
  ["feature", 2],
  ["every-kind", 1],
] as const)("the DAG %s gives the same result after its runner is killed", async (subject, size) => {
  const tallies = await runDagTrials(scratchDirectory(onTestFinished), subject, sample(2, size));
  expect(tallies).toMatchObject([
    { trials: size, violations: 0 },
    { trials: size, violations: 0 },
  ]);
});
