import { chmodSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { writeFiles } from "@dogged/testkit";
import { expect, it } from "vitest";
import { openSnapshots } from "../src/index.js";
import { callInChild, contents, project, treeOf } from "./helpers.js";

const lines = (text) => `${[...text].join("\n")}\n`;

/** Our side holds `ours`; the other two are trees from other roots that share the store. */
async function sides(baseFiles, ours, theirFiles) {
  const place = project(ours);
  const snapshots = await place.open();
  const rules = (await project().open()).rules;
  const store = (files) => treeOf(openSnapshots({ root: project(files).root, store: place.store, rules }));
  return { ...place, snapshots, trees: { base: await store(baseFiles), theirs: await store(theirFiles) } };
}

it("keeps the changes of both sides, down to lines and modes", async () => {
  const { root, at, snapshots, trees } = await sides(
    { both: lines("abcde"), gone: "1", same: "1", toFolder: "1", "toFile/a": "1" },
    { both: lines("Abcde"), gone: "1", same: "2", toFolder: "1", "toFile/a": "1", mine: "2" },
    { both: lines("abcdE"), same: "2", "toFolder/a": "3", toFile: "3" },
  );
  chmodSync(at("both"), 0o755);
  const { conflicts, applied, after } = await snapshots.merge(trees);
  expect(conflicts).toEqual([]);
  expect(applied.map(({ path }) => path)).toEqual(["both", "gone", "toFile", "toFile/a", "toFolder", "toFolder/a"]);
  expect(contents(root)).toEqual({
    both: `(x) ${lines("AbcdE")}`,
    same: "2",
    "toFolder/a": "3",
    toFile: "3",
    mine: "2",
  });
  expect(await snapshots.merge(trees)).toEqual({ before: after, after, applied: [], conflicts: [] });
});

it.each([
  ["the same line", { f: "1\n" }, { f: "ours\n" }, { f: "theirs\n" }, "both-modified"],
  ["a binary file", { f: lines("\0bcde") }, { f: lines("\0Bcde") }, { f: lines("\0bcdE") }, "both-modified"],
  ["an untracked file", {}, { f: "ours" }, { f: "theirs" }, "both-added"],
  ["an ignored file", {}, { ".gitignore": "f\n", f: "ours" }, { f: "theirs" }, "both-added"],
  ["our deletion", { f: "1" }, {}, { f: "theirs" }, "modified-and-deleted"],
  ["our folder", {}, { "f/a": "ours" }, { f: "theirs" }, "obstructed"],
  ["our folder of ignored files", {}, { ".gitignore": "a\n", "f/a": "ours" }, { f: "theirs" }, "obstructed"],
  ["our file where they have a folder", {}, { d: "ours" }, { "d/f": "theirs" }, "obstructed"],
])("loses neither side in a conflict with %s", async (_, base, ours, theirs, reason) => {
  const { root, snapshots, trees } = await sides(base, ours, { ...theirs, clean: "3" });
  const [[path, content]] = Object.entries(theirs);
  for (const _ of ["first", "repeat"]) {
    const { conflicts } = await snapshots.merge(trees);
    expect(conflicts).toEqual([{ path, reason, theirsAt: expect.any(String) }]);
    expect(readFileSync(conflicts[0].theirsAt, "utf8")).toBe(content);
    expect(contents(root)).toEqual({ ...ours, clean: "3" });
  }
});

it("keeps our edit of a file that they deleted or made a folder", async () => {
  const { root, snapshots, trees } = await sides({ f: "1" }, { f: "ours" }, { "f/a": "theirs" });
  expect((await snapshots.merge(trees)).conflicts).toEqual([
    { path: "f", reason: "modified-and-deleted" },
    { path: "f/a", reason: "obstructed", theirsAt: expect.any(String) },
  ]);
  expect(contents(root)).toEqual({ f: "ours" });
});

it("does not write through our link to a folder", async () => {
  const { home, at, snapshots, trees } = await sides({}, {}, { "d/a": "theirs" });
  writeFiles(home, { "outside/a": "outside" });
  symlinkSync("../outside", at("d"));
  expect((await snapshots.merge(trees)).conflicts).toMatchObject([{ path: "d/a", reason: "obstructed" }]);
  expect(contents(join(home, "outside"))).toEqual({ a: "outside" });
});

it("foretells the result in a dry run, and changes nothing", async () => {
  const ours = { a: lines("Abcde"), b: "ours" };
  const { root, snapshots, trees } = await sides({ a: lines("abcde") }, ours, { a: lines("abcdE"), b: "theirs" });
  const dry = await snapshots.merge({ ...trees, dryRun: true });
  expect(contents(root)).toEqual(ours);
  expect(dry.conflicts).toEqual([{ path: "b", reason: "both-added" }]);
  expect(await snapshots.merge(trees)).toMatchObject(dry);
});

it.each([1, 2, 3])("finishes after a kill before file %d", async (killAt) => {
  const three = (text) => ({ a: lines(text), b: lines(text), c: lines(text) });
  const { root, snapshots, trees } = await sides(three("abcde"), three("Abcde"), three("abcdE"));
  const outcome = await callInChild(snapshots, { method: "merge", args: [trees], killBelow: root, killAt });
  expect(outcome).toEqual({ killed: true });
  expect((await snapshots.merge(trees)).conflicts).toEqual([]);
  expect(contents(root)).toEqual(three("AbcdE"));
});

it("does not merge lines a second time into their own result", async () => {
  const { text, snapshots, trees } = await sides({ f: lines("bbaab") }, { f: lines("baab") }, { f: lines("bbaaab") });
  expect((await snapshots.merge(trees)).conflicts).toEqual([]);
  const merged = text("f");
  expect(await snapshots.merge(trees)).toMatchObject({ applied: [], conflicts: [] });
  expect(text("f")).toBe(merged);
});
