import { join } from "node:path";
import { createRuntime, findProject, kindEventsOf } from "@dogged/core";
import { scratchDirectory, writeFiles } from "@dogged/testkit";
import { expect, test } from "vitest";
import { goalPlugin } from "../src/index.js";
import { shellPlugin } from "./support/shell-driver.mjs";

test("the reason for a lost check is plain text, and is masked before it is shortened", async ({ onTestFinished }) => {
  const scratch = scratchDirectory(onTestFinished);
  writeFiles(scratch, { "project/a.txt": "" });
  const env = {
    PATH: process.env.PATH,
    DOGGED_HOME: join(scratch, "home"),
    MY_TOKEN: "Zq8vLm3Xw9Rt5Kp2Hn7Bc4Yd6Fs1Ja0U",
  };
  const loss = { reason: `\x1b[31m${"x".repeat(280)} ${env.MY_TOKEN}`, permanent: true };
  const lost = {
    outcome: "lost",
    exitCode: null,
    signal: null,
    stdout: "",
    stderr: "",
    startedAt: 0,
    endedAt: 0,
    loss,
  };
  const losing = { name: "losing", create: () => ({ command: async () => lost, close: async () => undefined }) };
  const runtime = createRuntime({
    project: await findProject(join(scratch, "project"), env),
    env,
    plugins: [goalPlugin, shellPlugin, { name: "losing", executors: [losing] }],
    profile: async () => ({
      agent: { name: "shell", driver: "command", command: "true" },
      fallbacks: [],
      skills: [],
      warnings: [],
    }),
  });
  const request = { objective: "Fix it.", checks: ["false"], agentCmd: "true" };
  const view = await (await runtime.start({ kind: "goal", id: "g", executor: "losing", request })).done;
  const shown = [];
  for await (const { event } of runtime.events("g"))
    shown.push(...kindEventsOf(event).map(goalPlugin.runKinds[0].describe));

  const reason = `${"x".repeat(280)} [redacted]`;
  expect(view).toMatchObject({ status: "blocked", message: `A check has no result: ${reason}` });
  expect(shown).toContain(`a check has no result: ${reason}`);
});
