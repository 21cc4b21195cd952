import { existsSync, mkdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { systemDisk as disk } from "../src/index.js";
import { scratch } from "./support.js";

test("writes go to the end of a file, also after a truncation", async () => {
  const path = join(scratch(), "file");
  const file = await disk.open(path, "create");
  await file.write(Buffer.from("one two"));
  await file.truncate(3);
  await file.write(Buffer.from("!"));
  await file.sync();
  const buffer = Buffer.alloc(8);
  expect(buffer.toString("utf8", 0, await file.read(buffer, 1))).toBe("ne!");
  expect(await file.read(buffer, await file.size())).toBe(0);
  await file.close();
  const again = await disk.open(path, "append");
  await again.write(Buffer.from("?"));
  await again.close();
  expect(String(await disk.readFile(path))).toBe("one!?");
});

test("failures are rejections with the system's code", async () => {
  const root = scratch();
  const path = join(root, "file");
  await expect(disk.open(path, "append")).rejects.toMatchObject({ code: "ENOENT" });
  await expect(disk.syncDirectory(path)).rejects.toMatchObject({ code: "ENOENT" });
  writeFileSync(path, "");
  await expect(disk.open(path, "create")).rejects.toMatchObject({ code: "EEXIST" });
  await expect(disk.link(path, path)).rejects.toMatchObject({ code: "EEXIST" });
  await expect(disk.mkdir(root)).rejects.toMatchObject({ code: "EEXIST" });
});

test("what is created is for its owner only", async () => {
  const root = scratch();
  await disk.mkdir(join(root, "directory"));
  await (await disk.open(join(root, "file"), "create")).close();
  expect(statSync(join(root, "directory")).mode & 0o777).toBe(0o700);
  expect(statSync(join(root, "file")).mode & 0o777).toBe(0o600);
});

test("stat tells files from directories, and gives undefined where nothing is", async () => {
  const root = scratch();
  writeFileSync(join(root, "file"), "abc");
  expect(await disk.stat(join(root, "file"))).toEqual({ kind: "file", size: 3 });
  expect(await disk.stat(root)).toMatchObject({ kind: "directory" });
  expect(await disk.stat(join(root, "absent"))).toBeUndefined();
});

test("remove takes files, trees and links, but not what a link points to", async () => {
  const root = scratch();
  mkdirSync(join(root, "tree", "deep"), { recursive: true });
  writeFileSync(join(root, "tree", "deep", "file"), "kept");
  writeFileSync(join(root, "file"), "");
  symlinkSync(join(root, "tree"), join(root, "link"));
  for (const name of ["link", "file", "absent"]) await disk.remove(join(root, name));
  expect(await disk.list(root)).toEqual(["tree"]);
  expect(readFileSync(join(root, "tree", "deep", "file"), "utf8")).toBe("kept");
  await disk.remove(join(root, "tree"));
  expect(existsSync(join(root, "tree"))).toBe(false);
});
