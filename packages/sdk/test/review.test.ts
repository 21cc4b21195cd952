import { renderedText } from "@dogged/core";
import { writeFiles } from "@dogged/testkit";
import { expect, onTestFinished, test } from "vitest";
import { renderDigest } from "../src/digest/render.js";
import { reportMarkdown } from "../src/index.js";
import { FIX, repository } from "./repository.js";

test("a review shows the edits in a goal's worktree that apply would bring besides its change", async () => {
  const { dogged } = await repository(onTestFinished);
  const { worktree } = await dogged.goal({ ...FIX, id: "g", worktree: true });
  const paths = async (trees?) => (await dogged.changedFiles({ id: "g", trees })).files.map(({ path }) => path);
  expect((await dogged.review({ id: "g" })).besides).toBeUndefined();

  writeFiles(worktree, { "by-hand.txt": "mine\n" });
  const { besides } = await dogged.review({ id: "g" });
  expect([await paths(), await paths(besides)]).toEqual([["fixed"], ["by-hand.txt"]]);
});

test("a check is no evidence for what a later step changed, and none at all once it has failed", async () => {
  const calls = ["touch a", "test -e a", "test -e README.md", "rm a; touch b", "test -e a", "test -e b"];
  const script = `export default async (ctx) => { for (const call of ${JSON.stringify(calls)}) await ctx.run(call); };`;
  const { dogged } = await repository(onTestFinished, { "s.mjs": script });
  await dogged.run({ file: "s.mjs", id: "r" });
  const report = await dogged.report({ id: "r" });
  expect(report.evidence).toMatchObject({
    checks: ["test -e README.md", "test -e b"],
    outdated: ["test -e README.md"],
  });
  expect(reportMarkdown(report)).toContain(
    "Checks passed: test -e b\n- Passed only before later changes: test -e README.md",
  );
  expect(renderedText(renderDigest(await dogged.digest({})))).toContain(
    "passed test -e b, changed after it passed test -e README.md",
  );
});
