import { getEventListeners } from "node:events";
import { readdirSync } from "node:fs";
import { relative } from "node:path";
import { setImmediate } from "node:timers/promises";
import { until } from "@dogged/testkit";
import { expect, test } from "vitest";
import { withLock } from "../src/index.js";
import { setUp } from "./support.js";

test("callers in one process run one at a time and in order, however they spell the path", async () => {
  const { root, target, clock } = setUp();
  const { signal } = new AbortController();
  const log: number[] = [];
  const section = async (index: number) => {
    log.push(index);
    await setImmediate();
    log.push(index);
    return index;
  };
  const indexes = [...Array(8).keys()];
  const spelling = (index: number) => (index % 2 ? target : relative(process.cwd(), target));
  const calls = indexes.map((index) => withLock(spelling(index), () => section(index), { clock, signal }));
  expect(await Promise.all(calls)).toEqual(indexes);
  expect(log).toEqual(indexes.flatMap((index) => [index, index]));
  expect(readdirSync(root)).toEqual(["target.lease"]);
  expect([clock.wakeTimes(), getEventListeners(signal, "abort")]).toEqual([[], []]);
});

test("a directory and a key name the same lease as openLeases does, and failing work releases it", async () => {
  const { directory, leases, clock } = setUp();
  const work = async () => Promise.reject((await leases.inspect("key"))?.meta);
  await expect(withLock({ directory, key: "key" }, work, { clock, meta: "mine" })).rejects.toBe("mine");
  expect(await leases.inspect("key")).toBeUndefined();
});

test("waitMs bounds the queue and the disk together", async () => {
  const { directory, sleepers, clock } = setUp();
  await sleepers.acquire("key");
  const start = clock.now();
  const waits = [300, 100, 500].map((waitMs) =>
    withLock({ directory, key: "key" }, () => "ran", { clock, waitMs }).catch(({ code }) => [
      code,
      clock.now() - start,
    ]),
  );
  await clock.advance(1000);
  expect(await Promise.all(waits)).toEqual([300, 100, 500].map((ms) => ["lease-busy", ms]));
});

test("a nested call for the same lock is busy instead of hanging", async () => {
  const { target } = setUp();
  const nested = withLock(target, () => withLock(target, () => "ran", { waitMs: 0 }));
  await expect(nested).rejects.toMatchObject({ code: "lease-busy" });
});

test("aborting ends a wait in the queue and a wait on the disk", async () => {
  const { directory, sleepers, clock } = setUp();
  await sleepers.acquire("key");
  const controllers = [new AbortController(), new AbortController()];
  const waits = controllers.map(({ signal }) => withLock({ directory, key: "key" }, () => "ran", { clock, signal }));
  await until(() => clock.wakeTimes().length === 2);
  for (const index of [1, 0]) {
    controllers[index]?.abort("enough");
    await expect(waits[index]).rejects.toBe("enough");
  }
});

test("work whose lock was taken meanwhile does not count as done", async () => {
  const { directory, leases, clock } = setUp();
  const work = () => leases.acquire("key", { replace: () => true });
  await expect(withLock({ directory, key: "key" }, work, { clock })).rejects.toMatchObject({ code: "lease-lost" });
  expect((await leases.inspect("key"))?.epoch).toBe(2);
});
