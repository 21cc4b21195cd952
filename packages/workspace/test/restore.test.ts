import { execFileSync } from "node:child_process";
import { chmodSync, existsSync, mkdirSync, readdirSync, statSync, symlinkSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { writeFiles } from "@dogged/testkit";
import { describe, expect, it } from "vitest";
import { callInChild, contents, git, project, treeOf } from "./helpers.js";

const permissions = (path) => statSync(path).mode & 0o777;

describe("restore", () => {
  it("brings back a tree, leaves ignored files alone, and can be undone", async () => {
    const { root, at, write, remove, open } = project({
      ".gitignore": ".env\n",
      kept: "1",
      edited: "1",
      "d/gone": "1",
    });
    const snapshots = await open();
    const tree = await treeOf(snapshots);
    const original = contents(root);
    remove("d");
    write({ ".env": "secret", ".gitignore": "", edited: "2", "new/deep/file": "2" });
    const changed = contents(root);
    const { before, after, changes } = await snapshots.restore(tree);
    expect(after).toBe(tree);
    expect(changes).toEqual([
      { path: ".gitignore", kind: "modified" },
      { path: "d/gone", kind: "added" },
      { path: "edited", kind: "modified" },
      { path: "new/deep/file", kind: "deleted" },
    ]);
    expect(contents(root)).toEqual({ ...original, ".env": "secret" });
    expect(existsSync(at("new"))).toBe(false);
    await snapshots.restore(before);
    expect(contents(root)).toEqual(changed);
  });

  it("touches only the given paths, and deletes those that the tree lacks", async () => {
    const { root, write, open } = project({ a: "1", b: "1" });
    const snapshots = await open();
    const tree = await treeOf(snapshots);
    write({ a: "2", b: "2", c: "2", "d/e": "2" });
    await snapshots.restore(tree, { paths: ["./a", "c", "d", "never/there"] });
    expect(contents(root)).toEqual({ a: "1", b: "2", "d/e": "2" });
  });

  it("first saves the ignored files that it overwrites or displaces", async () => {
    const { root, write, remove, open } = project({ "a.log": "old", build: "file", "b.log/x": "old" });
    const tree = await treeOf(await open());
    remove("build");
    remove("b.log");
    write({ ".gitignore": "*.log\n", "a.log": "mine", "build/deep/out.log": "mine", "b.log": "mine" });
    const mine = contents(root);
    const snapshots = await open();
    const { before } = await snapshots.restore(tree);
    expect(contents(root)).toEqual({ "a.log": "old", build: "file", "b.log/x": "old" });
    await snapshots.restore(before);
    expect(contents(root)).toEqual(mine);
  });

  it.each([undefined, ["test/a", "file"]])("replaces links instead of writing through them (%j)", async (paths) => {
    const { home, root, at, remove, open } = project({ "test/a": "ours", file: "ours" });
    const snapshots = await open();
    const tree = await treeOf(snapshots);
    writeFiles(home, { "outside/a": "theirs", "outside/b": "theirs" });
    remove("test");
    remove("file");
    symlinkSync("../outside", at("test"));
    symlinkSync("../outside/b", at("file"));
    await snapshots.restore(tree, { paths: ["test/b"] });
    await snapshots.restore(tree, { paths });
    expect(contents(root)).toEqual({ "test/a": "ours", file: "ours" });
    expect(contents(join(home, "outside"))).toEqual({ a: "theirs", b: "theirs" });
  });

  it("replaces a pipe or empty folders in a file's place", async () => {
    const { root, at, remove, open } = project({ a: "1", b: "1" });
    const snapshots = await open();
    const tree = await treeOf(snapshots);
    remove("a");
    remove("b");
    execFileSync("mkfifo", [at("a")]);
    mkdirSync(at("b/c/d"), { recursive: true });
    await snapshots.restore(tree);
    expect(contents(root)).toEqual({ a: "1", b: "1" });
  });

  it("restores the executable bit and keeps the other permissions", async () => {
    const { at, write, open } = project({ run: "1", secret: "1" });
    chmodSync(at("run"), 0o750);
    const snapshots = await open();
    const tree = await treeOf(snapshots);
    write({ secret: "2" });
    chmodSync(at("run"), 0o640);
    chmodSync(at("secret"), 0o700);
    await snapshots.restore(tree);
    expect([permissions(at("run")), permissions(at("secret"))]).toEqual([0o750, 0o600]);
  });

  it.each(["oversized", "nested-repository"])("changes nothing if what is in the way is %s", async (reason) => {
    const { at, text, write, remove, open } = project({ a: "1", z: "1" });
    const snapshots = await open();
    const tree = await treeOf(snapshots);
    write({ a: "2" });
    if (reason === "oversized") truncateSync(at("z"), 101 * 1024 * 1024);
    else {
      remove("z");
      git(at(""), "init", "z");
    }
    const message = expect.stringContaining(reason);
    await expect(snapshots.restore(tree)).rejects.toMatchObject({ code: "path-blocked", message });
    expect(text("a")).toBe("2");
  });

  it("leaves .git and excluded folders alone, unless a pattern names them", async () => {
    const { text, write, open } = project({ "state/a": "1", ".git/hooks/h": "1" }, "unborn");
    const named = await open({ include: [".git/hooks"] });
    const tree = await treeOf(named);
    write({ "state/a": "2", ".git/hooks/h": "2" });
    const snapshots = await open({ exclude: ["state"] });
    expect((await snapshots.restore(tree)).changes).toEqual([]);
    await expect(snapshots.restore(tree, { paths: [".git/HEAD"] })).rejects.toMatchObject({ code: "path-blocked" });
    await named.restore(tree);
    expect(text(".git/hooks/h")).toBe("1");
  });

  it("finishes after a kill at any step, and what it overwrote can still be found", async () => {
    const { root, store, write, remove, open } = project({ edited: "1", "folder/a": "1", file: "1" });
    const snapshots = await open();
    const tree = await treeOf(snapshots);
    const original = contents(root);
    let kills = 0;
    for (let killed = true; killed; kills++) {
      remove("folder");
      remove("file");
      write({ edited: `edit ${kills}`, folder: "2", "file/a": "2" });
      const edited = await treeOf(snapshots);
      ({ killed } = await callInChild(snapshots, {
        method: "restore",
        args: [tree],
        killBelow: root,
        killAt: kills + 1,
      }));
      expect((await snapshots.restore(tree)).after).toBe(tree);
      expect(contents(root)).toEqual(original);
      expect(readdirSync(join(store, "refs/overwritten"))).toContain(edited);
    }
    expect(kills).toBeGreaterThan(5);
  });
});

describe("without the right to everything", () => {
  function handOver(home) {
    if (process.getuid() === 0) execFileSync("chown", ["-R", "65534:65534", home]);
  }

  it("restores read-only files in read-only folders", async () => {
    const { home, root, at, write, open } = project({ "locked/a": "1" });
    const snapshots = await open();
    const tree = await treeOf(snapshots);
    write({ "locked/a": "2", "locked/b": "2" });
    chmodSync(at("locked/a"), 0o444);
    chmodSync(at("locked"), 0o555);
    handOver(home);
    const outcome = await callInChild(snapshots, { method: "restore", args: [tree], unprivileged: true });
    const modes = [permissions(at("locked")), permissions(at("locked/a"))];
    chmodSync(at("locked"), 0o755);
    expect(outcome).toMatchObject({ value: { after: tree } });
    expect(modes).toEqual([0o555, 0o444]);
    expect(contents(root)).toEqual({ "locked/a": "1" });
  });

  it("reports what it cannot read, and does not overwrite it", async () => {
    const { home, at, open } = project({ file: "1", "folder/a": "1" });
    const snapshots = await open();
    const tree = await treeOf(snapshots);
    handOver(home);
    for (const name of ["file", "folder"]) chmodSync(at(name), 0);
    const taken = await callInChild(snapshots, { method: "take", unprivileged: true });
    const restored = await callInChild(snapshots, { method: "restore", args: [tree], unprivileged: true });
    chmodSync(at("folder"), 0o755);
    expect(taken.value.skipped).toEqual(["file", "folder"].map((path) => ({ path, reason: "unreadable" })));
    expect(restored.error.code).toBe("path-blocked");
  });
});

describe("write", () => {
  it("keeps a file's mode and creates missing folders", async () => {
    const { root, at, open } = project({ run: "1" });
    chmodSync(at("run"), 0o575);
    const snapshots = await open();
    await snapshots.write("run", "2");
    await snapshots.write("a/b", Buffer.from("3"));
    expect(contents(root)).toEqual({ run: "(x) 2", "a/b": "3" });
    expect(permissions(at("run"))).toBe(0o575);
  });

  it.each([
    ["link/a", "path-blocked"],
    ["folder", "path-blocked"],
    [".git/config", "path-blocked"],
    [".GIT/config", "path-blocked"],
    ["../outside/a", "invalid-path"],
    ["", "invalid-path"],
  ])("refuses %j", async (path, code) => {
    const { home, at, open } = project({ "folder/a": "1" });
    writeFiles(home, { "outside/a": "1" });
    symlinkSync("../outside", at("link"));
    const before = contents(home);
    await expect((await open()).write(path, "2")).rejects.toMatchObject({ code });
    expect(contents(home)).toEqual(before);
  });
});
