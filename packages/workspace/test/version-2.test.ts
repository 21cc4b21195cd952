import { chmodSync, existsSync, readdirSync, rmSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { writeFiles } from "@dogged/testkit";
import { describe, expect, it, vi } from "vitest";
import { createWorktree, noteGivenFiles, openSnapshots, removeWorktree } from "../src/index.js";
import { callInChild, commit, contents, covered, git, manyFiles, project, treeOf } from "./helpers.js";

const version = 2;
const LARGE = 101 * 1024 * 1024;
/** So that the stat cache trusts what it has seen. */
const later = { now: () => Date.now() + 60_000 };
const permissions = (path) => statSync(path).mode & 0o777;

describe("a snapshot", () => {
  it("covers a nested repository by that repository's own rules, and no other checkout", async () => {
    const { root, at, write, open } = project({ ".gitignore": "*.log\n", a: "1" }, "git");
    write({ "inner/.gitignore": "*.tmp\n", "inner/kept.log": "1", "inner/no.tmp": "1", "inner/forced.tmp": "1" });
    git(at("inner"), "init");
    git(at("inner"), "add", "--force", "forced.tmp");
    git(root, "worktree", "add", "--detach", "before");
    const snapshots = await open({ version });
    git(root, "worktree", "add", "--detach", "after");
    expect(await covered(snapshots)).toEqual([
      ".gitignore",
      "a",
      "inner/.gitignore",
      "inner/forced.tmp",
      "inner/kept.log",
    ]);
  });

  it("follows ignore files, except to hide what is in a folder that it watched", async () => {
    const { write, open } = project({ ".gitignore": "lib\n", "lib/old": "1", "src/a": "1" }, "git");
    const snapshots = await open({ version }, later);
    write({ "deps/d": "1", "env/e": "1", "cache/c": "1" });
    expect(await covered(snapshots)).toEqual([".gitignore", "cache/c", "deps/d", "env/e", "src/a"]);
    write({ ".gitignore": "deps\nsrc\n", "env/.gitignore": "*\n", "src/b": "1", ".git/info/exclude": "cache\n" });
    expect(await covered(snapshots)).toEqual([".gitignore", "lib/old", "src/a", "src/b"]);
    expect(await treeOf(openSnapshots(snapshots))).toBe(await treeOf(snapshots));
  });

  it("watches a file too large to store, and neither deletes nor overwrites it", async () => {
    const { at, write, open } = project({ big: "" });
    truncateSync(at("big"), LARGE);
    const snapshots = await open({ version }, later);
    const start = await treeOf(snapshots);
    writeFileSync(at("big"), "x", { flag: "r+" });
    expect(await snapshots.diff(start, await treeOf(snapshots))).toEqual([{ path: "big", kind: "modified" }]);
    write({ big: "small", other: "1" });
    expect(await snapshots.restore(start)).toMatchObject({
      changes: [{ path: "other" }],
      kept: [{ path: "big", reason: "oversized" }],
    });
  });

  it("composes the changes of several steps without the edits between them", async () => {
    const lines = (...parts) => `${parts.join("\n.\n.\n.\n")}\n`;
    const { write, open } = project({ a: lines(1, 2, 3) });
    const snapshots = await open({ version });
    const step = async (files) => {
      const before = await treeOf(snapshots);
      write(files);
      return { before, after: await treeOf(snapshots) };
    };
    const first = await step({ a: lines("one", 2, 3) });
    write({ a: lines("one", "mine", 3), mine: "1" });
    const { before, after } = await snapshots.compose([first, await step({ a: lines("one", "mine", "three") })]);
    expect(await snapshots.diff(before, after)).toEqual([{ path: "a", kind: "modified" }]);
    expect(String(await snapshots.read(after, "a"))).toBe(lines("one", 2, "three"));
  });
});

describe("a write", () => {
  it("brings back permissions, also where only they changed", async () => {
    const modes = { a: 0o600, b: 0o664, c: 0o750, d: 0o644 };
    const { at, remove, open } = project({ a: "1", b: "2", c: "3", d: "4" });
    for (const [path, mode] of Object.entries(modes)) chmodSync(at(path), mode);
    const snapshots = await open({ version });
    const tree = await treeOf(snapshots);
    for (const path of "abc") remove(path);
    chmodSync(at("d"), 0o666);
    await snapshots.restore(tree);
    expect(Object.keys(modes).map((path) => permissions(at(path)))).toEqual(Object.values(modes));
  });

  it.each(["restore", "merge"])("of a %s leaves a file that is saved at the last moment", async (method) => {
    const { root, store, write, remove, open } = project({ a: "theirs", b: "theirs" });
    const { rules } = await open({ version });
    const onWrite = () => {
      write({ b: "mine", c: "mine" });
      return () => undefined;
    };
    const snapshots = openSnapshots({ root, store, rules, onWrite });
    const theirs = await treeOf(snapshots);
    remove("a");
    write({ b: "base", c: "base" });
    const base = await treeOf(snapshots);
    const result = await (method === "merge" ? snapshots.merge({ base, theirs }) : snapshots.restore(theirs));
    expect(contents(root)).toEqual({ a: "theirs", b: "mine", c: "mine" });
    expect((result.conflicts ?? result.kept).map(({ path }) => path).sort()).toEqual(["b", "c"]);
  });

  it.each([3, 60])("first mends the stored copy of what it overwrites, among %d files", async (count) => {
    const { root, store, write, open } = project({ a: "old" });
    const snapshots = await open({ version }, later);
    const start = await treeOf(snapshots);
    const intact = new Set(Object.keys(contents(join(store, "objects"))));
    write({ ...manyFiles(count), a: "new" });
    const [end, files] = [await treeOf(snapshots), contents(root)];
    for (const name of Object.keys(contents(join(store, "objects"))).filter((file) => !intact.has(file))) {
      rmSync(join(store, "objects", name));
      writeFileSync(join(store, "objects", name), "");
    }
    await snapshots.restore(start);
    await snapshots.restore(end);
    expect(contents(root)).toEqual(files);
  });

  it("of a merge does not delete a file that has only become ignored", async () => {
    const { home, text, write, open } = project({ a: "1" });
    const source = await open({ version });
    write({ "made/file": "1" });
    const base = await treeOf(source);
    const worktree = await createWorktree({ source, directory: join(home, "tree"), tree: base });
    writeFiles(worktree.root, { ".gitignore": "made\n" });
    await source.merge({ base, theirs: (await worktree.takeWith(base)).tree });
    expect(text("made/file")).toBe("1");
  });
});

describe("a worktree", () => {
  async function opened(place, options = {}) {
    const source = await place.open({ version });
    const request = { source, directory: join(place.home, "tree"), tree: await treeOf(source), ...options };
    return { request, worktree: await createWorktree(request) };
  }

  it("of many files holds their exact bytes and permissions", async () => {
    const place = project({ ...manyFiles(250), ".gitattributes": "* text eol=crlf ident\n", id: "$Id$\n" }, "git");
    chmodSync(place.at("id"), 0o600);
    const { request, worktree } = await opened(place);
    expect([await treeOf(worktree), permissions(join(worktree.root, "id"))]).toEqual([request.tree, 0o600]);
  });

  it("of a sparse checkout shows no deletions", async () => {
    const place = project({ "in/a": "1", "out/b": "2" }, "git");
    git(place.root, "sparse-checkout", "set", "in");
    const { worktree } = await opened(place);
    expect([contents(worktree.root), git(worktree.root, "status", "--porcelain")]).toEqual([{ "in/a": "1" }, ""]);
  });

  it("can use a filter whose key is in the git directory", async () => {
    const place = project({ ".gitattributes": "a filter=crypt\n" }, "unborn");
    place.write({ ".git/crypt/key": "key" });
    const filter = 'test -f "$(git rev-parse --git-dir)/crypt/key" && tr a-z n-za-m';
    for (const [name, value] of Object.entries({ clean: filter, smudge: filter, required: "true" }))
      git(place.root, "config", `filter.crypt.${name}`, value);
    commit(place.root, { a: "plain\n" });
    const { request, worktree } = await opened(place);
    expect([contents(worktree.root).a, git(worktree.root, "status", "--porcelain")]).toEqual(["plain\n", ""]);
    await removeWorktree(request);
    expect(place.text(".git/crypt/key")).toBe("key");
  });

  it("reads git settings that are given through the environment", async () => {
    const place = project({ a: "1", b: "2" }, "unborn");
    writeFiles(place.home, { ignore: "b\n" });
    const settings = {
      GIT_CONFIG_COUNT: "1",
      GIT_CONFIG_KEY_0: "core.excludesFile",
      GIT_CONFIG_VALUE_0: join(place.home, "ignore"),
    };
    for (const [name, value] of Object.entries(settings)) vi.stubEnv(name, value);
    expect(contents((await opened(place)).worktree.root)).toEqual({ a: "1" });
  });

  it("stays for an ignored file of its own, but not for what was given to it or can be made again", async () => {
    const place = project({ ".gitignore": "*.log\n.env\nnode_modules\nvendor\n", ".env": "key" }, "git");
    const { request, worktree } = await opened(place, { copy: [".env"] });
    writeFiles(worktree.root, { "setup.log": "1" });
    await noteGivenFiles(worktree);
    writeFiles(worktree.root, {
      "node_modules/d/index.js": "1",
      "vendor/d.php": "1",
      "src/vendor/shim.js": "1",
      "work.log": "1",
      ".env": "changed",
    });
    expect(await removeWorktree(request)).toMatchObject({
      removed: false,
      onlyCopies: [".env", "src/vendor/shim.js", "work.log"],
    });
    for (const path of [".env", "src/vendor/shim.js", "work.log"]) rmSync(join(worktree.root, path));
    expect([(await removeWorktree(request)).removed, existsSync(worktree.root)]).toEqual([true, false]);
  });

  it("leaves a ref on each commit that only it leads to, also one that its HEAD has left", async () => {
    const place = project({ a: "1" }, "git");
    const { request, worktree } = await opened(place);
    for (const message of ["Left", "Last"]) {
      git(worktree.root, "checkout", "--detach", "main");
      git(worktree.root, "commit", "--allow-empty", "--message", message);
    }
    await removeWorktree(request);
    expect(git(place.root, "log", "--all", "--format=%s").trim().split("\n").sort()).toEqual([
      "Last",
      "Left",
      "change",
    ]);
  });

  it("can be opened by many processes at once", async () => {
    const place = project({ a: "1" }, "git");
    const source = await place.open({ version });
    const tree = await treeOf(source);
    const calls = Array.from({ length: 12 }, (_, n) =>
      callInChild(source, { method: "createWorktree", args: [{ directory: join(place.home, `trees/${n}`), tree }] }),
    );
    expect((await Promise.all(calls)).filter(({ error }) => error)).toEqual([]);
    expect(readdirSync(place.at(".git/worktrees"))).toHaveLength(12);
  });
});
