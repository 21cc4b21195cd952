import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { writeFiles } from "@dogged/testkit";
import { describe, expect, it, vi } from "vitest";
import { findWorkspace, freezeRules, openSnapshots, snapshotRulesSchema } from "../src/index.js";
import { commit, covered, git, project } from "./helpers.js";

describe("frozen rules", () => {
  it("neither reveal nor hide a file when ignore files change later", async () => {
    const { root, store, write } = project({ ".gitignore": ".env\n", ".env": "secret", "src/a": "a" }, "git");
    const rules = snapshotRulesSchema.parse(JSON.parse(JSON.stringify(await freezeRules(root))));
    write({ ".gitignore": "b\n", "src/.gitignore": "*\n", ".git/info/exclude": "*\n", b: "b" });
    expect(await covered(openSnapshots({ root, store, rules }))).toEqual([
      ".gitignore",
      "b",
      "src/.gitignore",
      "src/a",
    ]);
  });

  it.each([
    { ".config/git/ignore": "*.global\n*.kept\n" },
    { ".gitconfig": "[core]\nexcludesFile = ~/mine\n", mine: "*.global\n*.kept\n" },
  ])("hold global excludes and info/exclude, in git's order", async (global) => {
    const { home, write, open } = project({ "a.global": "", "a.local": "", "a.kept": "", "b.local": "" }, "unborn");
    writeFiles(home, global);
    write({ ".git/info/exclude": "*.local\n!*.kept\n", ".gitignore": "!b.local\n" });
    vi.stubEnv("HOME", home);
    expect(await covered(await open())).toEqual([".gitignore", "a.kept", "b.local"]);
  });

  it("cover tracked files even if ignored", async () => {
    const { write, open } = project({ "dist/deep/kept": "", "kept.log": "" }, "git");
    write({ ".gitignore": "dist/\n*.log\n", "dist/deep/other": "", "other.log": "" });
    expect(await covered(await open())).toEqual([".gitignore", "dist/deep/kept", "kept.log"]);
  });

  it("follow core.ignoreCase", async () => {
    const { root, open } = project({ ".gitignore": "*.log\n", "A.LOG": "" }, "unborn");
    git(root, "config", "core.ignoreCase", "true");
    expect(await covered(await open())).toEqual([".gitignore"]);
  });

  it("apply .gitignore outside git, and leave out node_modules", async () => {
    const { open } = project({ ".gitignore": "*.log\n", "a.log": "", a: "", "sub/node_modules/x/i.js": "" });
    expect(await covered(await open())).toEqual([".gitignore", "a"]);
  });

  it.each([
    ["CRLF", Buffer.from("a\r\né\r\n")],
    ["a BOM", Buffer.from("\ufeffa\né")],
    ["UTF-16LE", Buffer.from("\ufeffa\r\né\r\n", "utf16le")],
    ["UTF-16BE", Buffer.from("\ufeffa\né\n", "utf16le").swap16()],
  ])("read an ignore file saved with %s", async (_, bytes) => {
    const { open } = project({ ".gitignore": bytes, a: "", é: "", b: "" });
    expect(await covered(await open())).toEqual([".gitignore", "b"]);
  });

  it("match a pattern with many stars against a long name", async () => {
    const name = "a".repeat(200);
    const { open } = project({ ".gitignore": `${"*a".repeat(30)}*b\n`, [name]: "", [`${name}b`]: "" });
    expect(await covered(await open())).toEqual([".gitignore", name]);
  });
});

describe("include and exclude", () => {
  const files = {
    ".gitignore": "*\n",
    "gen/a.snap": "",
    "gen/a.js": "",
    "node_modules/p/b.snap": "",
    ".git/c.snap": "",
  };

  it.each([
    [["**/*.snap"], ["gen/a.snap"]],
    [["**"], [".gitignore", "gen/a.js", "gen/a.snap"]],
    [["gen", "!**/*.js"], ["gen/a.snap"]],
    [["node_modules/**/*.snap"], ["node_modules/p/b.snap"]],
    [["**/*.snap", "node_modules/q"], ["gen/a.snap"]],
    [["{node_modules/p,gen}/*.{snap,js}"], ["gen/a.js", "gen/a.snap", "node_modules/p/b.snap"]],
    [["{node_modules/q,**/*.snap}"], ["gen/a.snap"]],
    [[".git/*.snap"], [".git/c.snap"]],
  ])("%j covers %j", async (include, expected) => {
    expect(await covered(await project(files, "unborn").open({ include }))).toEqual(expected);
  });

  it("covers an included file that appears later", async () => {
    const { write, open } = project({ ".gitignore": "*\n" });
    const snapshots = await open({ include: ["out/**/x"] });
    await snapshots.take();
    write({ "out/deep/x": "" });
    expect(await covered(snapshots)).toEqual(["out/deep/x"]);
  });

  it("never covers an excluded folder", async () => {
    const { open } = project({ "state/a": "", "statement/a": "" }, "git");
    expect(await covered(await open({ include: ["state"], exclude: ["./state/"] }))).toEqual(["statement/a"]);
  });
});

