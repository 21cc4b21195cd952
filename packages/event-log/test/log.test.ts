import { mkdirSync, rmSync, truncateSync } from "node:fs";
import { systemDisk } from "@dogged/system";
import { fakeClock, faultyDisk, runReadmeExample, until } from "@dogged/testkit";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { cursorSchema, followLog, openLog, readLog, readLogBatches, tailLog } from "../src/index.js";
import { adaptiveSync } from "../src/quick-sync.js";
import { collect, entriesIn, eventsIn, eventsOf, schema, scratchLog, segmentFile, write } from "./helpers.js";

const numbered = (count, width = 0) => Array.from({ length: count }, (_, index) => `${index}`.padEnd(width, "."));

test("the README's example prints what it promises", async () => {
  const { printed, promised } = await runReadmeExample(new URL("..", import.meta.url));
  expect(printed).toBe(promised);
});

describe("appending", () => {
  test("numbers events in call order, at once, and goes on across owners", async () => {
    const directory = scratchLog();
    await write(directory, ["a"]);
    const log = await openLog(directory, { schema });
    const pending = [log.append("b"), log.append("c")];
    expect(log.lastSeq).toBe(3);
    await log.close();
    expect(await Promise.all(pending)).toMatchObject([
      { seq: 2, event: "b" },
      { seq: 3, event: "c" },
    ]);
    await expect(log.append("d")).rejects.toMatchObject({ code: "log-closed" });
    await log.close();
  });

  test("stores JSON Lines in the documented format", async () => {
    const disk = faultyDisk();
    await write("/log", ["é\n"], { disk });
    await write("/log", ["b"], { disk });
    const files = await Promise.all([1, 2].map((number) => disk.readFile(segmentFile("/log", number))));
    expect(files.join("")).toMatchInlineSnapshot(`
      "{"format":1,"segment":1,"epoch":1,"state":"open","previous":null,"crc":"ea44490f"}
      {"seq":1,"event":"é\\n","crc":"bd669310"}
      {"format":1,"segment":2,"epoch":2,"state":"open","previous":{"epoch":1,"length":125,"seq":1,"crc":"bd669310"},"crc":"b46f7307"}
      {"seq":2,"event":"b","crc":"de8c75f8"}
      "
    `);
  });

  test("appends of one tick share one write and one sync, however many awaits lie between them", async () => {
    const disk = faultyDisk();
    const log = await openLog("/log", { schema, disk });
    const before = disk.writePoints;
    const pending = [];
    for (const event of numbered(64)) pending.push(log.append(await event));
    await Promise.all(pending);
    expect(disk.writePoints - before).toBe(2);
    await log.close();
  });

  test("stores the event as it was at the call, and returns it as readers will see it", async () => {
    const directory = scratchLog();
    const dated = z.object({ at: z.coerce.date(), list: z.array(z.number()) });
    const log = await openLog(directory, { schema: dated });
    const event = { at: new Date(5), list: [1], extra: true };
    const pending = log.append(event);
    event.list.push(2);
    expect((await pending).event).toEqual({ at: new Date(5), list: [1] });
    expect(await entriesIn(directory, { schema: dated })).toEqual([await pending]);
    await log.close();
  });

  const circular = {};
  circular.self = circular;
  test.each([
    ["the wrong shape", z.object({ n: z.number() }), { n: "1" }, "event-invalid"],
    ["a value that JSON would change", z.date(), new Date(0), "event-invalid"],
    ["undefined", z.any(), undefined, "event-invalid"],
    ["a bigint", z.any(), 1n, "event-invalid"],
    ["a cycle", z.any(), circular, "event-invalid"],
    ["more than 16 MiB", z.any(), "é".repeat(8 * 1024 * 1024), "event-too-large"],
  ])("refuses %s, and stays usable", async (_, shape, event, code) => {
    const log = await openLog("/log", { schema: z.union([shape, z.null()]), disk: faultyDisk() });
    await expect(log.append(event)).rejects.toMatchObject({ code });
    expect((await log.append(null)).seq).toBe(1);
    await log.close();
  });

  test("an event of the largest size can be read, tailed and resumed from", async () => {
    const directory = scratchLog();
    const [large] = await write(directory, ["x".repeat(16 * 1024 * 1024 - 2), "after"]);
    expect((await tailLog(directory, 2, { schema })).map(({ event }) => event.length)).toEqual([large.event.length, 5]);
    expect(await eventsIn(directory, { from: large.cursor })).toEqual(["after"]);
  });

  test("without a fence, a second writer waits its turn, is refused, or can be aborted", async () => {
    const directory = scratchLog();
    const first = await openLog(directory, { schema });
    await expect(openLog(directory, { schema, waitMs: 0 })).rejects.toMatchObject({ code: "lease-busy" });
    const abort = new AbortController();
    const aborted = openLog(directory, { schema, signal: abort.signal });
    abort.abort(new Error("enough"));
    await expect(aborted).rejects.toThrow("enough");
    const second = write(directory, ["second"], { waitMs: Infinity });
    await first.append("first");
    await first.close();
    await second;
    expect(await eventsIn(directory)).toEqual(["first", "second"]);
  });

  test("syncs block only after a run of quick ones, and stop doing so after a stall but not after a hiccup", async () => {
    let now = 0;
    let calls = "";
    const durations = [...Array(12).fill(0.2), 3, 0.2, 30, ...Array(9).fill(0.2)];
    const take = (letter) => {
      calls += letter;
      now += durations.shift();
    };
    const sync = adaptiveSync(
      async () => take("p"),
      () => take("I"),
      () => now,
    );
    while (durations.length > 0) await sync();
    expect(calls).toBe("ppppppppIIIIIIIppppppppI");
  });
});

