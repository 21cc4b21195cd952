import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { PassThrough, Readable } from "node:stream";
import { faultyDisk, scratchDirectory, until } from "@dogged/testkit";
import { expect, onTestFinished, test } from "vitest";
import { openBlobs } from "../src/index.js";

const ABC = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";

function scratchBlobs() {
  const directory = join(scratchDirectory(onTestFinished), "blobs");
  return { directory, blobs: openBlobs(directory), unfinished: () => readdirSync(join(directory, "staging")) };
}

test("text, bytes and streams with one content are one blob", async () => {
  const { blobs, directory } = scratchBlobs();
  expect(await blobs.has(ABC)).toBe(false);
  const sources = ["abc", new Uint8Array([97, 98, 99]), Readable.from([Buffer.from("a"), "", "bc"])];
  for (const ref of await Promise.all(sources.map((source) => blobs.put(source)))) {
    expect(ref).toEqual({ hash: ABC, size: 3 });
  }
  expect([await blobs.has(ABC), String(await blobs.read(ABC))]).toEqual([true, "abc"]);
  expect(readdirSync(directory).sort()).toEqual([ABC, "staging"]);
});

test.each([0, 256 * 1024, 700_001])("%i bytes come back in pieces of bounded size", async (size) => {
  const { blobs } = scratchBlobs();
  const content = Buffer.alloc(size, "seven b");
  const { hash } = await blobs.put(content);
  expect(hash).toBe(createHash("sha256").update(content).digest("hex"));
  const pieces = await Readable.from(blobs.stream(hash)).toArray();
  expect([pieces.length, Buffer.concat(pieces).equals(content)]).toEqual([Math.ceil(size / (256 * 1024)), true]);
});

test("a missing or damaged blob is an error, and storing it again mends it", async () => {
  const { blobs, directory } = scratchBlobs();
  await expect(blobs.read(ABC)).rejects.toMatchObject({ code: "blob-missing" });
  await blobs.put("abc");
  writeFileSync(join(directory, ABC), "abd");
  await expect(blobs.read(ABC)).rejects.toMatchObject({ code: "blob-damaged" });
  await blobs.put("abc");
  expect(String(await blobs.read(ABC))).toBe("abc");
});

test.each(["", "../x", "staging", ABC.toUpperCase(), `${ABC}\n`])("%j is not a hash", async (hash) => {
  const { blobs } = scratchBlobs();
  await expect(blobs.read(hash)).rejects.toMatchObject({ code: "hash-invalid" });
  await expect(blobs.has(hash)).rejects.toMatchObject({ code: "hash-invalid" });
});

test("a source that is wrong, fails, or stalls until an abort leaves nothing behind", async () => {
  const { blobs, directory, unfinished } = scratchBlobs();
  await expect(blobs.put({})).rejects.toMatchObject({ code: "invalid-argument" });
  async function* failing() {
    yield Buffer.from("a");
    throw new Error("source failed");
  }
  await expect(blobs.put(failing())).rejects.toThrow(/^source failed$/);
  const abort = new AbortController();
  const stalled = blobs.put(new PassThrough(), { signal: abort.signal });
  await until(() => unfinished().length > 0);
  abort.abort(new Error("enough"));
  await expect(stalled).rejects.toThrow("enough");
  expect([readdirSync(directory), unfinished()]).toEqual([["staging"], []]);
});

test("a killed process's unfinished blob is removed, and a live one's is not", async () => {
  const { blobs, directory, unfinished } = scratchBlobs();
  const live = new PassThrough();
  const pending = blobs.put(live);
  await until(() => existsSync(join(directory, "staging")) && unfinished().length > 0);
  const script = `
    const { openBlobs } = await import(process.argv[1]);
    await openBlobs(process.argv[2]).put((async function* () { yield "a"; process.kill(process.pid, "SIGKILL"); })());`;
  const library = new URL("../dist/index.js", import.meta.url).href;
  spawnSync(process.execPath, ["--input-type=module", "-e", script, library, directory]);
  expect(unfinished()).toHaveLength(2);
  await openBlobs(directory).put("other");
  live.end("abc");
  expect([(await pending).hash, unfinished()]).toEqual([ABC, []]);
});

test.each(["drop", "tear", "keep"])("a blob is whole or absent, whichever write point fails (%s)", async (unsynced) => {
  for (const kind of ["fail", "cut"]) {
    let point = 0;
    for (let faulted = true; faulted; ) {
      const disk = faultyDisk();
      const blobs = () => openBlobs("/blobs", { disk });
      disk.failAt(++point, { kind, halt: true });
      const [{ reason }] = await Promise.allSettled([blobs().put(Readable.from(["ab", "c"]))]);
      ({ faulted } = disk);
      expect(reason?.code).toBe(faulted ? "store-write-failed" : undefined);
      disk.crash(unsynced);
      if (!faulted || (await blobs().has(ABC))) expect(String(await blobs().read(ABC))).toBe("abc");
      await blobs().put("abc");
      disk.crash("drop");
      expect(String(await blobs().read(ABC))).toBe("abc");
    }
    expect(point).toBeGreaterThan(10);
  }
});
