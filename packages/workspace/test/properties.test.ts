import { chmodSync, mkdirSync, readdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { writeFiles } from "@dogged/testkit";
import fc from "fast-check";
import { expect, it } from "vitest";
import { contents, covered, git, project, treeOf } from "./helpers.js";

const settings = (numRuns) => ({ seed: 20_300_101, numRuns });
const pathsOf = (...names) =>
  fc.array(fc.constantFrom(...names), { minLength: 1, maxLength: 3 }).map((parts) => parts.join("/"));

/** Drops each entry that would need an earlier file to be a folder, or the reverse. */
const compatible = (entries) =>
  entries.filter(([path], index) =>
    entries.slice(0, index).every(([other]) => !`${path}/`.startsWith(`${other}/`) && !other.startsWith(`${path}/`)),
  );

const file = fc.tuple(fc.constantFrom("file", "executable", "link"), fc.constantFrom("a", "..", "x\r\n", "é"));
const tree = fc.array(fc.tuple(pathsOf("a", "a.b", "a-", "b\n", "é"), file), { maxLength: 12 }).map(compatible);

function lay(root, entries) {
  for (const name of readdirSync(root)) if (name !== ".git") rmSync(join(root, name), { recursive: true });
  for (const [path, [kind, content]] of entries) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    if (kind === "link") symlinkSync(content, join(root, path));
    else writeFileSync(join(root, path), content);
    if (kind === "executable") chmodSync(join(root, path), 0o755);
  }
  return contents(root);
}

it("diffs, restores and merges any two trees", async () => {
  const { root, open } = project();
  const snapshots = await open();
  const property = fc.asyncProperty(tree, tree, async (first, second) => {
    const a = lay(root, first);
    const from = await treeOf(snapshots);
    const b = lay(root, second);
    const to = await treeOf(snapshots);
    const expected = Object.keys({ ...a, ...b })
      .filter((path) => a[path] !== b[path])
      .sort()
      .map((path) => ({ path, kind: path in a ? (path in b ? "modified" : "deleted") : "added" }));
    expect(await snapshots.diff(from, to)).toEqual(expected);
    expect(await snapshots.restore(from)).toMatchObject({ before: to, after: from });
    expect(contents(root)).toEqual(a);
    expect(await snapshots.merge({ base: from, theirs: to })).toEqual({
      before: from,
      after: to,
      applied: expected,
      conflicts: [],
    });
    expect(contents(root)).toEqual(b);
  });
  await fc.assert(property, settings(40));
});

it("ignores exactly what git ignores", async () => {
  const { root, open } = project({}, "unborn");
  git(root, "config", "core.ignoreCase", "false");
  const names = ["a", "b", "ab", "a.c", "é", "a b", "b ", "[a]", "#", "!a", "*", "-", "a\nb"];
  const token = fc.constantFrom(
    ...[
      "a",
      "b",
      "é",
      ".c",
      "/",
      "/",
      "*",
      "*",
      "/**/",
      "/**",
      "?",
      " ",
      "\\ ",
      "\\*",
      "\\#",
      "\\!",
      "\\",
      "-",
      "[",
      "]",
    ],
    ...["[ab]", "[!a]", "[^a]", "[a-c]", "[c-a]", "[]a]", "[a-]", "[[:alpha:]]", "[[:nope:]]", "[\\a]", "\\[a]"],
  );
  const line = fc
    .tuple(fc.constantFrom("", "", "!", "**/", "!**/", "#"), fc.array(token, { minLength: 1, maxLength: 3 }))
    .map(([start, tokens]) => start + tokens.join(""));
  const ignoreFile = fc.array(line, { maxLength: 5 }).map((lines) => lines.join("\n"));
  const paths = ["", "a/", "a/b/", "b/", "b/a/", "a/b/a/"].flatMap((folder) => names.map((name) => folder + name));
  const files = paths.filter((path) => !paths.some((other) => other.startsWith(`${path}/`)));
  writeFiles(root, Object.fromEntries(files.map((path) => [path, ""])));
  const property = fc.asyncProperty(ignoreFile, ignoreFile, ignoreFile, async (exclude, outer, inner) => {
    writeFiles(root, { ".git/info/exclude": exclude, ".gitignore": outer, "a/.gitignore": inner });
    const expected = git(root, "ls-files", "--others", "--exclude-standard", "-z").split("\0").slice(0, -1);
    expect((await covered(await open())).sort()).toEqual(expected.sort());
  });
  await fc.assert(property, settings(60));
});
