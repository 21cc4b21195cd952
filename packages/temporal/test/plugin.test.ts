import { join } from "node:path";
import { scratchDirectory } from "@dogged/testkit";
import { expect, test } from "vitest";
import { temporalPlugin } from "../src/index.js";

const START = { DOGGED_TASK_QUEUE: "linux", TEMPORAL_ADDRESS: "one:7233", TEMPORAL_NAMESPACE: "team" };

const remembered = (env, earlier?) => temporalPlugin({ root: ".", env }).executors[0].remember(earlier);

test("a run remembers where its steps go, and no key or password", async () => {
  expect(await remembered({ ...START, TEMPORAL_API_KEY: "secret", DOGGED_GIT_REMOTE: "" })).toEqual(START);
  expect(await remembered({}, START)).toEqual(START);
  expect(await remembered({ DOGGED_GIT_REMOTE: "https://me:secret@example.com/a.git" })).toEqual({
    DOGGED_GIT_REMOTE: "https://example.com/a.git",
  });
});

test("a variable that is set now wins, and a new server takes nothing from the old one", async () => {
  expect(await remembered({ DOGGED_TASK_QUEUE: "mac" }, START)).toEqual({ ...START, DOGGED_TASK_QUEUE: "mac" });
  expect(await remembered({ TEMPORAL_PROFILE: "cloud" }, START)).toEqual({
    DOGGED_TASK_QUEUE: "linux",
    TEMPORAL_PROFILE: "cloud",
  });
});

test.for([
  ["configured.git", {}, undefined],
  ["remembered.git", {}, { DOGGED_GIT_REMOTE: "remembered.git" }],
  ["set.git", { DOGGED_GIT_REMOTE: "set.git" }, { DOGGED_GIT_REMOTE: "remembered.git" }],
])("looks for the git remote %s", async ([expected, variables, earlier], { onTestFinished }) => {
  const root = scratchDirectory(onTestFinished);
  const env = { PATH: process.env.PATH, ...variables };
  const [executor] = temporalPlugin({ root, env, config: { remote: "configured.git" } }).executors;
  await expect(executor.check(earlier)).rejects.toMatchObject({
    code: "git-remote-unreachable",
    message: expect.stringContaining(join(root, expected)),
  });
});
