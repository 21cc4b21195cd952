import { dirname, join } from "node:path";
import { expect, it, vi } from "vitest";
import { createWorktreeAt } from "../src/index.js";
import { git, manyFiles, project, treeOf } from "./helpers.js";

/** Finished syncs and renames, in order. */
const events = vi.hoisted(() => []);

vi.mock("node:fs", async (original) => {
  const fs = await original();
  const paths = new Map();
  const recorded = (sync) => (fd, done) =>
    sync(fd, (error) => {
      events.push({ synced: paths.get(fd) });
      done(error);
    });
  return {
    ...fs,
    openSync(path, ...rest) {
      const fd = fs.openSync(path, ...rest);
      paths.set(fd, path);
      return fd;
    },
    fsync: recorded(fs.fsync),
    fdatasync: recorded(fs.fdatasync),
    renameSync(from, to) {
      fs.renameSync(from, to);
      events.push({ from, to });
    },
  };
});

function expectDurable(log, folder) {
  const renames = log.filter(({ to }) => to?.startsWith(folder));
  expect(renames.length).toBeGreaterThan(0);
  for (const rename of renames) {
    const at = log.indexOf(rename);
    expect(log.slice(0, at)).toContainEqual({ synced: rename.from });
    expect(log.slice(at)).toContainEqual({ synced: dirname(rename.to) });
  }
}

it.each([2, 50])("syncs the content and names of %d files' objects before a take resolves", async (count) => {
  const { store, open } = project(manyFiles(count));
  await (await open()).take();
  expectDurable(events.splice(0), join(store, "objects"));
});

it("has synced what a restore overwrites before it touches the root, and the root before it resolves", async () => {
  const { root, store, write, open } = project({ "d/a": "1" });
  const snapshots = await open();
  const tree = await treeOf(snapshots);
  write({ "d/a": "2" });
  events.length = 0;
  await snapshots.restore(tree);
  expectDurable(
    events.slice(
      0,
      events.findIndex(({ to }) => to?.startsWith(root)),
    ),
    store,
  );
  expectDurable(events, root);
});

it("syncs each file and folder of a small worktree that is made from a commit", async () => {
  const { home, root, open } = project({ "d/e/a": "1", b: "2" }, "git");
  const directory = join(home, "worktree");
  await createWorktreeAt({ source: await open(), directory, commit: git(root, "rev-parse", "HEAD").trim() });
  const synced = events.splice(0).map((event) => event.synced?.replace(/\/$/, ""));
  expect(synced).toEqual(expect.arrayContaining(["d/e/a", "d/e", "d", "b", ""].map((path) => join(directory, path))));
});
