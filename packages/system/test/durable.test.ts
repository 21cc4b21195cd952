import { once } from "node:events";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { type Disk, makeDirectory, systemDisk, unlessMissing, writeDurably } from "../src/index.js";
import { scratch, start } from "./support.js";

const failure = (code: string) => Object.assign(new Error(code), { code });

/** A disk that lists its steps, and fails the one named `failing`. */
function watchedDisk(failing?: string) {
  const steps: string[] = [];
  const step = async <T>(name: string, work: () => Promise<T>) => {
    steps.push(name);
    if (name === failing) throw failure("ENOSPC");
    return work();
  };
  const disk: Disk = {
    ...systemDisk,
    async open(path, mode) {
      const file = await step("open", () => systemDisk.open(path, mode));
      return { ...file, write: (bytes) => step("write", () => file.write(bytes)), sync: () => step("sync", file.sync) };
    },
    rename: (from, to) => step("rename", () => systemDisk.rename(from, to)),
    syncDirectory: (path) => step(`sync ${path}`, () => systemDisk.syncDirectory(path)),
  };
  return { disk, steps };
}

function oldFile() {
  const path = join(scratch(), "file");
  writeFileSync(path, "old");
  return path;
}

test("content is synced before it gets its name, and the name after", async () => {
  const path = oldFile();
  const { disk, steps } = watchedDisk();
  await writeDurably(path, "né", { disk });
  expect(steps).toEqual(["open", "write", "sync", "rename", `sync ${dirname(path)}`]);
  expect(readFileSync(path, "utf8")).toBe("né");
  expect(readdirSync(dirname(path))).toEqual(["file"]);
});

test.each(["open", "write", "sync", "rename"])("a failed %s leaves the old file and nothing else", async (step) => {
  const path = oldFile();
  await expect(writeDurably(path, "new", watchedDisk(step))).rejects.toMatchObject({ code: "ENOSPC" });
  expect(readFileSync(path, "utf8")).toBe("old");
  expect(readdirSync(dirname(path))).toEqual(["file"]);
});

test("a failed clean-up does not hide why the write failed", async () => {
  const disk = { ...watchedDisk("write").disk, remove: () => Promise.reject(failure("EROFS")) };
  await expect(writeDurably(oldFile(), "new", { disk })).rejects.toMatchObject({ code: "ENOSPC" });
});

test("of several exclusive writes exactly one lands", async () => {
  const path = join(scratch(), "file");
  const texts = ["a", "b", "c"];
  const results = await Promise.allSettled(texts.map((text) => writeDurably(path, text, { exclusive: true })));
  expect(texts.filter((_, index) => results[index]?.status === "fulfilled")).toEqual([readFileSync(path, "utf8")]);
  expect(results.flatMap((result) => ("reason" in result ? result.reason.code : []))).toEqual(["EEXIST", "EEXIST"]);
  expect(readdirSync(dirname(path))).toEqual(["file"]);
});

test("a write needs its staging directory", async () => {
  const path = oldFile();
  const stagingDirectory = join(dirname(path), "staging");
  await expect(writeDurably(path, "new", { stagingDirectory })).rejects.toMatchObject({ code: "ENOENT" });
  mkdirSync(stagingDirectory);
  await writeDurably(path, "new", { stagingDirectory });
  expect(readFileSync(path, "utf8")).toBe("new");
});

test.each(["x".repeat(255), "語".repeat(85), `x${"😀".repeat(63)}`])("the longest names work (%#)", async (name) => {
  const path = join(scratch(), name);
  await writeDurably(path, "text");
  expect(readFileSync(path, "utf8")).toBe("text");
});

test("a rename refused three times is retried, while another process only ever reads whole files", async () => {
  const path = oldFile();
  const reader = await start(
    process.execPath,
    "-e",
    `const seen = new Set();
    const read = () => { const text = require("fs").readFileSync(process.argv[1], "utf8"); seen.add(text[0] + text.length); };
    const poll = () => { read(); setImmediate(poll); };
    poll();
    process.stdin.on("data", () => { read(); console.log([...seen].join()); });
    console.log("ready");`,
    path,
  );
  const seenByReader = async () => {
    reader.child.stdin.write("\n");
    return String((await once(reader.child.stdout, "data"))[0]).trim();
  };
  const duringRefusals: string[] = [];
  const disk: Disk = {
    ...systemDisk,
    async rename(from, to) {
      if (duringRefusals.length === 3) return systemDisk.rename(from, to);
      duringRefusals.push(await seenByReader());
      throw failure("EPERM");
    },
  };
  await writeDurably(path, "n".repeat(4_000_000), { disk });
  expect(duringRefusals).toEqual(["o3", "o3", "o3"]);
  expect(await seenByReader()).toBe("o3,n4000000");
});

test.each([
  ["EPERM", 315],
  ["EACCES", 315],
  ["EBUSY", 315],
  ["EIO", 0],
])("a rename that always fails with %s gives up after %d ms and never writes in place", async (code, expectedMs) => {
  const path = oldFile();
  let now = 0;
  const clock = {
    now: () => now,
    async sleep(ms: number) {
      now += ms;
    },
  };
  const disk = { ...systemDisk, rename: () => Promise.reject(failure(code)) };
  await expect(writeDurably(path, "new", { disk, clock })).rejects.toMatchObject({ code });
  expect(now).toBe(expectedMs);
  expect(readFileSync(path, "utf8")).toBe("old");
  expect(readdirSync(dirname(path))).toEqual(["file"]);
});

test("makeDirectory syncs the parent of each directory it makes", async () => {
  const root = scratch();
  const { disk, steps } = watchedDisk();
  await makeDirectory(join(root, "a", "b"), { disk });
  await makeDirectory(join(root, "a", "b"), { disk });
  expect(steps).toEqual([`sync ${root}`, `sync ${join(root, "a")}`]);
});

test("makeDirectory allows a rival, but not a file in the way", async () => {
  const path = oldFile();
  const wanted = join(dirname(path), "a", "b");
  await Promise.all([makeDirectory(wanted), makeDirectory(wanted)]);
  expect(readdirSync(wanted)).toEqual([]);
  await expect(makeDirectory(path)).rejects.toMatchObject({ code: "EEXIST" });
});

test("unlessMissing hides only a missing path", async () => {
  expect(await unlessMissing(Promise.resolve(1))).toBe(1);
  expect(await unlessMissing(Promise.reject(failure("ENOENT")))).toBeUndefined();
  expect(await unlessMissing(Promise.reject(failure("ENOTDIR")))).toBeUndefined();
  await expect(unlessMissing(Promise.reject(failure("EACCES")))).rejects.toMatchObject({ code: "EACCES" });
});