describe("reading", () => {
  test("any history reads back whole, from every cursor, and by every tail", async () => {
    const event = fc.oneof(
      { weight: 9, arbitrary: fc.jsonValue({ stringUnit: "binary", maxDepth: 2 }) },
      { weight: 1, arbitrary: fc.nat(40_000).map((n) => "字".repeat(n)) },
    );
    const owners = fc.array(fc.array(event, { maxLength: 5 }), { minLength: 1, maxLength: 4 });
    const property = fc.asyncProperty(owners, async (histories) => {
      const options = { schema: z.unknown(), disk: faultyDisk() };
      const all = [];
      for (const events of histories)
        all.push(...(await write("/log", events, { ...options, from: all.at(-2)?.cursor })));
      expect(JSON.stringify(eventsOf(all))).toBe(JSON.stringify(histories.flat()));
      expect(await entriesIn("/log", options)).toEqual(all);
      for (const [index, { seq, cursor }] of all.entries()) {
        expect(seq).toBe(index + 1);
        const from = cursorSchema.parse(JSON.parse(JSON.stringify(cursor)));
        expect(await entriesIn("/log", { ...options, from })).toEqual(all.slice(seq));
        expect(await tailLog("/log", index, options)).toEqual(all.slice(all.length - index));
      }
      expect(await tailLog("/log", Infinity, options)).toEqual(all);
    });
    await fc.assert(property, { seed: 1, numRuns: 40 });
  });

  test("a long log comes in batches, with the same entries", async () => {
    const directory = scratchLog();
    const entries = await write(directory, numbered(1200, 1000));
    const batches = await collect(readLogBatches(directory, { schema }));
    expect(batches.length).toBeGreaterThan(10);
    expect(batches.flat()).toEqual(entries);
    const iterator = readLog(directory, { schema })[Symbol.asyncIterator]();
    const asked = await Promise.all(entries.map(() => iterator.next()));
    expect(asked.map(({ value }) => value)).toEqual(entries);
  });

  test("reading or opening from a cursor, and the tail, leave the rest unread", async () => {
    const directory = scratchLog();
    const entries = await write(directory, numbered(2000, 1000));
    const from = entries.at(-2).cursor;
    let bytes = 0;
    const open = async (...args) => {
      const file = await systemDisk.open(...args);
      const read = async (buffer, position) => {
        const count = await file.read(buffer, position);
        bytes += count;
        return count;
      };
      return { ...file, read };
    };
    const disk = { ...systemDisk, open };
    expect(await entriesIn(directory, { from, disk })).toEqual(entries.slice(-1));
    expect(await tailLog(directory, 3, { schema, disk })).toEqual(entries.slice(-3));
    expect(await write(directory, ["next"], { from, disk })).toMatchObject([{ seq: 2001 }]);
    expect(bytes).toBeLessThan(100_000);
  });

  test("a cursor that names no entry of this log is refused", async () => {
    const directory = scratchLog();
    const [{ cursor }] = await write(directory, ["a", "b"]);
    const [foreign] = await write(scratchLog(), ["z"]);
    const changes = [{ seq: 2 }, { segment: 2 }, { offset: cursor.offset - 1 }, { offset: 1e12 }, { offset: -1 }];
    for (const from of [foreign.cursor, "start", ...changes.map((change) => ({ ...cursor, ...change }))]) {
      await expect(eventsIn(directory, { from })).rejects.toMatchObject({ code: "cursor-invalid" });
      await expect(openLog(directory, { schema, from })).rejects.toMatchObject({ code: "cursor-invalid" });
    }
  });

  test("a missing directory is an error, and an empty one is an empty log", async () => {
    const directory = scratchLog();
    const missing = { code: "log-missing" };
    await expect(eventsIn(directory)).rejects.toMatchObject(missing);
    await expect(tailLog(directory, 1, { schema })).rejects.toMatchObject(missing);
    await expect(collect(followLog(directory, { schema }))).rejects.toMatchObject(missing);
    mkdirSync(directory);
    expect([await eventsIn(directory), await tailLog(directory, 1, { schema })]).toEqual([[], []]);
  });

  test.each([-1, 1.5, Number.NaN, "3"])("a tail of %s is refused", async (count) => {
    await expect(tailLog("/log", count, { schema })).rejects.toMatchObject({ code: "invalid-argument" });
  });

  test("an abort stops a read at the next entry", async () => {
    const directory = scratchLog();
    await write(directory, ["a", "b"]);
    const abort = new AbortController();
    const iterator = readLog(directory, { schema, signal: abort.signal })[Symbol.asyncIterator]();
    await iterator.next();
    abort.abort(new Error("enough"));
    await expect(iterator.next()).rejects.toThrow("enough");
  });
});

