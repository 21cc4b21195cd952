import { scratchDirectory } from "@dogged/testkit";
import { expect, onTestFinished, test } from "vitest";
// The built file, because it starts copies of itself.
import { runLogTrials, tallyLog } from "../dist/event-log.chaos.js";

test("a short run of kills and suspensions loses no event, and the follower agrees with the log", async () => {
  const tallies = await runLogTrials(scratchDirectory(onTestFinished), 8);
  expect(tallies.map(({ trials, violations }) => [trials > 0, violations])).toEqual([
    [true, 0],
    [true, 0],
  ]);
});

test("a lost append and a follower's extra event are violations", () => {
  const tallies = tallyLog(1, ["1 a", "2 b"], ["1 a", "2 x"], ["1 a", "2 b", "3 y"]);
  expect(tallies.map(({ violations }) => violations)).toEqual([1, 1]);
});
