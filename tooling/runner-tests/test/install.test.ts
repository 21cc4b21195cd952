import { spawnSync } from "node:child_process";
import { scratchDirectory } from "@dogged/testkit";
import { expect, test } from "vitest";
import { installRunners } from "../src/install.js";

test("Go's telemetry is off in a new home folder", async ({ onTestFinished }) => {
  const { env } = await installRunners();
  const HOME = scratchDirectory(onTestFinished);
  expect(spawnSync("go", ["telemetry"], { env: { ...env, HOME }, encoding: "utf8" }).stdout).toBe("off\n");
});
