import { scratchDirectory } from "@dogged/testkit";
import { expect, onTestFinished, test } from "vitest";
import { killReruns, raceReruns } from "../src/rerun-trials.js";

test("16 simultaneous reruns start one child, and the other 15 are told of it", async () => {
  const held = { trials: 1, violations: 0 };
  expect(await raceReruns(scratchDirectory(onTestFinished), [false])).toMatchObject([held, held]);
});

test("a rerun that is killed at a sample of the points of its staging recovers", async () => {
  expect(await killReruns(scratchDirectory(onTestFinished), [41, 90])).toMatchObject([{ trials: 2, violations: 0 }]);
});
