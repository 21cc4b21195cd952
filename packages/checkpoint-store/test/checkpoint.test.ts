import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { faultyDisk, runReadmeExample, scratchDirectory, until } from "@dogged/testkit";
import fc from "fast-check";
import { describe, expect, onTestFinished, test } from "vitest";
import { z } from "zod";
import { openCheckpoint } from "../src/index.js";

const scratchPath = () => join(scratchDirectory(onTestFinished), "state", "value.json");
const open = (path, options = {}) => openCheckpoint(path, { schema: z.string(), version: 1, ...options });
const edit = (path, change) => writeFileSync(path, change(readFileSync(path, "utf8")));

async function saved(...values) {
  const path = scratchPath();
  const checkpoint = open(path);
  await Promise.all(values.map((value) => checkpoint.save(value)));
  return { path, checkpoint };
}

test("the README's example prints what it promises", async () => {
  const { printed, promised } = await runReadmeExample(new URL("..", import.meta.url));
  expect(printed).toBe(promised);
});

describe("saving", () => {
  test("keeps the last of several saves, in the documented format", async () => {
    const { path, checkpoint } = await saved("a", "b", "c");
    expect(await checkpoint.load()).toEqual({ value: "c", revision: 3 });
    expect(readFileSync(path, "utf8")).toMatchInlineSnapshot(`
      "{"format":1,"version":1,"revision":3,"sha256":"b38da8cd3a43c1be393068cb947ea2976abe051c7ae318e3297285a470999dcf","value":"c"}
      "
    `);
    expect(readdirSync(`${path}.staging`)).toEqual([]);
  });

  test("succeeds only on the expected revision", async () => {
    const { checkpoint } = await saved();
    expect(await checkpoint.load()).toBeUndefined();
    expect(await checkpoint.save("a", { expectedRevision: 1 })).toEqual({ saved: false, revision: 0 });
    expect(await checkpoint.save("b", { expectedRevision: 0 })).toEqual({ saved: true, revision: 1 });
    expect(await checkpoint.save("c", { expectedRevision: 0 })).toEqual({ saved: false, revision: 1 });
    expect(await checkpoint.load()).toEqual({ value: "b", revision: 1 });
  });

  test("any JSON value comes back", async () => {
    const checkpoint = open("/value", { schema: z.unknown(), disk: faultyDisk() });
    const property = fc.asyncProperty(fc.jsonValue({ stringUnit: "binary" }), async (value) => {
      const { revision } = await checkpoint.save(value);
      expect(JSON.stringify(await checkpoint.load())).toBe(JSON.stringify({ value, revision }));
    });
    await fc.assert(property, { seed: 1 });
  });

  test("bad input and an abort change nothing", async () => {
    const { path, checkpoint } = await saved("a");
    for (const value of [5, undefined, 1n]) {
      await expect(checkpoint.save(value)).rejects.toMatchObject({ code: "checkpoint-invalid" });
    }
    await expect(checkpoint.save("b", { expectedRevision: -1 })).rejects.toMatchObject({ code: "invalid-argument" });
    await expect(checkpoint.save("b", { signal: AbortSignal.abort(new Error("enough")) })).rejects.toThrow("enough");
    expect(() => open(path, { version: 0 })).toThrow("version must be");
    expect(await checkpoint.load()).toEqual({ value: "a", revision: 1 });
  });
});

