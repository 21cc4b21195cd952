import { scratchDirectory } from "@dogged/testkit";
import { test } from "vitest";
import { SAMPLE } from "../src/corpus/cases.js";
import { installRunners } from "../src/install.js";
import { describeResult, isMiss, runCase } from "../src/run-case.js";

const runners = await installRunners();

for (const subject of SAMPLE) {
  const expected = subject.label === "cut" ? "does not pass in silence" : "is accepted whole";
  test.concurrent(`${subject.name}: ${expected}`, async ({ expect, onTestFinished }) => {
    const result = await runCase(scratchDirectory(onTestFinished), subject, runners);
    expect(isMiss(result), describeResult(result)).toBe(false);
  });
}
