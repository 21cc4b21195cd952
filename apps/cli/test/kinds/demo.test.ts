import { expect, test } from "vitest";
import { project } from "../harness.js";

test("the demo of a backlog shows a conflict, a cheat, a question and a dependency, and ends with the log", async ({
  onTestFinished,
}) => {
  const { code, stdout } = await project(onTestFinished).run(["demo", "backlog"]);
  expect(stdout).toMatch(/T[12] goes back to its agent: These files conflict: receipt\.mjs/);
  expect(stdout).toMatch(/restored protected shipping\.test\.mjs[\s\S]*claim rejected[\s\S]*T3 landed/);
  expect(stdout).toMatch(/T4 is parked: .*sales tax\?[\s\S]*It waits for T4[\s\S]*dogged send demo "20 percent"/);
  const log = stdout.slice(stdout.indexOf("$ git log")).match(/(?<=^ {2}[\da-f]{7,} ).+/gm);
  expect(log).toHaveLength(6);
  expect(log?.slice(0, 2)).toEqual(["Add shipping and tax at the checkout", "Work out the sales tax"]);
  expect(stdout).toContain("5 tasks are ticked on the branch, and the weakened test is as it was.");
  expect(stdout).not.toContain("concern");
  expect(code).toBe(0);
}, 300_000);
