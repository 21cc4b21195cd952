import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { scratchDirectory, writeFiles } from "@dogged/testkit";
import { expect, it } from "vitest";
import { copyTree, freezeRules, openSnapshots, sinceCommit } from "../src/index.js";

it("gives a commit's files as a checkout has them, and copies them with a git of their own", async (context) => {
  const scratch = scratchDirectory(context.onTestFinished);
  const [root, copy] = [join(scratch, "root"), join(scratch, "copy")];
  const env = { PATH: process.env.PATH, HOME: scratch };
  const sh = (script: string, cwd = root) => execFileSync("sh", ["-ec", script], { cwd, env, encoding: "utf8" });
  writeFiles(root, { ".gitattributes": "*.txt eol=crlf\n", "a.txt": "old\r\n", "same.txt": "1\r\n", "sub/gone": "" });
  sh("git init -q; git add -A; git -c user.name=a -c user.email=a@example.com commit -qm start; rm -r sub");
  writeFiles(root, { "a.txt": "new\r\n", añadido: "" });
  const rules = await freezeRules(root, { version: 2 });
  const snapshots = openSnapshots({ root, store: join(scratch, "store"), rules });

  const { before, after } = await sinceCommit(snapshots, "HEAD");
  expect(await snapshots.diff(before, after)).toEqual([
    { path: "a.txt", kind: "modified" },
    { path: "añadido", kind: "added" },
    { path: "sub/gone", kind: "deleted" },
  ]);
  await copyTree(snapshots, before, copy);
  expect([readFileSync(join(copy, "a.txt"), "utf8"), sh("git status --short", copy)]).toEqual(["old\r\n", ""]);
  expect(sh("git worktree list").trim().split("\n")).toHaveLength(1);
});
