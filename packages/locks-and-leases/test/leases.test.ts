import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { uptime } from "node:os";
import { join } from "node:path";
import { currentProcess } from "@dogged/system";
import { runReadmeExample, until } from "@dogged/testkit";
import { describe, expect, test, vi } from "vitest";
import { type Holder, openLeases } from "../src/index.js";
import { forgeOwner, pathsIn, quickDisk, setUp, won } from "./support.js";

test("the README's example prints what it promises", async () => {
  const { printed, promised } = await runReadmeExample(new URL("..", import.meta.url));
  expect(printed).toBe(promised);
});

test("opening and inspecting create nothing", async () => {
  const { directory, leases } = setUp();
  expect(await leases.inspect("key")).toBeUndefined();
  expect(existsSync(directory)).toBe(false);
});

test("a held lease is refused, and says who holds it", async () => {
  const { leases } = setUp();
  const attempt = won(await leases.tryAcquire("key", { meta: { job: 7 } }));
  const holder = { epoch: 1, token: attempt.lease.token, owner: currentProcess(), meta: { job: 7 }, state: "live" };
  expect(attempt).not.toHaveProperty("replaced");
  expect(await leases.tryAcquire("key")).toStrictEqual({ acquired: false, holder });
  expect(await leases.inspect("key")).toStrictEqual(holder);
});

test("epochs rise across releases, and old files do not pile up", async () => {
  const { directory, leases } = setUp();
  for (let epoch = 1; epoch <= 12; epoch++) {
    const lease = await leases.acquire("key", { durable: epoch % 3 === 0 });
    expect(lease.epoch).toBe(epoch);
    await lease.bind(`work ${epoch}`);
    await lease.release();
  }
  expect(await leases.inspect("key")).toBeUndefined();
  expect(readdirSync(directory, { recursive: true })).toHaveLength(4);
});

test("a released lease can do nothing more, and its signal stays quiet", async () => {
  const { leases, clock, target } = setUp();
  const lease = await leases.acquire("key");
  await Promise.all([lease.commit(target, "first"), lease.commit(target, "last"), lease.release(), lease.release()]);
  expect(clock.wakeTimes()).toEqual([]);
  for (const call of [lease.assertHeld, () => lease.commit(target, "late"), () => lease.bind("work")]) {
    await expect(call()).rejects.toMatchObject({ code: "lease-lost" });
  }
  expect(readFileSync(target, "utf8")).toBe("last");
  expect(lease.signal.aborted).toBe(false);
});

test("any text is a key of its own, and stays inside the directory", async () => {
  const { root, directory, leases } = setUp();
  const keys = ["../out", "a/b", "A/B", "\0", "é", "e\u0301", "\ud800", "\ud801", "x".repeat(100_000)];
  for (const key of keys) expect(won(await leases.tryAcquire(key)).lease.key).toBe(key);
  expect(readdirSync(root)).toEqual(["leases"]);
  expect(readdirSync(directory).filter((name) => /^[0-9a-f]{32}$/.test(name))).toHaveLength(keys.length);
});

test("assertHeld is one stat, and a lease that is not durable syncs nothing", async () => {
  const { directory, leases } = setUp();
  await (await leases.acquire("key", { durable: false })).release();
  const sync = vi.fn(async () => undefined);
  const calls: string[] = [];
  const counted = { ...quickDisk, syncDirectory: sync };
  counted.open = async (path, mode) => ({ ...(await quickDisk.open(path, mode)), sync });
  const disk = new Proxy(counted, { get: (real, name) => calls.push(String(name)) && Reflect.get(real, name) });
  const lease = await openLeases(directory, { disk }).acquire("key", { durable: false });
  calls.length = 0;
  await lease.assertHeld();
  expect(calls).toEqual(["stat"]);
  await lease.bind("work");
  await lease.release();
  expect(sync).not.toHaveBeenCalled();
});

