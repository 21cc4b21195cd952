import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { writeFiles } from "@dogged/testkit";
import { afterAll, beforeAll, expect, it, vi } from "vitest";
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

async function replacedAfter(steps) {
  const { root } = project();
  cpSync(template, root, { recursive: true });
  git(root, "update-index", "--refresh");
  const mark = headMarkSchema.parse(JSON.parse(JSON.stringify(await markHead(root))));
  for (const [n, step] of steps.split("; ").entries()) {
    const [word, ...rest] = step.split(" ");
    if (word === "edit") writeFiles(root, { [rest[0]]: `edit ${n}\n` });
    else if (word === "save") commit(root, { [rest[0]]: `save ${n}\n` });
    else if (word === "failing") expect(() => git(root, ...rest)).toThrow();
    else git(root, word, ...rest);
  }
  return replacedByCheckout(root, mark, PATHS);
}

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
  expect(await replacedAfter(steps)).toEqual(expected);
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
  expect(await replacedAfter(steps)).toEqual([]);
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
