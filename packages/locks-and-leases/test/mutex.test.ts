import fc from "fast-check";
import { expect, test } from "vitest";
import { keyedMutex } from "../src/index.js";

const job = fc.record({ key: fc.nat(2), fails: fc.boolean(), aborts: fc.boolean() });

test("under any schedule, work for a key runs alone and in order, and every key is freed", async () => {
  const property = fc.asyncProperty(fc.scheduler(), fc.array(job, { maxLength: 12 }), async (scheduler, jobs) => {
    const mutex = keyedMutex<number>();
    const running = new Set<number>();
    const started: number[][] = [[], [], []];
    const outcomes = jobs.map(({ key, fails, aborts }, index) => {
      const controller = new AbortController();
      if (aborts) void scheduler.schedule(Promise.resolve()).then(() => controller.abort("aborted"));
      const work = async () => {
        expect([running.has(key), mutex.isLocked(key)]).toEqual([false, true]);
        running.add(key);
        started[key]?.push(index);
        await scheduler.schedule(Promise.resolve());
        running.delete(key);
        return fails ? Promise.reject("failed") : "done";
      };
      return mutex.run(key, work, { signal: controller.signal }).catch((reason) => reason);
    });
    const expected = () =>
      jobs.map(({ key, fails, aborts }, index) =>
        aborts && !started[key]?.includes(index) ? "aborted" : fails ? "failed" : "done",
      );
    expect(await scheduler.waitFor(Promise.all(outcomes))).toEqual(expected());
    for (const [key, order] of started.entries()) {
      expect(order).toEqual(order.toSorted((a, b) => a - b));
      expect(mutex.isLocked(key)).toBe(false);
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});

test("keys do not wait for each other", async () => {
  const mutex = keyedMutex();
  expect(await mutex.run("a", () => mutex.run("b", () => "both"))).toBe("both");
});

test("an aborted waiter leaves at once, and its work never runs", async () => {
  const mutex = keyedMutex();
  const controller = new AbortController();
  const wait = () => mutex.run("a", () => expect.unreachable(), { signal: controller.signal });
  await mutex.run("a", async () => {
    const waiting = wait();
    controller.abort("enough");
    await expect(waiting).rejects.toBe("enough");
  });
  await expect(wait()).rejects.toBe("enough");
});
