import { scratchDirectory, writeFiles } from "@dogged/testkit";
import { expect, test } from "vitest";
import { listRefs } from "../src/git-remote.js";

test("a secret is masked in a remote's words before they are shortened", async ({ onTestFinished }) => {
  const directory = scratchDirectory(onTestFinished);
  writeFiles(directory, { "ssh.sh": `echo "${"x".repeat(580)} $MY_TOKEN" >&2; exit 1` });
  const env = { PATH: process.env.PATH, GIT_SSH_COMMAND: "sh ssh.sh", MY_TOKEN: "Zq8vLm3Xw9Rt5Kp2Hn7Bc4Yd6Fs1Ja0U" };
  const error = await listRefs("remote.invalid:a.git", directory, env).catch((thrown) => thrown);
  expect(error.message).toContain("x [redacted]");
});