describe("time", () => {
  test("heartbeats come every 15 s and keep a lease live", async () => {
    const { leases, clock } = setUp();
    await leases.acquire("key");
    expect(clock.wakeTimes()).toEqual([clock.now() + 15_000]);
    await clock.advance(600_000);
    expect(await leases.tryAcquire("key")).toMatchObject({ acquired: false, holder: { state: "live" } });
  });

  test("a silent holder expires after 60 s, whatever the contender's own ttl", async () => {
    const { leases, sleepers, clock } = setUp();
    await sleepers.acquire("key");
    await clock.advance(60_000);
    expect((await leases.tryAcquire("key", { ttlMs: 10 })).acquired).toBe(false);
    await clock.advance(1);
    expect(await leases.tryAcquire("key")).toMatchObject({ lease: { epoch: 2 }, replaced: { state: "expired" } });
  });

  test("the next heartbeat fires the signal of a replaced holder, and is its last", async () => {
    const { leases, sleepers, clock } = setUp();
    const lease = await leases.acquire("key");
    await sleepers.acquire("key", { replace: () => true });
    await clock.advance(15_000);
    expect(lease.signal.reason).toMatchObject({ code: "lease-lost" });
    expect(clock.wakeTimes()).toEqual([]);
  });

  test("failing heartbeats throw nothing, and go on until the disk recovers", async () => {
    const { directory, clock } = setUp();
    const disk = { ...quickDisk };
    const leases = openLeases(directory, { clock, disk });
    const lease = await leases.acquire("key");
    disk.rename = () => Promise.reject(new Error("EIO"));
    await clock.advance(75_000);
    expect((await leases.inspect("key"))?.state).toBe("expired");
    disk.rename = quickDisk.rename;
    await clock.advance(15_000);
    expect((await leases.inspect("key"))?.state).toBe("live");
    expect(lease.signal.aborted).toBe(false);
  });

  test("on real time, proper-lockfile's timer renews a lease, and being compromised ends nothing", async () => {
    const { directory } = setUp();
    const disk = { ...quickDisk };
    const lease = await openLeases(directory, { disk }).acquire("key", { heartbeatMs: 1000 });
    const { record } = pathsIn(directory);
    disk.rename = async () => {
      disk.rename = quickDisk.rename;
      throw Object.assign(new Error("gone for a moment"), { code: "ENOENT" });
    };
    await until(() => !existsSync(record));
    expect(disk.rename).toBe(quickDisk.rename);
    expect(await lease.isHeld()).toBe(true);
    await lease.release();
  });
});

test("a holder is heard again at once when the clock is set forward", async () => {
  const leases = openLeases(setUp().directory, { disk: quickDisk });
  const lease = await leases.acquire("key", { ttlMs: 7_200_000, heartbeatMs: 3_600_000 });
  const tomorrow = vi.spyOn(Date, "now").mockReturnValue(Date.now() + 86_400_000);
  try {
    await until(async () => (await leases.inspect("key"))?.state === "live");
    expect((await leases.tryAcquire("key")).acquired).toBe(false);
  } finally {
    tomorrow.mockRestore();
    await lease.release();
  }
});

describe("replacing", () => {
  test.each([
    ["a reused pid", { start: "1" }, "dead", true],
    ["an earlier boot", { boot: "earlier" }, "dead", true],
    ["a silent local holder", {}, "expired", false],
    ["a silent holder on another host", { host: "elsewhere", pid: 2 ** 22 + 1 }, "expired", false],
  ])('with "dead": %s', async (_, owner, state, acquired) => {
    const { directory, leases, sleepers, clock } = setUp();
    await sleepers.acquire("key");
    forgeOwner(directory, owner);
    await clock.advance(3_600_000);
    expect((await leases.inspect("key"))?.state).toBe(state);
    expect((await leases.tryAcquire("key", { replace: "dead" })).acquired).toBe(acquired);
  });

  test.runIf(currentProcess().host.includes("#"))(
    "a holder with this machine's id and another name and boot is dead only if silent since before this boot",
    async () => {
      const { directory, sleepers, leases, clock } = setUp();
      await sleepers.acquire("key", { ttlMs: 1000 });
      forgeOwner(directory, { host: `other-${currentProcess().host}`, boot: "other" });
      const states = [];
      for (const ms of [0, 2000, uptime() * 1000 + 3_600_000]) {
        await clock.advance(ms);
        states.push((await leases.inspect("key"))?.state);
      }
      expect(states).toEqual(["live", "expired", "dead"]);
    },
  );

  test("a function decides alone: it can spare the dead and replace the living", async () => {
    const { directory, leases } = setUp();
    await leases.acquire("key", { replace: () => expect.unreachable("nobody holds it") });
    expect(await leases.tryAcquire("key", { replace: async () => true })).toMatchObject({
      replaced: { state: "live" },
    });
    forgeOwner(directory, { start: "1" });
    expect(await leases.tryAcquire("key", { replace: () => false })).toMatchObject({ holder: { state: "dead" } });
    await expect(leases.tryAcquire("key", { replace: () => Promise.reject("unsure") })).rejects.toBe("unsure");
    expect((await leases.inspect("key"))?.epoch).toBe(2);
  });

  test("a verdict on one holder is never used against the next", async () => {
    const { leases } = setUp();
    const first = await leases.acquire("key", { meta: "first" });
    const replace = async ({ meta }: Holder) => {
      if (meta !== "first") return false;
      await first.release();
      await leases.acquire("key", { meta: "second" });
      return true;
    };
    expect(await leases.tryAcquire("key", { replace })).toMatchObject({ acquired: false, holder: { meta: "second" } });
  });

  test("a lease whose directory was deleted is lost, even when its epoch comes round again", async () => {
    const { directory, leases, target } = setUp();
    const lease = await leases.acquire("key");
    rmSync(directory, { recursive: true });
    await leases.acquire("key");
    await expect(lease.commit(target, "stale")).rejects.toMatchObject({ code: "lease-lost" });
  });
});

