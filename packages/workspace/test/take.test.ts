import { execFileSync } from "node:child_process";
import { chmodSync, mkdirSync, readdirSync, rmSync, symlinkSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { writeFiles } from "@dogged/testkit";
import { describe, expect, it, vi } from "vitest";
import { openSnapshots } from "../src/index.js";
import { isUnchanged, stamp, unseen } from "../src/stat-cache.js";
import { callInChild, commit, contents, covered, git, manyFiles, project, treeOf } from "./helpers.js";

// With the clock ahead, every timestamp is old enough to be trusted.
const later = { now: () => Date.now() + 60_000 };

describe("what a snapshot sees", () => {
  it.each(["plain", "unborn", "git"])("gives git's own tree id in a %s directory", async (kind) => {
    const { root, at, open } = project({ "a.b": "1", "a/b": "2", a0: "3", "run.sh": "4", empty: "" }, kind);
    chmodSync(at("run.sh"), 0o755);
    symlinkSync("a", at("link"));
    mkdirSync(at("hollow/inner"), { recursive: true });
    const snapshot = await (await open()).take();
    git(root, "init");
    git(root, "add", "--all");
    expect(snapshot).toEqual({ tree: git(root, "write-tree").trim(), skipped: [] });
  });

  it("sees a dirty file being edited again", async () => {
    const { write, open } = project({ a: "clean" }, "git");
    const snapshots = await open();
    write({ a: "dirty" });
    const dirty = await treeOf(snapshots);
    write({ a: "again" });
    expect(await snapshots.diff(dirty, await treeOf(snapshots))).toEqual([{ path: "a", kind: "modified" }]);
  });

  it.each(["--assume-unchanged", "--skip-worktree"])("sees an edit under %s", async (flag) => {
    const { root, write, open } = project({ a: "old" }, "git");
    git(root, "update-index", flag, "a");
    const snapshots = await open();
    await snapshots.take();
    write({ a: "new" });
    expect(String(await snapshots.read(await treeOf(snapshots), "a"))).toBe("new");
  });

  it("sees an edit that keeps size and mtime, also through the saved cache", async () => {
    const { home, at, write, open } = project({ ...manyFiles(60), a: "old" });
    execFileSync("touch", ["-r", at("a"), join(home, "reference")]);
    const snapshots = await open({}, later);
    await snapshots.take();
    write({ a: "new" });
    execFileSync("touch", ["-r", join(home, "reference"), at("a")]);
    for (const reader of [await open({}, later), snapshots]) {
      expect(String(await reader.read(await treeOf(reader), "a"))).toBe("new");
    }
  });

  it.each([
    [10_000.5, 10_010, false],
    [10_000.5, 10_100, true],
    [10_000, 11_900, false],
    [10_000, 13_000, true],
    [99_000.5, 10_000, false],
  ])("trusts a stamp of %d read at %d: %s", (ctimeMs, now, trusted) => {
    const stats = { ctimeMs, mtimeMs: 1, size: 1, ino: 1 };
    const seen = unseen("a", false);
    stamp(seen, stats, now);
    expect(isUnchanged(seen, stats)).toBe(trusted);
  });

  it("keeps raw bytes despite filters and text=auto", async () => {
    const { root, text, write, open } = project({ ".gitattributes": "* text=auto filter=upper\n", a: "x\r\n" }, "git");
    git(root, "config", "filter.upper.clean", "tr a-z A-Z");
    git(root, "config", "core.autocrlf", "input");
    const snapshots = await open();
    const tree = await treeOf(snapshots);
    write({ a: "x\n" });
    await snapshots.restore(tree);
    expect(text("a")).toBe("x\r\n");
  });

  it("stores a link to a folder as a link, even when a pattern leads through it", async () => {
    const { home, at, open } = project();
    writeFiles(home, { "outside/secret": "s" });
    symlinkSync("../outside", at("link"));
    const snapshots = await open({ include: ["link/secret"] });
    expect(await covered(snapshots)).toEqual(["link"]);
    expect(String(await snapshots.read(await treeOf(snapshots), "link"))).toBe("../outside");
  });

  it("round-trips unusual names", async () => {
    const names = ["new\nline", "-rf", "*?[a]", ":(top)x", 'q"\\', "日本語/💀", "...", " ", "\ufffd"];
    const { root, remove, open } = project(Object.fromEntries(names.map((name) => [name, name])), "git");
    const original = contents(root);
    const snapshots = await open();
    const tree = await treeOf(snapshots);
    expect((await snapshots.list(tree)).sort()).toEqual(names.toSorted());
    for (const name of names) remove(name);
    await snapshots.restore(tree, { paths: names });
    expect(contents(root)).toEqual(original);
  });

  it("round-trips a name that is not UTF-8, through JSON", async () => {
    const { root, open } = project();
    const file = Buffer.concat([Buffer.from(`${root}/é`), Buffer.from([0xff, 0xc3])]);
    try {
      writeFileSync(file, "x");
    } catch (error) {
      // APFS has no such names.
      return expect(error.code).toBe("EILSEQ");
    }
    const snapshots = await open();
    const tree = await treeOf(snapshots);
    const paths = JSON.parse(JSON.stringify(await snapshots.list(tree)));
    expect(paths).toEqual(["é\udcff\udcc3"]);
    rmSync(file);
    expect((await snapshots.restore(tree, { paths })).after).toBe(tree);
    expect(readdirSync(root, "buffer")).toEqual([file.subarray(Buffer.byteLength(root) + 1)]);
  });

  it("reports pipes and oversized files every time, without reading them", async () => {
    const { at, open } = project({ a: "a", huge: "" });
    execFileSync("mkfifo", [at("pipe")]);
    truncateSync(at("huge"), 101 * 1024 * 1024);
    const snapshots = await open({}, later);
    await snapshots.take();
    expect((await snapshots.take()).skipped).toEqual([
      { path: "huge", reason: "oversized" },
      { path: "pipe", reason: "special" },
    ]);
    expect(await covered(snapshots)).toEqual(["a"]);
  });
});

describe("the user's git", () => {
  it("is neither changed nor obeyed", async () => {
    const { home, root, at, write, open } = project({ a: "1\n2\n3\n4\n5\n" }, "git");
    const hook = `#!/bin/sh\ntouch ${home}/hook-ran\n`;
    writeFiles(home, {
      hook,
      ".gitconfig": `[core]\nfsmonitor = ${home}/hook\n[diff]\nnoprefix = true\nexternal = ${home}/hook\n[color]\nui = always\n`,
    });
    chmodSync(join(home, "hook"), 0o755);
    const before = contents(at(".git"));
    vi.stubEnv("HOME", home);
    for (const name of ["GIT_DIR", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_WORK_TREE", "GIT_EXTERNAL_DIFF"]) {
      vi.stubEnv(name, join(home, "elsewhere"));
    }
    const snapshots = await open();
    const base = await treeOf(snapshots);
    write({ a: "one\n2\n3\n4\n5\n" });
    const theirs = await treeOf(snapshots);
    expect(await snapshots.patch(base, theirs)).toMatch(/^diff --git a\/a b\/a\n.*\n\+one\n/s);
    write({ a: "1\n2\n3\n4\nfive\n" });
    await snapshots.merge({ base, theirs });
    expect(contents(root)).toEqual({ a: "one\n2\n3\n4\nfive\n" });
    expect(contents(at(".git"))).toEqual(before);
    expect(readdirSync(home).sort()).toEqual([".gitconfig", "hook", "root", "store"]);
  });

  it("is not needed to take, compare and restore", async () => {
    const { text, write, open } = project(manyFiles(50));
    vi.stubEnv("PATH", "/nonexistent");
    const snapshots = await open();
    const tree = await treeOf(snapshots);
    write({ "d0/f0.txt": "edited" });
    const { before } = await snapshots.restore(tree);
    expect(text("d0/f0.txt")).toContain("shared line");
    await expect(snapshots.patch(tree, before)).rejects.toMatchObject({ code: "git-unavailable" });
  });
});

describe("the store", () => {
  it("passes git's checks, and is still read after git repacks it with deltas", async () => {
    const files = { ...manyFiles(80), big: "0123456789".repeat(50_000) };
    const { store, write, open } = project(files);
    const snapshots = await open();
    const packed = await treeOf(snapshots);
    write({ loose: "x" });
    git(store, "update-ref", "refs/kept", await treeOf(snapshots));
    git(store, "update-ref", "refs/first", packed);
    expect(git(store, "fsck", "--full", "--strict")).toBe("");
    expect(String(await snapshots.read(packed, "big"))).toBe(files.big);
    git(store, "repack", "-a", "-d", "-f");
    for (const path of ["d0/f0.txt", "d1/f1.txt", "d2/f2.txt", "big"]) {
      expect(String(await snapshots.read(packed, path))).toBe(files[path]);
    }
  });

  it("gives the same id to takes that run at once, in one process or several", async () => {
    const { store, open } = project(manyFiles(300));
    const snapshots = await open();
    const children = [1, 2, 3].map(async () => (await callInChild(snapshots, { method: "take" })).value.tree);
    const trees = await Promise.all([...children, treeOf(snapshots), treeOf(snapshots), open().then(treeOf)]);
    expect(new Set(trees).size).toBe(1);
    expect(git(store, "ls-tree", "-r", trees[0]).trim().split("\n")).toHaveLength(300);
    git(store, "fsck", "--full");
  });

  it("is filled again after it was deleted", async () => {
    const { store, open } = project(manyFiles(60));
    const snapshots = await open({}, later);
    const tree = await treeOf(snapshots);
    rmSync(store, { recursive: true });
    expect(await snapshots.has(tree)).toBe(false);
    expect(await treeOf(snapshots)).toBe(tree);
    expect(String(await snapshots.read(tree, "d0/f0.txt"))).toContain("shared");
  });

  it("does not believe a damaged stat cache", async () => {
    const { store, open } = project(manyFiles(60));
    const tree = await treeOf(await open({}, later));
    const [name] = readdirSync(join(store, "stat-cache"));
    const damaged = contents(join(store, "stat-cache"))[name].replace("f0.txt", "fX.txt");
    writeFileSync(join(store, "stat-cache", name), damaged, "latin1");
    expect(await treeOf(await open({}, later))).toBe(tree);
  });

  it("remembers nothing of a take that could not write", async () => {
    const { store, write, open } = project({ a: "1" });
    const snapshots = await open({}, later);
    await snapshots.take();
    write({ b: "2" });
    rmSync(join(store, "tmp"), { recursive: true });
    await expect(snapshots.take()).rejects.toMatchObject({ code: "workspace-io" });
    expect(String(await snapshots.read(await treeOf(snapshots), "b"))).toBe("2");
  });

  it("is left out when it lies inside the root", async () => {
    const { root, at, open } = project({ a: "1" });
    const snapshots = openSnapshots({ root, store: at("state/store"), rules: (await open()).rules });
    await snapshots.take();
    expect(await covered(snapshots)).toEqual(["a"]);
    expect(() => openSnapshots({ ...snapshots, store: root })).toThrow(/holds the root/);
  });

  it("names what is wrong with an id, an object or a root", async () => {
    const { root, store, open } = project({ a: "1" });
    const snapshots = await open();
    const tree = await treeOf(snapshots);
    expect(await snapshots.has("--help")).toBe(false);
    expect(await snapshots.read(tree, "a/b")).toBeUndefined();
    await expect(snapshots.list("--help")).rejects.toMatchObject({ code: "invalid-tree" });
    await expect(snapshots.restore("1".repeat(40))).rejects.toMatchObject({ code: "snapshot-missing" });
    const blob = git(store, "rev-parse", `${tree}:a`).trim();
    const file = join(store, "objects", blob.slice(0, 2), blob.slice(2));
    rmSync(file);
    writeFileSync(file, "junk");
    await expect(snapshots.read(tree, "a")).rejects.toMatchObject({ code: "snapshot-damaged" });
    rmSync(root, { recursive: true });
    await expect(snapshots.take()).rejects.toMatchObject({ code: "workspace-missing" });
  });
});

describe("patch", () => {
  it("is taken by git apply, with binary files, other encodings, modes, links and swaps", async () => {
    const latin1 = (text) => Buffer.from(text, "latin1");
    const files = { text: "a\r\n", bin: latin1("\0\x01"), old: latin1("caf\xe9\n"), swap: "f", "é\n": "1", run: "" };
    const [source, target] = [project(files), project(files, "unborn")];
    const snapshots = await source.open();
    const from = await treeOf(snapshots);
    source.remove("swap");
    source.write({
      text: "b\r\ndiff --git x",
      bin: latin1("\0\xff"),
      old: latin1("th\xe9\n"),
      "swap/x": "d",
      "é\n": "2",
    });
    chmodSync(source.at("run"), 0o755);
    symlinkSync("text", source.at("link"));
    const patch = await snapshots.patch(from, await treeOf(snapshots));
    expect(patch).toContain("+b\r\n");
    writeFiles(target.home, { patch });
    git(target.root, "apply", "../patch");
    expect(contents(target.root)).toEqual(contents(source.root));
  });

  it("takes paths literally", async () => {
    const { root, open } = project({}, "git");
    const snapshots = await open();
    const from = await treeOf(snapshots);
    commit(root, { "*": "star\n", other: "other\n" });
    const to = await treeOf(snapshots);
    expect((await snapshots.patch(from, to, { paths: ["*"] })).match(/^diff .*/gm)).toEqual(["diff --git a/* b/*"]);
    expect(await snapshots.patch(from, to, { paths: [] })).toBe("");
  });
});
