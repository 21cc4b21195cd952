import { join } from "node:path";
import { systemDisk, writeDurably } from "@dogged/system";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { faultyDisk } from "../src/faulty-disk.js";
import { scratchDirectory } from "../src/scratch.js";

const text = async (disk, path) => String(await disk.readFile(path));

async function halfSynced() {
  const disk = faultyDisk();
  const file = await disk.open("/file", "create");
  await file.write(Buffer.from("safe"));
  await file.sync();
  await disk.syncDirectory("/");
  await file.write(Buffer.from("1234"));
  await (await disk.open("/unnamed", "create")).sync();
  return { disk, file };
}

test.each([
  ["drop", "safe", ["file"]],
  ["tear", "safe12", ["file", "unnamed"]],
  ["keep", "safe1234", ["file", "unnamed"]],
])("a crash can %s what was not synced", async (unsynced, content, names) => {
  const { disk, file } = await halfSynced();
  disk.crash(unsynced);
  expect(await text(disk, "/file")).toBe(content);
  expect(await disk.list("/")).toEqual(names);
  await expect(file.write(Buffer.from("x"))).rejects.toMatchObject({ code: "EBADF" });
});

test("what outlives a process is still lost in a later power cut", async () => {
  const { disk } = await halfSynced();
  disk.crash("keep");
  disk.crash("drop");
  expect(await text(disk, "/file")).toBe("safe");
});

test("a rename or a removal is undone unless its directory was synced", async () => {
  const disk = faultyDisk();
  await disk.mkdir("/to");
  await writeDurably("/a", "a", { disk });
  await writeDurably("/b", "b", { disk });
  await disk.rename("/a", "/to/a");
  await disk.remove("/b");
  disk.crash();
  expect([await disk.list("/"), await disk.list("/to")]).toEqual([["a", "b", "to"], []]);
  await disk.rename("/a", "/to/a");
  await disk.syncDirectory("/to");
  disk.crash();
  expect([await disk.list("/"), await disk.list("/to")]).toEqual([["b", "to"], ["a"]]);
});

test.each([
  ["fail", "safe1234!"],
  ["cut", "safe1234ab!"],
])("a fault of kind %s strikes once, at the chosen write point", async (kind, content) => {
  const { disk, file } = await halfSynced();
  disk.failAt(2, { kind, code: "ENOSPC" });
  await file.sync();
  expect(disk.faulted).toBe(false);
  await expect(file.write(Buffer.from("abcd"))).rejects.toMatchObject({ code: "ENOSPC" });
  await file.write(Buffer.from("!"));
  expect([disk.faulted, disk.writePoints, await text(disk, "/file")]).toEqual([true, 10, content]);
});

test("a halted disk answers nothing until the crash", async () => {
  const { disk } = await halfSynced();
  disk.failAt(1, { halt: true });
  await expect(disk.mkdir("/x")).rejects.toMatchObject({ code: "EIO" });
  await expect(disk.remove("/file")).rejects.toMatchObject({ code: "EIO" });
  await expect(disk.list("/")).rejects.toMatchObject({ code: "EIO" });
  disk.crash();
  expect(await disk.list("/")).toEqual(["file"]);
});

test("without faults it answers as the real disk does", async () => {
  const write = (mode) => async (disk, path) => {
    const file = await disk.open(path, mode);
    await file.write(Buffer.from("data"));
    await file.close();
  };
  const calls = {
    create: write("create"),
    append: write("append"),
    read: text,
    list: async (disk, path) => (await disk.list(path)).sort(),
    stat: async (disk, path) => (await disk.stat(path))?.kind,
    mkdir: (disk, path) => disk.mkdir(path),
    rename: (disk, from, to) => disk.rename(from, to),
    link: (disk, from, to) => disk.link(from, to),
    remove: (disk, path) => disk.remove(path),
  };
  // Directories and files keep to their own names: systems differ in which error a mix-up gets.
  const directory = fc.constantFrom("a", "b");
  const file = fc.constantFrom("x", "y", "a/x", "b/x");
  const step = fc.oneof(
    fc.tuple(fc.constantFrom("mkdir", "list", "stat", "rename", "remove"), directory, directory),
    fc.tuple(fc.constantFrom("create", "append", "read", "stat", "rename", "link", "remove"), file, file),
  );
  const property = fc.asyncProperty(fc.array(step, { minLength: 30, maxLength: 40 }), async (steps) => {
    const root = scratchDirectory(onTestFinished);
    const fake = faultyDisk();
    for (const [name, ...paths] of steps) {
      const run = (disk, base) => calls[name](disk, ...paths.map((path) => join(base, path))).catch(({ code }) => code);
      expect(await run(fake, "/")).toEqual(await run(systemDisk, root));
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 40 });
});