describe("other repositories", () => {
  it("are skipped and reported, with or without a commit, as are submodules", async () => {
    const { root, at, write, open } = project({ a: "" }, "git");
    write({ "module/m": "" });
    git(at("module"), "init");
    commit(at("module"));
    commit(root);
    write({ "unborn/u": "" });
    git(at("unborn"), "init");
    const snapshots = await open({ include: ["**"] });
    const { tree, skipped } = await snapshots.take();
    expect(await snapshots.list(tree)).toEqual(["a"]);
    expect(skipped).toEqual(["module", "unborn"].map((path) => ({ path, reason: "nested-repository" })));
    expect(await covered(await open({ include: ["module/m"] }))).toEqual(["a", "module/m"]);
  });

  it("cannot hide a folder's files by appearing later", async () => {
    const { at, write, open } = project({ "test/a": "" }, "git");
    const snapshots = await open();
    git(at("test"), "init");
    write({ "test/b": "" });
    expect(await covered(snapshots)).toEqual(["test/a", "test/b"]);
    expect((await snapshots.take()).skipped).toEqual([{ path: "test/.git", reason: "nested-repository" }]);
    expect(await covered(await open())).toEqual(["test/a", "test/b"]);
  });
});

describe("findWorkspace", () => {
  it("finds the real top level from a subfolder or a link, without git", async () => {
    const { home, root, at } = project({ "a/b/c": "" }, "unborn");
    symlinkSync(at("a"), join(home, "link"));
    vi.stubEnv("PATH", "/nonexistent");
    expect(await findWorkspace(join(home, "link/b"))).toEqual({ root, git: true, mainRoot: root });
  });

  it("finds the main checkout of a linked worktree", async () => {
    const { home, root } = project({ "a/b": "" }, "git");
    git(root, "worktree", "add", "../linked");
    expect(await findWorkspace(join(home, "linked/a"))).toEqual({
      root: join(home, "linked"),
      git: true,
      mainRoot: root,
    });
  });

  it("takes a submodule for a workspace of its own", async () => {
    const { home, root, at } = project({}, "git");
    git(root, "-c", "protocol.file.allow=always", "submodule", "add", project({ m: "" }, "git").root, "module");
    git(at("module"), "worktree", "add", join(home, "linked"));
    expect(await findWorkspace(at("module"))).toEqual({ root: at("module"), git: true, mainRoot: at("module") });
    expect((await findWorkspace(join(home, "linked"))).mainRoot).toBe(at("module"));
  });

  it("is not misled by a .git that is no repository", async () => {
    const { at } = project({ "a/.git": "junk" });
    mkdirSync(at(".git"));
    expect(await findWorkspace(at("a"))).toEqual({ root: at("a"), git: false, mainRoot: at("a") });
  });

  it.each([true, false])("works under an ignored parent (own repository: %s)", async (isRepository) => {
    const { store, at } = project({ ".gitignore": "ignored/\n*.txt\n", "ignored/work/a.txt": "" }, "git");
    const root = at("ignored/work");
    if (isRepository) git(root, "init");
    expect(await findWorkspace(root)).toEqual({ root, git: isRepository, mainRoot: root });
    expect(await covered(openSnapshots({ root, store, rules: await freezeRules(root) }))).toEqual(["a.txt"]);
  });

  it("refuses what is not a directory", async () => {
    const { at } = project({ file: "" });
    for (const name of ["file", "absent"]) {
      await expect(findWorkspace(at(name))).rejects.toMatchObject({ code: "workspace-missing" });
    }
  });
});
