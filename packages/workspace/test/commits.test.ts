import { chmodSync, readdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { writeFiles } from "@dogged/testkit";
import { describe, expect, it } from "vitest";
import {
  advanceBranch,
  assertMovable,
  branchTip,
  createWorktreeAt,
  mergeIntoFiles,
  openCheckout,
  openSnapshots,
  stageChanges,
  unseenChanges,
} from "../src/index.js";
import { commit, contents, git, project, treeOf } from "./helpers.js";

const tip = (root, ref = "HEAD") => git(root, "rev-parse", ref).trim();

function repository(files) {
  const p = project(files, "git");
  for (const setting of [
    ["user.name", "Test"],
    ["user.email", "test@example.com"],
  ])
    git(p.root, "config", ...setting);
  return p;
}

/** Commits whatever `change` does on a new branch, and goes back to `main`. */
function branch({ root }, name, change) {
  git(root, "switch", "-c", name);
  commit(root, change() ?? {});
  git(root, "switch", "main");
  return tip(root, name);
}

async function worktreeAt(p, ref = "HEAD", options = {}) {
  const [source, directory] = [await p.open(options), join(p.home, "worktree")];
  const at = tip(p.root, ref);
  const start = { commit: at, tree: await createWorktreeAt({ source, directory, commit: at }) };
  const snapshots = openSnapshots({ root: directory, store: p.store, rules: source.rules });
  const checkout = openCheckout(directory);
  const stage = async (more = {}) => stageChanges(checkout, snapshots, { ...start, ...more }, await treeOf(snapshots));
  return { source, directory, start, snapshots, checkout, stage, write: (files) => writeFiles(directory, files) };
}

describe("a worktree's changes, staged", () => {
  it("are not held up by a killed git's lock, and are refused once the worktree's link is gone", async () => {
    const w = await worktreeAt(repository({ file: "1\n" }));
    writeFiles(git(w.directory, "rev-parse", "--absolute-git-dir").trim(), { "index.lock": "" });
    w.write({ file: "2\n" });
    expect(git(w.directory, "show", `${await w.stage()}:file`)).toBe("2\n");

    rmSync(join(w.directory, ".git"));
    await expect(w.stage()).rejects.toMatchObject({ code: "not-a-worktree" });
  });

  it("are what `git add` would take, whatever their names, modes and filters, and whatever the index held", async () => {
    const attributes = "*.bat text eol=crlf\n*.up filter=upper\n";
    const p = repository({
      ".gitattributes": attributes,
      file: "1\n",
      "folder/a": "1\n",
      "run.sh": "1\n",
      gone: "1\n",
    });
    git(p.root, "config", "filter.upper.clean", "tr a-z A-Z");
    p.write({ uncommitted: "mine\n" });
    const w = await worktreeAt(p);
    for (const path of ["file", "folder", "gone"]) rmSync(join(w.directory, path), { recursive: true });
    const odd = ["-n", ":(glob)*", "two\nlines", 'q"uote ü', "file/inner", "folder"];
    w.write({
      ...Object.fromEntries(odd.map((name) => [name, "x\n"])),
      "a.bat": "one\r\n",
      "a.up": "low\n",
      staged: "1\n",
    });
    git(w.directory, "add", "staged");
    rmSync(join(w.directory, "staged"));
    chmodSync(join(w.directory, "run.sh"), 0o755);
    symlinkSync("nowhere", join(w.directory, "link"));

    const tree = await w.stage();

    expect(git(w.directory, "show", `${tree}:a.bat`, `${tree}:a.up`)).toBe("one\nLOW\n");
    expect(git(w.directory, "ls-tree", tree)).toMatch(/120000 .*\tlink\n.*100755 [^\n]*\trun\.sh/s);
    expect(git(w.directory, "ls-tree", tree)).not.toContain("uncommitted");
    git(w.directory, "add", "--all");
    expect(git(w.directory, "write-tree").trim()).toBe(tree);
  });

  it("leave out an ignored file that is only watched, and hold one that the commit tracks", async () => {
    const p = repository({ ".gitignore": ".env\n*.lock\n" });
    branch(p, "other", () => {
      p.write({ "deps.lock": "1\n" });
      git(p.root, "add", "--force", "deps.lock");
    });
    const w = await worktreeAt(p, "other", { version: 2, include: [".env"] });
    w.write({ ".env": "SECRET=1\n", "deps.lock": "2\n" });
    expect(git(p.root, "diff", "--name-only", "other", await w.stage())).toBe("deps.lock\n");
  });

  it("keep a submodule and a merged move of it, and refuse a change inside it", async () => {
    const [library, p] = [repository({ "lib.txt": "1\n" }), repository({})];
    git(p.root, "-c", "protocol.file.allow=always", "submodule", "add", library.root, "lib");
    commit(p.root);
    const moved = branch(p, "moved", () => commit(p.at("lib"), { "lib.txt": "2\n" }));
    git(p.root, "submodule", "update");
    const w = await worktreeAt(p, "HEAD", { version: 2 });
    expect(readFileSync(join(w.directory, "lib/lib.txt"), "utf8")).toBe("1\n");
    expect(await w.stage()).toBe(tip(p.root, "HEAD^{tree}"));

    await mergeIntoFiles(w.checkout, w.start.commit, [moved]);
    const unseen = await unseenChanges(w.checkout, w.snapshots, w.start, await treeOf(w.snapshots));
    expect(await w.stage({ unseen })).toBe(tip(p.root, "moved^{tree}"));

    w.write({ "lib/lib.txt": "3\n" });
    await expect(w.stage()).rejects.toMatchObject({ code: "nested-repository" });
  });

  it("stay when the worktree is asked for again", async () => {
    const w = await worktreeAt(repository({ a: "1\n" }));
    w.write({ a: "2\n" });
    expect(await createWorktreeAt({ source: w.source, directory: w.directory, commit: w.start.commit })).toBe(
      w.start.tree,
    );
    expect(contents(w.directory)).toEqual({ a: "2\n" });
  });
});

describe("commits that are merged into the files", () => {
  it("keep both sides' additions at one place, and name the files that really conflict", async () => {
    const p = repository({ list: "a\r\nz\r\n", same: "1\n", deleted: "1\n" });
    const one = branch(p, "one", () => ({ list: "a\r\nöne\r\nz\r\n", same: "one\n", deleted: "changed\n" }));
    const two = branch(p, "two", () => {
      p.remove("deleted");
      return { list: "a\r\ntwo\r\nz\r\n", same: "two\n" };
    });
    const w = await worktreeAt(p);

    expect(await mergeIntoFiles(w.checkout, w.start.commit, [one, two])).toEqual(["deleted", "same"]);

    const read = (path) => readFileSync(join(w.directory, path), "utf8");
    expect([read("list"), read("deleted")]).toEqual(["a\r\nöne\r\ntwo\r\nz\r\n", "changed\n"]);
    expect(read("same")).toMatch(/^<{7} .*one.*two.*>{7} /s);
    expect([tip(w.directory), readdirSync(w.directory).sort()]).toEqual([
      w.start.commit,
      [".git", "deleted", "list", "same"],
    ]);
  });
});

describe("a branch", () => {
  it("is only ever moved forward from where it was found", async () => {
    const p = repository({});
    const checkout = openCheckout(p.root);
    const [start, ours, theirs] = [tip(p.root), branch(p, "a", () => ({ a: "1" })), branch(p, "b", () => ({ b: "1" }))];
    const move = async (name, found) => [
      await advanceBranch(checkout, { name, found, to: ours }),
      await branchTip(checkout, name),
    ];
    expect([await move("new"), await move("new")]).toEqual([
      [true, ours],
      [true, ours],
    ]);
    expect(await move("b", start)).toEqual([false, theirs]);
    git(p.root, "branch", "reset", start);
    expect(await move("reset", theirs)).toEqual([false, start]);
    await expect(move("main", start)).rejects.toMatchObject({ code: "branch-checked-out" });
    expect(tip(p.root)).toBe(start);
  });

  it("is refused if git could not make it, or it is checked out anywhere", async () => {
    const p = repository({});
    git(p.root, "worktree", "add", "-b", "team/busy", join(p.home, "other"));
    git(p.root, "symbolic-ref", "refs/heads/alias", "refs/heads/main");
    const codeOf = (name) => assertMovable(openCheckout(p.root), name).catch(({ code }) => code);
    for (const name of ["-f", "a b", "a..b", "HEAD", "refs/heads/x", "team", "main/x", "alias"])
      expect(await codeOf(name), name).toBe("invalid-branch");
    expect([await codeOf("team/busy"), await codeOf("team/free")]).toEqual(["branch-checked-out", undefined]);
  });
});
