import { cpSync, mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { writeFiles } from "@dogged/testkit";
import { afterAll, beforeAll, describe, expect, it, vi } from "vitest";
import { headMarkSchema, markHead, replacedByCheckout } from "../src/index.js";
import { commit, git, project } from "./helpers.js";

const PATHS = ["own", "foreign", "local", "still"];
let template: string;

// `ahead` continues `main`; `apart` left it one commit earlier. Both change only "foreign".
beforeAll(() => {
  template = mkdtempSync(join(tmpdir(), "dogged-test-"));
  git(template, "init", "--template=");
  commit(template, Object.fromEntries(PATHS.map((path) => [path, "1\n"])));
  git(template, "switch", "-c", "apart");
  commit(template, { foreign: "apart\n" });
  git(template, "switch", "main");
  commit(template, { local: "2\n" });
  git(template, "switch", "-c", "ahead");
  commit(template, { foreign: "ahead\n" });
  git(template, "switch", "main");
});
afterAll(() => rmSync(template, { recursive: true }));

/** Each turns a copy of the template into a repository of its kind. */
const KINDS = {
  "a reflog file": () => undefined,
  // A git that cannot migrate keeps its files, and the folder alone makes it be asked.
  "a reftable": (root) =>
    git(root, "--list-cmds=main").split("\n").includes("refs")
      ? git(root, "refs", "migrate", "--ref-format=reftable")
      : mkdirSync(join(root, ".git", "reftable")),
  "reflogs off": (root) => {
    git(root, "config", "core.logAllRefUpdates", "false");
    rmSync(join(root, ".git", "logs"), { recursive: true });
  },
};

function copyTemplate(root, kind) {
  cpSync(template, root, { recursive: true });
  git(root, "update-index", "--refresh");
  KINDS[kind](root);
}

const storedMark = async (...args) => headMarkSchema.parse(JSON.parse(JSON.stringify(await markHead(...args))));

async function replacedAfter(kind, steps) {
  const { root } = project();
  copyTemplate(root, kind);
  const mark = await storedMark(root);
  expect("asked" in mark).toBe(kind !== "a reflog file");
  for (const [n, step] of steps.split("; ").entries()) {
    const [word, ...rest] = step.split(" ");
    if (word === "edit") writeFiles(root, { [rest[0]]: `edit ${n}\n` });
    else if (word === "save") commit(root, { [rest[0]]: `save ${n}\n` });
    else if (word === "reflog" && kind === "reflogs off") continue;
    else if (word === "failing") expect(() => git(root, ...rest)).toThrow();
    else git(root, word, ...rest);
  }
  return replacedByCheckout(root, mark, PATHS);
}

describe.each(Object.keys(KINDS))("with %s", (kind) => {
  it.each([
    ["checkout ahead", ["foreign"]],
    ["switch apart", ["foreign", "local"]],
    ["pull --ff-only . ahead", ["foreign"]],
    ["reset --hard HEAD~1", ["local"]],
    ["save own; merge apart", ["foreign"]],
    ["save own; pull --no-rebase . ahead", ["foreign"]],
    ["save own; pull --rebase . ahead", ["foreign"]],
    ["save own; rebase apart", ["foreign"]],
    ["switch ahead; save own", ["foreign"]],
    ["save foreign; failing merge ahead", ["foreign"]],
    ["save foreign; failing merge ahead; save foreign", ["foreign"]],
    ["switch ahead; reflog delete HEAD@{5}", ["foreign"]],
  ])("blames the checkout after: %s", async (steps, expected) => {
    expect(await replacedAfter(kind, steps)).toEqual(expected);
  });

  it.each([
    "edit own",
    "save own",
    "edit local; commit --amend --all --no-edit",
    "switch -c work; save own",
    "switch -c work; save own; switch main; merge work",
    "switch -c work; save local; switch main; save own; merge work",
    "switch -c work; edit local; commit --amend --all --no-edit; switch main; reset --hard work",
    "switch -c work; save own; switch main; save local; switch work; rebase main",
    "save own; save own; reset --hard HEAD~1",
    "switch ahead; switch main; save foreign",
    "edit own; stash; stash pop",
  ])("blames no checkout after: %s", async (steps) => {
    expect(await replacedAfter(kind, steps)).toEqual([]);
  });

  it.each(["git", "plain"])("tells a checkout from an edit in a repository nested in a %s root", async (outer) => {
    const { root, at } = project({ foreign: "1" }, outer);
    copyTemplate(at("lib/a"), kind);
    const mark = await storedMark(root, ["lib/a"]);
    git(at("lib/a"), "merge", "ahead");
    commit(at("lib/a"), { own: "2" });
    expect(await replacedByCheckout(root, mark, ["foreign", "lib/a/own", "lib/a/foreign"])).toEqual(["lib/a/foreign"]);
  });
});

it("blames a submodule's update, and its first checkout", async () => {
  const { root, at } = project({}, "git");
  const submodule = (...args) => git(root, "-c", "protocol.file.allow=always", "submodule", ...args);
  const paths = ["lib/own", "lib/foreign"];
  const absent = await storedMark(root, ["lib"]);
  submodule("add", template, "lib");
  expect(await replacedByCheckout(root, absent, paths)).toEqual(paths);
  commit(root);
  git(at("lib"), "switch", "ahead");
  const mark = await storedMark(root, ["lib"]);
  submodule("update");
  expect(await replacedByCheckout(root, mark, paths)).toEqual(["lib/foreign"]);
});

it("works with a stored mark of a reflog that was empty", async () => {
  const { root } = project({}, "unborn");
  git(root, "pull", template, "main");
  expect(await replacedByCheckout(root, headMarkSchema.parse({ length: 0, last: "", time: 0 }), PATHS)).toEqual(PATHS);
});

it("works before the first commit", async () => {
  const [own, pulled] = [project({}, "unborn"), project({}, "unborn")];
  const mark = await markHead(own.root);
  commit(own.root, { own: "1" });
  git(pulled.root, "pull", own.root, "main");
  expect(await replacedByCheckout(own.root, mark, PATHS)).toEqual([]);
  expect(await replacedByCheckout(pulled.root, mark, PATHS)).toEqual(["own"]);
});

it("has no mark outside git, and starts no git while HEAD only gains commits", async () => {
  expect(await markHead(project().root)).toBeUndefined();
  const { root } = project({ own: "1" }, "git");
  const mark = await markHead(root);
  commit(root, { own: "2" });
  vi.stubEnv("PATH", "/nonexistent");
  expect(await markHead(root)).not.toEqual(mark);
  expect(await replacedByCheckout(root, mark, PATHS)).toEqual([]);
});
