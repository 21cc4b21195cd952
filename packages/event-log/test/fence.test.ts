import { fork } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { setImmediate } from "node:timers/promises";
import { fakeClock, faultyDisk, until } from "@dogged/testkit";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { followLog, openLog, tailLog } from "../src/index.js";
import { entriesIn, eventsIn, eventsOf, schema, scratchLog, segmentFile, seize, write } from "./helpers.js";

test("a deposed owner gets no acknowledgement, and what it wrote is left out, then set aside", async () => {
  const directory = scratchLog();
  const oldFence = await seize(directory);
  const old = await openLog(directory, { schema, fence: oldFence });
  await old.append("old");
  await write(directory, ["new"], { fence: await seize(directory) });
  await expect(old.append("late")).rejects.toMatchObject({ code: "lease-lost" });
  await old.close();
  expect(readFileSync(segmentFile(directory, 1), "utf8")).toContain("late");
  expect(await eventsIn(directory)).toEqual(["old", "new"]);
  expect(eventsOf(await tailLog(directory, 2, { schema }))).toEqual(["old", "new"]);
  await expect(openLog(directory, { schema, fence: oldFence })).rejects.toMatchObject({ code: "lease-lost" });
  const third = await openLog(directory, { schema, fence: await seize(directory) });
  expect(readFileSync(third.repairs[0].savedAs, "utf8")).toContain("late");
  await third.close();
});

test("one fence has one writer at a time", async () => {
  const directory = scratchLog();
  const fence = await seize(directory);
  const [first, second] = await Promise.allSettled([0, 1].map(() => openLog(directory, { schema, fence })));
  const [opened, refused] = first.value ? [first, second] : [second, first];
  expect(refused.reason.code).toBe("log-already-open");
  await opened.value.close();
  expect(await write(directory, ["a"], { fence })).toMatchObject([{ seq: 1 }]);
});

test("a writer stops when one with an unrelated fence has opened the log", async () => {
  const directory = scratchLog();
  const log = await openLog(directory, { schema, fence: await seize(directory) });
  await write(directory, ["other"]);
  await expect(log.append("mine")).rejects.toMatchObject({ code: "log-taken-over" });
  await log.close();
});

/** The disk as one process sees it: before any call, that process may be held up while the others run. */
function stalling(disk, stall) {
  const wrap = (object) =>
    Object.fromEntries(
      Object.entries(object).map(([name, call]) => [
        name,
        async (...args) => {
          await stall();
          const result = await call(...args);
          return name === "open" ? wrap(result) : result;
        },
      ]),
    );
  return wrap(disk);
}

test("in any interleaving of owners and readers, all that was acknowledged or read stays in the log", async () => {
  let leftOut = 0;
  const stalls = fc.infiniteStream(fc.noBias(fc.nat(99)));
  const property = fc.asyncProperty(stalls, async (random) => {
    const base = faultyDisk();
    const stall = async () => {
      const roll = random.next().value;
      for (let turns = roll < 80 ? 0 : roll < 97 ? 1 : 25; turns > 0; turns--) await setImmediate();
    };
    const disk = stalling(base, stall);
    await base.mkdir("/log");
    const seen = [];
    const followed = [];
    const owners = [];
    const owner = async (name, fence) => {
      try {
        const log = await openLog("/log", { schema, disk, fence });
        for (let index = 0; index < 12; index++) seen.push(await log.append(`${name}${index}`));
      } catch (error) {
        expect(["lease-lost", "log-taken-over"], error.message).toContain(error.code);
      }
    };
    const writing = (async () => {
      for (const name of "abcd") {
        const before = seen.length;
        owners.push(owner(name, await seize("/log", base)));
        for (let turns = random.next().value; turns > 0 && seen.length < before + 30; turns--) await setImmediate();
      }
      await Promise.all(owners);
    })();
    let done = false;
    const reading = async (read) => {
      for (; !done; await setImmediate()) {
        const acknowledged = Math.max(0, ...seen.map(({ seq }) => seq));
        const entries = await read();
        expect(entries.at(-1)?.seq ?? 0).toBeGreaterThanOrEqual(acknowledged);
        followed.push(...entries);
      }
    };
    const resumed = [];
    const resume = async () => {
      resumed.push(...(await entriesIn("/log", { disk, from: resumed.at(-1)?.cursor })));
      return resumed.slice(-1);
    };
    const finish = () => {
      done = true;
    };
    await Promise.all([writing.finally(finish), reading(resume), reading(() => tailLog("/log", 1, { schema, disk }))]);

    const entries = await entriesIn("/log", { disk: base });
    for (const entry of [...seen, ...followed]) expect(entries[entry.seq - 1]).toEqual(entry);
    expect(resumed).toEqual(entries.slice(0, resumed.length));
    leftOut += (await base.list("/log")).filter((name) => name.endsWith(".torn")).length;
  });
  await fc.assert(property, { seed: 1, numRuns: Number(process.env.FUZZ_RUNS ?? 150), endOnFailure: true });
  expect(leftOut).toBeGreaterThan(0);
});

/** A writer in a process of its own, which has one event acknowledged and is then stopped. */
async function stoppedWriter(directory) {
  const child = fork(new URL("./writer.mjs", import.meta.url), [directory], { execArgv: [] });
  const exited = once(child, "exit");
  onTestFinished(async () => {
    child.kill("SIGKILL");
    await exited;
  });
  const answer = async () => (await once(child, "message"))[0];
  expect(await answer()).toEqual({ seq: 1 });
  child.kill("SIGSTOP");
  child.send("late");
  return { child, exited, answer };
}

test.each([
  ["before the successor's claim", 1, "before", ["first", "late", "new"]],
  ["after the claim, before the segment is read again", 1, "after", ["first", "late", "new"]],
  ["after that read, before the successor publishes", 2, "before", ["first", "new"]],
  ["after the successor publishes", 2, "after", ["first", "new"]],
])("a follower agrees with the chain when a stopped owner wakes and writes %s", async (_, nth, when, expected) => {
  const directory = scratchLog();
  const { child, answer } = await stoppedWriter(directory);
  const abort = new AbortController();
  const clock = fakeClock();
  const followed = [];
  const following = (async () => {
    for await (const { event } of followLog(directory, { schema, clock, signal: abort.signal })) followed.push(event);
  })();
  const followerLooks = async () => {
    await until(() => clock.wakeTimes().length > 0);
    await clock.advance(500);
    await until(() => clock.wakeTimes().length > 0);
  };
  const wake = async () => {
    child.kill("SIGCONT");
    expect(await answer()).toEqual({ code: "lease-lost" });
    await followerLooks();
    for (const events of [followed, await eventsIn(directory)]) {
      expect(events).toEqual(expected.slice(0, Math.max(1, events.length)));
    }
  };
  const lease = await seize(directory);
  let commits = 0;
  const commit = async (target, data) => {
    const chosen = ++commits === nth;
    if (chosen && when === "before") await wake();
    await lease.commit(target, data);
    if (chosen && when === "after") await wake();
  };
  await write(directory, ["new"], { fence: { epoch: lease.epoch, assertHeld: lease.assertHeld, commit } });
  await followerLooks();
  abort.abort();
  await following;
  expect([followed, await eventsIn(directory)]).toEqual([expected, expected]);
});

test("a killed owner's acknowledged event is kept", async () => {
  const directory = scratchLog();
  const { child, exited } = await stoppedWriter(directory);
  child.kill("SIGKILL");
  await exited;
  await write(directory, ["new"], { fence: await seize(directory) });
  expect(await eventsIn(directory)).toEqual(["first", "new"]);
});
