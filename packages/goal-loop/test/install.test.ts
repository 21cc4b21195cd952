import { join } from "node:path";
import { createRuntime, findProject } from "@dogged/core";
import { scratchDirectory, writeFiles } from "@dogged/testkit";
import { expect, test } from "vitest";
import { goalPlugin } from "../src/index.js";
import { shellPlugin } from "./support/shell-driver.mjs";

test("an install that is lost is repeated before the checks, and a file that it changes is named", async (context) => {
  const scratch = scratchDirectory(context.onTestFinished);
  const root = join(scratch, "project");
  writeFiles(root, { Gemfile: "" });
  const env = { PATH: process.env.PATH, DOGGED_HOME: join(scratch, "home") };
  const [purposes, warnings] = [[], []];
  const lost = { outcome: "lost", exitCode: null, signal: null, stdout: "", stderr: "", startedAt: 0, endedAt: 0 };
  async function command({ purpose }) {
    if (purposes.push(purpose) !== 2) return { ...lost, loss: { reason: "Gone.", permanent: purpose === "check" } };
    writeFiles(root, { "Gemfile.lock": "" });
    return { ...lost, outcome: "exited", exitCode: 0 };
  }
  const scripted = { name: "scripted", create: () => ({ command, close: async () => undefined }) };
  const agent = { name: "shell", driver: "command", command: "true" };
  const runtime = createRuntime({
    ...{ project: await findProject(root, env), env, defaults: { worktree: { setup: "bundle install" } } },
    plugins: [goalPlugin, shellPlugin, { name: "scripted", executors: [scripted] }],
    profile: async () => ({ agent, fallbacks: [], skills: [], warnings: [] }),
    onWarning: (message) => warnings.push(message),
  });
  const request = { objective: "Fix it.", checks: ["false"], agentCmd: "true" };
  await (await runtime.start({ kind: "goal", id: "g", executor: "scripted", request })).done;
  expect(purposes).toEqual(["setup", "setup", "check"]);
  expect(warnings).toEqual(["`bundle install` has changed Gemfile.lock."]);
});
