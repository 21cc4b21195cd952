import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { type OnFinished, scratchDirectory, writeFiles } from "@dogged/testkit";
import { openDogged } from "../src/index.js";

/** A goal that adds a file of two lines. */
export const FIX = {
  objective: "Fix it",
  checks: ["test -e fixed"],
  agentCmd: "printf 'a\\nb\\n' > fixed; echo 'GOAL: complete'",
};

/** A project in git with one commit. Projects with the same `base` share their state folder. */
export async function repository(
  onFinished: OnFinished,
  files: Record<string, string> = {},
  { base = scratchDirectory(onFinished), name = "project" } = {},
) {
  const root = join(base, name);
  const env = { PATH: process.env.PATH, HOME: base, DOGGED_HOME: join(base, "state") };
  const write = (more: Record<string, string>) => writeFiles(root, more);
  const git = (...args: (string | Record<string, string>)[]) =>
    execFileSync(
      "git",
      args.filter((arg) => typeof arg === "string"),
      { cwd: root, env: { ...env, ...args.find((arg) => typeof arg === "object") }, stdio: "pipe" },
    );
  writeFiles(base, { ".gitconfig": "[user]\nname = Test\nemail = test@example.com\n" });
  write({ "README.md": "A project.\n", ...files });
  git("init");
  git("add", ".");
  git("commit", "-m", "Start");
  const warnings: string[] = [];
  const dogged = await openDogged({ cwd: root, env, onWarning: (message) => warnings.push(message) });
  return { dogged, base, root, env, git, write, warnings };
}