describe("following", () => {
  test("hears of appends by later owners without a poll, and ends quietly on abort", async () => {
    const directory = scratchLog();
    const [first] = await write(directory, ["a", "b"]);
    const abort = new AbortController();
    const clock = fakeClock();
    const follower = followLog(directory, { schema, from: first.cursor, clock, signal: abort.signal });
    expect((await follower.next()).value.event).toBe("b");
    for (const event of ["c", "d"]) {
      const next = follower.next();
      await until(() => clock.wakeTimes().length > 0);
      await write(directory, [event]);
      expect((await next).value.event).toBe(event);
    }
    const end = follower.next();
    await until(() => clock.wakeTimes().length > 0);
    abort.abort();
    expect([(await end).done, clock.wakeTimes()]).toEqual([true, []]);
  });

  test("polls where the system gives no notices, from before the first writer", async () => {
    const disk = faultyDisk();
    const clock = fakeClock();
    await disk.mkdir("/unwatchable-log");
    const follower = followLog("/unwatchable-log", { schema, disk, clock });
    const next = follower.next();
    await until(() => clock.wakeTimes().length > 0);
    await write("/unwatchable-log", ["a"], { disk });
    await clock.advance(500);
    expect((await next).value.event).toBe("a");
    await follower.return();
  });

  test.each([
    ["deleted", (directory) => rmSync(directory, { recursive: true }), "log-missing"],
    ["cut short", (directory) => truncateSync(segmentFile(directory, 1), 10), "log-damaged"],
  ])("fails when the log is %s", async (_, harm, code) => {
    const directory = scratchLog();
    await write(directory, ["a"]);
    const follower = followLog(directory, { schema });
    await follower.next();
    harm(directory);
    await expect(follower.next()).rejects.toMatchObject({ code });
  });
});
