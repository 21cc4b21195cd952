import { chmodSync, existsSync, readdirSync, rmSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { writeFiles } from "@dogged/testkit";
import { expect, it } from "vitest";
import { createWorktree, findWorkspace, removeWorktree } from "../src/index.js";
import { callInChild, commit, contents, git, project, treeOf } from "./helpers.js";

async function prepared(files, kind = "git", options = {}) {
  const place = project(files, kind);
  const source = await place.open(options);
  const directory = join(place.home, "trees/one");
  return { ...place, source, directory, request: { source, directory, tree: await treeOf(source) } };
}

it.each(["git", "unborn", "plain"])("makes, merges and removes a worktree of a %s directory", async (kind) => {
  const { root, write, remove, source, directory } = await prepared(
    { a: "1\r\n", b: "1", ".gitattributes": "* text" },
    kind,
  );
  write({ a: "dirty\r\n", untracked: "2" });
  remove("b");
  const tree = await treeOf(source);
  const worktree = await createWorktree({ source, directory, tree });
  expect(contents(directory)).toEqual(contents(root));
  expect(await treeOf(worktree)).toBe(tree);
  expect(await findWorkspace(directory)).toEqual({ root: directory, git: true, mainRoot: root });
  expect(git(directory, "status", "--porcelain")).toBe(kind === "git" ? " M a\n D b\n?? untracked\n" : "");

  commit(directory, { work: "3" });
  const theirs = await treeOf(worktree);
  await source.merge({ base: tree, theirs });
  expect(contents(root).work).toBe("3");
  expect(await removeWorktree({ source, directory })).toEqual({ removed: true, tree: theirs });
  expect(existsSync(directory)).toBe(false);
  expect(await removeWorktree({ source, directory })).toEqual({ removed: true });
});

it("leaves the user's index, HEAD, stash, branches, hooks and other worktrees alone", async () => {
  const { home, root, at, write, request } = await prepared({ a: "1" });
  write({ a: "stashed" });
  git(root, "stash");
  write({ a: "staged" });
  git(root, "add", "a");
  git(root, "worktree", "add", "../unplugged");
  rmSync(join(home, "unplugged"), { recursive: true });
  for (const hook of ["post-checkout", "reference-transaction", "post-index-change"]) {
    write({ [`.git/hooks/${hook}`]: `#!/bin/sh\ntouch ${at(".git/hook-ran")}\n` });
    chmodSync(at(`.git/hooks/${hook}`), 0o755);
  }
  const before = contents(at(".git"));
  await createWorktree(request);
  await removeWorktree(request);
  expect(contents(at(".git"))).toEqual(before);
});

it("copies the ignored files that are asked for, and keeps them out of the store", async () => {
  const files = {
    ".gitignore": ".env*\nnode_modules\n*.log\n",
    ".env": "s",
    "a/.env": "s",
    "x.log": "",
    "node_modules/.env": "",
  };
  const { store, write, directory, request } = await prepared(files);
  write({ later: "not in the tree" });
  await createWorktree({ ...request, source: { root: request.source.root, store }, copy: ["**/.env", "later"] });
  expect(Object.keys(contents(directory)).sort()).toEqual([".env", ".gitignore", "a/.env"]);
  expect(() => git(store, "cat-file", "-e", git(directory, "hash-object", ".env").trim())).toThrow();
});

it("keeps work that was not merged, or was merged with a conflict, until forced", async () => {
  const { write, source, directory, request } = await prepared({ a: "1" });
  const worktree = await createWorktree(request);
  writeFiles(directory, { a: "theirs" });
  const theirs = await treeOf(worktree);
  expect(await removeWorktree(request)).toEqual({ removed: false, tree: theirs });
  write({ a: "ours" });
  await source.merge({ base: request.tree, theirs });
  expect((await removeWorktree(request)).removed).toBe(false);
  expect(await removeWorktree({ ...request, force: true })).toEqual({ removed: true, tree: theirs });
  expect(String(await source.read(theirs, "a"))).toBe("theirs");
});

it("keeps a worktree with a file that no snapshot holds", async () => {
  const { directory, request } = await prepared({ a: "1" }, "plain");
  await createWorktree(request);
  writeFiles(directory, { huge: "" });
  truncateSync(join(directory, "huge"), 101 * 1024 * 1024);
  expect((await removeWorktree(request)).removed).toBe(false);
});

it("keeps the work in a finished worktree when asked again, and moves it to another tree", async () => {
  const { write, source, directory, request } = await prepared({ a: "1" });
  await createWorktree(request);
  writeFiles(directory, { work: "2" });
  await createWorktree(request);
  expect(contents(directory)).toEqual({ a: "1", work: "2" });
  write({ a: "3" });
  await createWorktree({ ...request, tree: await treeOf(source) });
  expect(contents(directory)).toEqual({ a: "3" });
});

it.each(["git", "plain"])("finishes after a kill while making a worktree of a %s directory", async (kind) => {
  const { root, source, directory, request } = await prepared({ a: "1", b: "2" }, kind);
  const args = [{ directory, tree: request.tree }];
  const outcome = await callInChild(source, { method: "createWorktree", args, killBelow: directory, killAt: 2 });
  expect(outcome).toEqual({ killed: true });
  await createWorktree(request);
  expect(contents(directory)).toEqual(contents(root));
  expect(git(directory, "status", "--porcelain")).toBe("");
});

it("makes and removes several worktrees at once", async () => {
  const { home, root, request } = await prepared({ a: "1" });
  const requests = [1, 2, 3, 4].map((n) => ({ ...request, directory: join(home, `trees/${n}/same-name`) }));
  await Promise.all(requests.map(createWorktree));
  expect(git(root, "worktree", "list").trim().split("\n")).toHaveLength(5);
  await Promise.all(requests.map(removeWorktree));
  expect(git(root, "worktree", "list").trim().split("\n")).toHaveLength(1);
});

it("has an empty folder for a submodule, and carries no change to .git back", async () => {
  const { home, root, at, text, write, open } = project({ "module/m": "1" }, "unborn");
  git(at("module"), "init");
  commit(at("module"));
  commit(root, { a: "1" });
  write({ ".git/hooks/h": "1" });
  const source = await open({ include: [".git/hooks"] });
  const request = { source, directory: join(home, "tree"), tree: await treeOf(source) };
  const worktree = await createWorktree(request);
  expect(readdirSync(join(home, "tree/module"))).toEqual([]);
  expect(git(request.directory, "status", "--porcelain")).toBe("");
  expect((await source.merge({ base: request.tree, theirs: await treeOf(worktree) })).applied).toEqual([]);
  expect(text(".git/hooks/h")).toBe("1");
  expect((await removeWorktree(request)).removed).toBe(true);
});

it("refuses a directory that holds someone's files", async () => {
  const { root, directory, request } = await prepared({ a: "1" }, "plain");
  writeFiles(directory, { mine: "1" });
  for (const call of [createWorktree, removeWorktree]) {
    for (const target of [directory, root]) {
      await expect(call({ ...request, directory: target, force: true })).rejects.toMatchObject({
        code: "not-a-worktree",
      });
    }
  }
  expect(contents(directory)).toEqual({ mine: "1" });
});
