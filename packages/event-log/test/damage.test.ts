import { readFileSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { crc32 } from "node:zlib";
import { writeDurably } from "@dogged/system";
import { faultyDisk } from "@dogged/testkit";
import fc from "fast-check";
import { expect, test } from "vitest";
import { z } from "zod";
import { openLog, tailLog } from "../src/index.js";
import { eventsIn, eventsOf, salvage, schema, scratchLog, segmentFile, write } from "./helpers.js";

const edit = (path, change) => writeFileSync(path, change(readFileSync(path, "utf8")));
const sealed = (body) => `${body},"crc":"${crc32(body).toString(16).padStart(8, "0")}"}\n`;

test("a tail cut at any byte, even inside a character, costs that record only, and is reported and saved", async () => {
  const path = segmentFile("/log", 1);
  const source = faultyDisk();
  const [kept, torn] = await write("/log", ["kept", "é字😀"], { disk: source });
  const whole = await source.readFile(path);
  const { offset } = kept.cursor;
  for (let length = offset + 1; length < torn.cursor.offset; length++) {
    const disk = faultyDisk();
    await disk.mkdir("/log");
    await writeDurably(path, whole.subarray(0, length), { disk });
    expect(await eventsIn("/log", { disk })).toEqual(["kept"]);
    expect(eventsOf(await tailLog("/log", 1, { schema, disk }))).toEqual(["kept"]);

    const log = await openLog("/log", { schema, disk });
    expect(log.repairs).toMatchObject([{ path, offset, bytes: length - offset }]);
    expect(await disk.readFile(log.repairs[0].savedAs)).toEqual(whole.subarray(offset, length));
    expect(await disk.readFile(path)).toEqual(whole.subarray(0, offset));
    expect((await log.append("next")).seq).toBe(2);
    await log.close();

    const reopened = await openLog("/log", { schema, disk });
    expect([reopened.repairs, await eventsIn("/log", { disk })]).toEqual([[], ["kept", "next"]]);
    await reopened.close();
  }
});

test("zeros left by a power cut are a torn tail", async () => {
  const directory = scratchLog();
  const [{ cursor }] = await write(directory, ["a"]);
  truncateSync(segmentFile(directory, 1), cursor.offset + 200_000);
  const log = await openLog(directory, { schema });
  expect([log.lastSeq, log.repairs[0].bytes]).toEqual([1, 200_000]);
  await log.close();
});

test.each([
  ["changed", (text) => text.replace('"b"', '"B"')],
  ["removed", (text) => text.replace(/.*"b".*\n/, "")],
  ["swapped with the next", (text) => text.replace(/(.*"b".*\n)(.*\n)/, "$2$1")],
  ["joined to the next", (text) => text.replace(/("b".*)\n/, "$1")],
  ["changed, and is the last", (text) => text.replace(/"b"(.*\n).*\n/, '"B"$1')],
  ["behind a blank line", (text) => text.replace(/.*"b"/, "\n$&")],
])("a record that was %s is an error that names its place, and nothing is altered", async (_, change) => {
  const directory = scratchLog();
  const path = segmentFile(directory, 1);
  const [first] = await write(directory, ["a", "b", "c"]);
  edit(path, change);
  const before = readFileSync(path);
  const error = { code: "log-damaged", message: expect.stringContaining(`byte ${first.cursor.offset} of ${path}`) };
  expect(await salvage(directory)).toMatchObject({ events: ["a"], error });
  await expect(openLog(directory, { schema })).rejects.toMatchObject(error);
  await expect(tailLog(directory, 5, { schema })).rejects.toMatchObject(error);
  expect(readFileSync(path)).toEqual(before);
});

// A segment is withheld if the next header is lost, because nothing else says which of its records count.
test.each([
  ["the first segment is gone", (directory) => rmSync(segmentFile(directory, 1)), []],
  ["a middle segment is gone", (directory) => rmSync(segmentFile(directory, 2)), []],
  ["a closed segment lost a record", (at) => edit(segmentFile(at, 2), (text) => text.replace(/.*\n$/, "")), ["a", "b"]],
  ["a closed segment is torn", (at) => edit(segmentFile(at, 2), (text) => text.slice(0, -3)), ["a", "b"]],
  ["a segment is empty", (directory) => truncateSync(segmentFile(directory, 3)), ["a"]],
])("it is an error if %s", async (_, harm, events) => {
  const directory = scratchLog();
  for (const batch of [["a"], ["b", "c"], ["d"]]) await write(directory, batch);
  harm(directory);
  const result = await salvage(directory);
  expect(result.error).toMatchObject({ code: "log-damaged" });
  expect(result.events).toEqual(events);
  await expect(openLog(directory, { schema })).rejects.toMatchObject({ code: "log-damaged" });
});

test.each([
  ["CRLF", (text) => text.replaceAll("\n", "\r\n")],
  ["byte order mark", (text) => `\ufeff${text}`],
  ["UTF-16", (text) => Buffer.from(`\ufeff${text}`, "utf16le")],
])("a segment saved with %s gets a message that says so", async (cause, change) => {
  const directory = scratchLog();
  await write(directory, ["a"]);
  edit(segmentFile(directory, 1), change);
  await expect(eventsIn(directory)).rejects.toThrow(cause);
});

test.each([
  ['{"format":2,"unknown":true', "log-too-new"],
  ['{"format":1,"segment":7,"epoch":1,"state":"open","previous":null', "log-damaged"],
  ['{"format":1,oops', "log-damaged"],
])("the header %s is refused as %s", async (header, code) => {
  const directory = scratchLog();
  await write(directory, []);
  writeFileSync(segmentFile(directory, 1), sealed(header));
  await expect(openLog(directory, { schema })).rejects.toMatchObject({ code });
});

test("an event that the reader's schema refuses is an error after those before it", async () => {
  const directory = scratchLog();
  await write(directory, ["a", 5, "c"], { schema: z.unknown() });
  const error = { code: "event-invalid", message: expect.stringContaining("Event 2") };
  expect(await salvage(directory)).toMatchObject({ events: ["a"], error });
});

test("whatever happens to the bytes, a read gives true events in order, and loses none in silence", async () => {
  const source = faultyDisk();
  const histories = [["one", "zwei ü", ""], [], ["三\n", '"crc"', "six"]];
  for (const events of histories) await write("/log", events, { disk: source });
  const all = histories.flat();
  const files = await Promise.all([1, 2, 3].map((number) => source.readFile(segmentFile("/log", number))));
  const inserted = fc.oneof(fc.uint8Array({ maxLength: 6 }), fc.constantFrom("\n", "\0", "}\n", "0").map(Buffer.from));
  const property = fc.asyncProperty(fc.nat(2), fc.nat(), fc.nat(70), inserted, async (target, seed, removed, added) => {
    const disk = faultyDisk();
    await disk.mkdir("/log");
    const original = files[target];
    const at = seed % (original.length + 1);
    const mutated = Buffer.concat([original.subarray(0, at), added, original.subarray(at + removed)]);
    for (const [index, bytes] of files.entries()) {
      await writeDurably(segmentFile("/log", index + 1), index === target ? mutated : bytes, { disk });
    }
    const { events, error } = await salvage("/log", { disk });
    expect(events).toEqual(all.slice(0, events.length));
    if (error) expect(error.code).toBe("log-damaged");
    // Only a change that reaches the very end of the log looks like a crash.
    else if (events.length < all.length) expect([target, at + removed >= original.length]).toEqual([2, true]);
    const tail = await tailLog("/log", 2, { schema, disk }).catch(({ code }) => void expect(code).toBe("log-damaged"));
    for (const { seq, event } of tail ?? []) expect(event).toBe(all[seq - 1]);
  });
  await fc.assert(property, { seed: 1, numRuns: Number(process.env.FUZZ_RUNS ?? 1000) });
});