describe("versions", () => {
  test("migrations run in order from the stored version, and write nothing", async () => {
    const { path, checkpoint } = await saved("a");
    const migrations = { 1: (old) => `${old}2`, 2: (old) => `${old}3` };
    expect(await open(path, { version: 3, migrations }).load()).toEqual({ value: "a23", revision: 1 });
    expect((await checkpoint.load()).value).toBe("a");
  });

  test.each([
    [{ version: 3, migrations: { 1: String } }, "migration-missing"],
    [{ version: 2, migrations: { 1: JSON.parse } }, "migration-failed"],
    [{ version: 2, migrations: { 1: () => 5 } }, "checkpoint-invalid"],
    [{ schema: z.number() }, "checkpoint-invalid"],
  ])("%o is refused as %s", async (options, code) => {
    const { path } = await saved("a");
    await expect(open(path, options).load()).rejects.toMatchObject({ code });
  });

  test.each([
    ["version", (path) => open(path, { version: 2 }).save("new")],
    ["format", (path) => writeFileSync(path, '{"format":2}')],
  ])("a newer %s is not loaded, overwritten or passed over", async (_, upgrade) => {
    const { path, checkpoint } = await saved("a", "b");
    await upgrade(path);
    const before = readFileSync(path);
    await expect(checkpoint.load()).rejects.toMatchObject({ code: "checkpoint-too-new" });
    await expect(checkpoint.save("c")).rejects.toMatchObject({ code: "checkpoint-too-new" });
    expect(readFileSync(path)).toEqual(before);
  });
});

describe("damage", () => {
  test.each([
    ["it is empty", () => ""],
    ["it is not JSON", (text) => text.slice(0, 40)],
    ["it is not a checkpoint", () => "[]"],
    ["it is not a checkpoint", (text) => text.replace(',"value":"two"', "")],
    ["its checksum does not match", (text) => text.replace("two", "owt")],
    ["its checksum does not match", (text) => text.replace('"version":1', '"version":9')],
  ])("falls back when %s, and keeps the good copy through the next save", async (problem, change) => {
    const { path, checkpoint } = await saved("one", "two");
    edit(path, change);
    expect(await checkpoint.load()).toEqual({ value: "one", revision: 1, fellBack: { path, problem } });
    expect(await checkpoint.save("three", { expectedRevision: 1 })).toEqual({ saved: true, revision: 3 });
    expect(await checkpoint.save("stale", { expectedRevision: 2 })).toEqual({ saved: false, revision: 3 });
    writeFileSync(path, "");
    expect((await checkpoint.load()).value).toBe("one");
  });

  test("with no good copy, only an unconditional save goes through", async () => {
    const { path, checkpoint } = await saved("one", "two");
    for (const file of [path, `${path}.previous`]) writeFileSync(file, "x");
    await expect(checkpoint.load()).rejects.toMatchObject({ code: "checkpoint-damaged" });
    await expect(checkpoint.save("a", { expectedRevision: 0 })).rejects.toMatchObject({ code: "checkpoint-damaged" });
    await checkpoint.save("b");
    expect(await checkpoint.load()).toEqual({ value: "b", revision: 1 });
  });

  test("a deleted checkpoint does not come back", async () => {
    const { path, checkpoint } = await saved("one", "two");
    rmSync(path);
    expect(await checkpoint.load()).toBeUndefined();
    await checkpoint.save("fresh");
    expect(readFileSync(`${path}.previous`, "utf8")).not.toContain("one");
  });

  test.each([
    ["indented with CRLF", (text) => JSON.stringify(JSON.parse(text), null, 2).replaceAll("\n", "\r\n")],
    ["with a byte order mark", (text) => `\ufeff${text}`],
    ["as UTF-16LE", (text) => Buffer.from(`\ufeff${text}`, "utf16le")],
    ["as UTF-16BE", (text) => Buffer.from(`\ufeff${text}`, "utf16le").swap16()],
  ])("a file saved %s loads the same", async (_, change) => {
    const { path, checkpoint } = await saved("é字");
    edit(path, change);
    expect(await checkpoint.load()).toEqual({ value: "é字", revision: 1 });
  });
});

