import { writeFiles } from "@dogged/testkit";
import { expect, onTestFinished, test } from "vitest";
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
