import { execFileSync } from "node:child_process";
import { join, relative } from "node:path";
import { scratchDirectory, writeFiles } from "@dogged/testkit";
import { expect, onTestFinished, test } from "vitest";
import { hideHistory } from "../src/history.js";
import { repositoryOf } from "../src/repository.js";

const CONFIG = `[user]\nname = Test\nemail = test@example.com
[protocol "file"]\nallow = always\n[uploadpack]\nallowFilter = true\n`;
const COMMIT = "git add --all; git commit -m More";

/** `script` starts in the repository `main`, which has one commit. Gives what is hidden, and the stand-in's files. */
async function historyAfter(script: string, workspace: string, hidden: string) {
  const root = scratchDirectory(onTestFinished);
  const env = { PATH: process.env.PATH, HOME: root, GIT_CONFIG_NOSYSTEM: "1" };
  const sh = (line: string) => execFileSync("sh", ["-ec", line], { cwd: root, env, stdio: "pipe" }).toString();
  writeFiles(root, { ".gitconfig": CONFIG, "main/app/code": "code", "main/docs/page": "page" });
  sh(`cd main; git init; ${COMMIT}; ${script}`);
  const { checkout } = await repositoryOf(join(root, workspace), env);
  const { hide, head } = await hideHistory([join(root, hidden)], checkout, join(root, "copy"), env);
  const files = head && sh("git --git-dir=copy ls-tree -r --full-tree --name-only HEAD").split("\n").filter(Boolean);
  return { hide: hide.map((path) => relative(root, path)), files };
}

const CHECK = "echo secret > app/hidden";
const ALL = ["app/code", "docs/page"];

test("a repository stays if it never had the hidden check", async () => {
  expect(await historyAfter(CHECK, "main/app", "main/app/hidden")).toEqual({ hide: [], files: undefined });
});

test.each([
  ["in a commit that was taken back", `${CHECK}; ${COMMIT}; git reset HEAD~`, "main/app", "main/app/hidden"],
  ["that the worktree lacks", `git worktree add --detach ../tree; ${CHECK}; ${COMMIT}`, "tree", "main/app/hidden"],
  ["on a branch of its own", `git worktree add ../tree; cd ../tree; ${CHECK}; ${COMMIT}`, "main", "tree/app/hidden"],
])("a repository is replaced if it has a hidden check %s", async (_name, script, workspace, hidden) => {
  expect(await historyAfter(script, workspace, hidden)).toEqual({ hide: ["main/.git"], files: ALL });
});

test.each([
  ["to another folder", "mv app/hidden app/moved; git rm app/hidden; git commit -m Gone", "main/app/moved"],
  ["out of the project", `mkdir -p ../checks/in; mv app/hidden '../checks/in/"é\n'; ${COMMIT}`, "checks"],
])("a repository is replaced if a hidden check was committed and then moved %s", async (_name, move, hidden) => {
  const found = await historyAfter(`${CHECK}; ${COMMIT}; ${move}`, "main", hidden);
  expect(found).toEqual({ hide: ["main/.git"], files: ALL });
});

test("a repository stays if the hidden files that it has are empty, or copies of the project's own", async () => {
  const script = `touch empty; ${COMMIT}; mkdir ../checks; mv empty ../checks; cp app/code ../checks; ${COMMIT}`;
  expect(await historyAfter(script, "main", "checks")).toEqual({ hide: [], files: undefined });
});

test("a partial clone stays if it never had the hidden check", async () => {
  const script = `git clone --filter=blob:none "file://$PWD" ../part; echo secret > ../hidden`;
  expect(await historyAfter(script, "part", "hidden")).toEqual({ hide: [], files: undefined });
});

test("a project that is a submodule gets a repository in place of the one that is hidden with its parent's", async () => {
  const script = "git init ../outer; cd ../outer; git submodule add ../main; echo secret > hidden";
  expect(await historyAfter(script, "outer/main", "outer/hidden")).toEqual({ hide: ["outer/.git"], files: ALL });
});

test.each(["blob:none", "tree:0"])("a sparse clone with the filter %s gets the files that it has", async (filter) => {
  const clone = `git clone --sparse --filter=${filter} "file://$PWD" ../part; git -C ../part sparse-checkout set app`;
  const found = await historyAfter(`${CHECK}; ${COMMIT}; ${clone}`, "part", "part/app/hidden");
  expect(found).toEqual({ hide: ["part/.git"], files: ["app/code"] });
});

test("a repository with no commit is replaced once the hidden check is staged", async () => {
  const script = `rm -rf .git; git init; ${CHECK}; git add --all`;
  expect(await historyAfter(script, "main", "main/app/hidden")).toEqual({ hide: ["main/.git"], files: [] });
});

test("a pointer in the workspace cannot hide another folder", async () => {
  const script = `${CHECK}; ln -s ../docs app/.git`;
  expect((await historyAfter(script, "main", "main/app/hidden")).hide).toEqual(["main/.git"]);
});