describe("faults and races", () => {
  const faults = ["fail", "cut"].flatMap((kind) =>
    [true, false].flatMap((halt) => ["drop", "tear", "keep"].map((unsynced) => ({ kind, halt, unsynced }))),
  );

  test.each(faults)(
    "the last acknowledged value or the next is stored, whichever write point fails: %o",
    async (fault) => {
      let point = 1;
      for (; ; point++) {
        const disk = faultyDisk();
        const checkpoint = open("/state/value", { disk, schema: z.number() });
        disk.failAt(point, fault);
        let acknowledged = 0;
        try {
          while (acknowledged < 3) acknowledged = (await checkpoint.save(acknowledged + 1)).revision;
        } catch (error) {
          expect(error.code).toBe("store-write-failed");
        }
        if (!disk.faulted) break;
        disk.crash(fault.unsynced);
        const { value = 0, revision = 0, fellBack } = (await checkpoint.load()) ?? {};
        expect([acknowledged, acknowledged + 1], `write point ${point}`).toContain(value);
        expect([revision, fellBack]).toEqual([value, undefined]);
        expect((await checkpoint.save(99, { expectedRevision: revision })).saved).toBe(true);
        expect(await disk.list("/state/value.staging")).toEqual([]);
        disk.crash("drop");
        expect((await checkpoint.load()).value).toBe(99);
      }
      expect(point).toBeGreaterThan(25);
    },
  );

  test("in any interleaving, each revision has one winner and the fallback is the one before", async () => {
    const property = fc.asyncProperty(fc.infiniteStream(fc.noBias(fc.nat(99))), async (random) => {
      const base = faultyDisk();
      const stalling =
        (call) =>
        async (...args) => {
          const roll = random.next().value;
          for (let turns = roll < 50 ? 0 : roll < 95 ? 1 : 20; turns > 0; turns--) await setImmediate();
          return call(...args);
        };
      const disk = Object.fromEntries(Object.entries(base).map(([name, call]) => [name, stalling(call)]));
      const clock = { now: () => 0, sleep: () => setImmediate() };
      const won = [];
      const racer = async (name) => {
        const checkpoint = open("/value", { disk, clock });
        for (let wins = 0; wins < 3; ) {
          const { value = "", revision = 0 } = (await checkpoint.load()) ?? {};
          const result = await checkpoint.save(value + name, { expectedRevision: revision });
          if (!result.saved) continue;
          won.push(result.revision);
          wins++;
        }
      };
      await Promise.all([..."abc"].map(racer));
      expect(won.sort()).toEqual([1, 2, 3, 4, 5, 6, 7, 8, 9]);
      expect([...(await open("/value", { disk: base }).load()).value].sort().join("")).toBe("aaabbbccc");
      expect((await open("/value.previous", { disk: base }).load()).revision).toBe(8);
    });
    await fc.assert(property, { seed: 1, numRuns: 100, endOnFailure: true });
  });

  test("processes that are stopped and killed lose no update and hold nobody up", async () => {
    const path = scratchPath();
    const program = fileURLToPath(new URL("./counter.mjs", import.meta.url));
    const workers = [0, 1, 2].map(() => {
      const child = spawn(process.execPath, [program, path], { stdio: ["ignore", "pipe", "inherit"] });
      const worker = { child, output: "", closed: once(child, "close") };
      child.stdout.on("data", (data) => {
        worker.output += data;
      });
      onTestFinished(() => void child.kill("SIGKILL"));
      return worker;
    });
    const acknowledged = () => workers.flatMap(({ output }) => output.split("\n").slice(0, -1).map(Number));
    const progress = () => {
      const before = acknowledged().length;
      return until(() => acknowledged().length >= before + 8);
    };
    await until(() => workers.every(({ output }) => output));
    for (const { child } of [...workers, ...workers, ...workers]) {
      child.kill("SIGSTOP");
      await progress();
      child.kill("SIGCONT");
    }
    for (const { child, closed } of workers) {
      await progress();
      child.kill("SIGKILL");
      expect(await closed).toEqual([null, "SIGKILL"]);
    }
    const values = acknowledged();
    expect(new Set(values).size).toBe(values.length);
    const { value, revision, fellBack } = await open(path, { schema: z.number() }).load();
    expect([revision, fellBack]).toEqual([value, undefined]);
    expect(value).toBeGreaterThanOrEqual(Math.max(...values));
    expect(value).toBeLessThanOrEqual(values.length + workers.length);
  });
});