describe("waiting", () => {
  test("acquire gets the lease once it is released", async () => {
    const { leases, sleepers, clock } = setUp();
    const first = await sleepers.acquire("key");
    const second = leases.acquire("key");
    await clock.advance(5000);
    await first.release();
    await clock.advance(40);
    expect((await second).epoch).toBe(2);
  });

  test("acquire gives up at waitMs, and names the holder", async () => {
    const { leases, sleepers, clock } = setUp();
    await sleepers.acquire("key");
    const start = clock.now();
    const failed = leases.acquire("key", { waitMs: 101 }).catch((error) => [error, clock.now() - start]);
    await clock.advance(1000);
    const message = expect.stringContaining(`process ${process.pid}`);
    expect(await failed).toMatchObject([{ code: "lease-busy", message }, 101]);
    await expect(leases.acquire("key", { waitMs: 0 })).rejects.toMatchObject({ code: "lease-busy" });
  });

  test("aborting ends the wait, and an aborted call takes nothing", async () => {
    const { leases, sleepers, clock } = setUp();
    await sleepers.acquire("key");
    const controller = new AbortController();
    const waiting = leases.acquire("key", { waitMs: Number.POSITIVE_INFINITY, signal: controller.signal });
    await until(() => clock.wakeTimes().length);
    controller.abort("enough");
    await expect(waiting).rejects.toBe("enough");
    await expect(leases.acquire("free", { signal: controller.signal })).rejects.toBe("enough");
    expect(await leases.inspect("free")).toBeUndefined();
  });
});

describe("bad input", () => {
  test.each([
    ["ttlMs", { ttlMs: 0 }],
    ["ttlMs", { ttlMs: Number.POSITIVE_INFINITY }],
    ["heartbeatMs", { heartbeatMs: "5" }],
    ["heartbeatMs", { heartbeatMs: 100, ttlMs: 100 }],
    ["waitMs", { waitMs: Number.NaN }],
    ["replace", { replace: "always" }],
    ["meta", { meta: { big: 1n } }],
    ["meta", { meta: () => 1 }],
  ])("a bad %s is named, and nothing is written (%#)", async (name, options) => {
    const { directory, leases } = setUp();
    const message = expect.stringContaining(`Expected ${name} `);
    await expect(leases.acquire("key", options as object)).rejects.toMatchObject({ code: "invalid-argument", message });
    expect(existsSync(directory)).toBe(false);
  });

  test("an empty key, directory or identity is refused", async () => {
    const { leases } = setUp();
    await expect(leases.inspect("")).rejects.toMatchObject({ code: "invalid-argument" });
    await expect((await leases.acquire("key")).bind("")).rejects.toMatchObject({ code: "invalid-argument" });
    expect(() => openLeases("")).toThrow("Expected directory");
  });

  test("a commit to a missing directory or another file system says so, and keeps the lease", async () => {
    const { root, directory, clock, target } = setUp();
    const disk = { ...quickDisk };
    const lease = await openLeases(directory, { clock, disk }).acquire("key");
    await expect(lease.commit(join(root, "absent", "file"), "")).rejects.toMatchObject({ code: "ENOENT" });
    disk.rename = () => Promise.reject(Object.assign(new Error("EXDEV"), { code: "EXDEV" }));
    await expect(lease.commit(target, "")).rejects.toMatchObject({ code: "lease-cross-device" });
    expect(await lease.isHeld()).toBe(true);
  });
});
