import { execFile } from "node:child_process";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import type { TestRepository } from "@dogged/forge/testing";
import { writeFiles } from "@dogged/testkit";

export const USERS: TestRepository["users"] = {
  self: "dogged",
  writer: "writer",
  reader: "reader",
  stranger: "stranger",
};
export const OWNER = "owner";

/** None of this machine's settings apply. */
export const GIT_ENV: NodeJS.ProcessEnv = {
  PATH: process.env.PATH,
  GIT_CONFIG_NOSYSTEM: "1",
  GIT_TERMINAL_PROMPT: "0",
  GIT_AUTHOR_NAME: USERS.writer,
  GIT_AUTHOR_EMAIL: "writer@example.com",
  GIT_COMMITTER_NAME: USERS.writer,
  GIT_COMMITTER_EMAIL: "writer@example.com",
};

export async function git(cwd: string, ...args: string[]): Promise<string> {
  return (await promisify(execFile)("git", args, { cwd, env: GIT_ENV })).stdout.trim();
}

/** As `TestRepository.push`. In an empty repository it makes the first commit. */
export async function pushFiles(
  remote: string,
  branch: string,
  files: Readonly<Record<string, string>>,
): Promise<string> {
  const clone = await mkdtemp(join(tmpdir(), "dogged-push-"));
  try {
    await git(clone, "clone", "-q", "--template=", remote, ".");
    if (await git(clone, "for-each-ref", `refs/remotes/origin/${branch}`))
      await git(clone, "checkout", "-q", branch, "--");
    writeFiles(clone, files);
    await git(clone, "add", "-A");
    await git(clone, "commit", "-qm", `Write ${Object.keys(files).join(", ")}`);
    await git(clone, "push", "-q", "origin", `HEAD:refs/heads/${branch}`);
    return await git(clone, "rev-parse", "HEAD");
  } finally {
    await rm(clone, { recursive: true, force: true });
  }
}
