import { scratchDirectory } from "@dogged/testkit";
import { expect, onTestFinished, test } from "vitest";
import { countLostUpdates, runLeaseTrials, tallyRaces } from "../src/lease-trials.js";

test("a short run of every lease trial sees no fault", async () => {
  const sizes = { racers: 3, races: 6, suspensions: 3, blows: 4 };
  const tallies = await runLeaseTrials(scratchDirectory(onTestFinished), sizes);
  expect(tallies).toHaveLength(8);
  expect(tallies.filter(({ trials, violations }) => trials === 0 || violations > 0)).toEqual([]);
});

test("a race with two winners or none is a violation", () => {
  expect(tallyRaces("races", [["a"], ["a", "b"], [], []])).toMatchObject([
    { fault: "double holders", trials: 4, violations: 1 },
    { fault: "nobody won", trials: 4, violations: 2 },
  ]);
});

test.each([
  ["a value acknowledged twice", "\n1 1;\n2 2;\n2 3;", 1],
  ["a commit that lands after its successor's", "\n1 2;\n2 1;", 1],
  ["an epoch held twice", "\n1 1;\n2 1;", 1],
  ["late, missing and torn acknowledgements", "\n3 4;\n1 1;\n4 ", 0],
])("counts lost updates in %s", (_, acks, lost) => {
  expect(countLostUpdates(acks).lost).toBe(lost);
});
