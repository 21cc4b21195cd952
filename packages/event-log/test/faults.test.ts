import { faultyDisk } from "@dogged/testkit";
import { expect, test } from "vitest";
import { openLog } from "../src/index.js";
import { entriesIn, eventsIn, eventsOf, schema, segmentFile, seize, write } from "./helpers.js";

const appendRaw = async (disk, number, text) =>
  (await disk.open(segmentFile("/log", number), "append")).write(Buffer.from(text));

/** Two owners, a torn tail between them, and a reader. `seen` gets each entry that anyone was told about. */
async function story(disk, seen) {
  for (const owner of [1, 2]) {
    const log = await openLog("/log", { schema, disk, fence: await seize("/log", disk) });
    seen.push(await log.append(`${owner}a`));
    await Promise.all(["b", "c", "d"].map(async (name) => seen.push(await log.append(`${owner}${name}`))));
    await log.close();
    await appendRaw(disk, owner, '{"seq":');
    seen.push(...(await entriesIn("/log", { disk })));
  }
}

const cases = ["fail", "cut"].flatMap((kind) =>
  [true, false].flatMap((halt) => ["drop", "tear", "keep"].map((unsynced) => ({ kind, halt, unsynced }))),
);

test.each(cases)("nothing acknowledged or read is lost, whichever write point fails: %o", async (fault) => {
  let point = 1;
  for (; ; point++) {
    const disk = faultyDisk();
    const seen = [];
    disk.failAt(point, fault);
    const [outcome] = await Promise.allSettled([story(disk, seen)]);
    if (!disk.faulted) {
      expect([outcome.status, seen.length]).toEqual(["fulfilled", 20]);
      break;
    }
    disk.crash(fault.unsynced);
    seen.push(...(await write("/log", ["recovered"], { disk, fence: await seize("/log", disk) })));
    disk.crash("drop");
    const entries = await entriesIn("/log", { disk });
    for (const entry of seen) expect(entries[entry.seq - 1], `write point ${point}`).toEqual(entry);
    const events = eventsOf(entries).slice(0, -1);
    expect(events).toEqual(["1a", "1b", "1c", "1d", "2a", "2b", "2c", "2d"].slice(0, events.length));
  }
  expect(point).toBeGreaterThan(40);
});

test.each([
  ["write", 1, "fail", []],
  ["write, half way", 1, "cut", []],
  ["sync", 2, "fail", ["unknown"]],
])("after a failed %s nothing is acknowledged or written until the log is reopened", async (_, point, kind, stored) => {
  const disk = faultyDisk();
  const options = { schema, disk, fence: await seize("/log", disk) };
  const log = await openLog("/log", options);
  await log.append("before");
  disk.failAt(point, { kind, code: "ENOSPC" });
  const failed = { code: "log-write-failed", cause: { code: "ENOSPC" } };
  await expect(log.append("unknown")).rejects.toMatchObject(failed);
  const points = disk.writePoints;
  await expect(log.append("never")).rejects.toMatchObject(failed);
  expect(disk.writePoints).toBe(points);

  const reopened = await openLog("/log", options);
  await log.close();
  await reopened.append("after");
  expect(reopened.repairs).toHaveLength(kind === "cut" ? 1 : 0);
  expect(await eventsIn("/log", { disk })).toEqual(["before", ...stored, "after"]);
});

test("an append made while an earlier sync is failing is rejected with it", async () => {
  const disk = faultyDisk();
  let duringSync: unknown;
  const open = async (path, mode) => {
    const file = await disk.open(path, mode);
    const sync = () => {
      duringSync = expect(log.append("second")).rejects.toMatchObject({ code: "log-write-failed" });
      return Promise.reject(new Error("no sync"));
    };
    return mode === "append" ? { ...file, sync } : file;
  };
  const log = await openLog("/log", { schema, disk: { ...disk, open } });
  await expect(log.append("first")).rejects.toThrow("no sync");
  await duringSync;
  await log.close();
  expect(await eventsIn("/log", { disk })).toEqual(["first"]);
});

test.each([
  ["a reader", (disk) => eventsIn("/log", { disk })],
  ["the next owner", async (disk) => write("/log", [], { disk, fence: await seize("/log", disk) })],
])("an unsynced record outlives a power cut once %s has seen it", async (_, see) => {
  const disk = faultyDisk();
  const log = await openLog("/log", { schema, disk, fence: await seize("/log", disk) });
  disk.failAt(2, { halt: true });
  await expect(log.append("unsynced")).rejects.toThrow();
  disk.crash("keep");
  await see(disk);
  disk.crash("drop");
  expect(await eventsIn("/log", { disk })).toEqual(["unsynced"]);
});
