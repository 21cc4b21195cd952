import { AsyncLocalStorage } from "node:async_hooks";
import { getEventListeners } from "node:events";
import { setImmediate as drained } from "node:timers/promises";
import fc from "fast-check";
import { describe, expect, it, vi } from "vitest";
import { createNestedSlots, createSemaphore, mapBounded } from "../src/index.js";

const invalidOption = expect.objectContaining({ code: "invalid-option" });

describe("semaphore", () => {
  it.each([0, -1, 1.5, Number.NaN, "2", undefined])("refuses the capacity %j", (capacity) => {
    expect(() => createSemaphore(capacity as number)).toThrow(invalidOption);
  });

  it("frees the slot of a task that throws or rejects", async () => {
    const { run } = createSemaphore(1);
    const results = await Promise.allSettled([run(() => JSON.parse("{")), run(() => Promise.reject(1)), run(() => 2)]);
    expect(results.map(({ status }) => status)).toEqual(["rejected", "rejected", "fulfilled"]);
  });

  it("starts a woken waiter before a newcomer that finds a slot free", async () => {
    const { run, acquire } = createSemaphore(2);
    const releases = [await acquire(), await acquire()];
    const started = [];
    const waiter = run(() => started.push("waiter"));
    for (const release of releases) release();
    await Promise.all([waiter, run(() => started.push("newcomer"))]);
    expect(started).toEqual(["waiter", "newcomer"]);
  });

  it("starts nothing and keeps no slot when an abort follows the grant at once", async () => {
    const semaphore = createSemaphore(1);
    const task = vi.fn();
    for (const wait of [(signal) => semaphore.run(task, { signal }), (signal) => semaphore.acquire({ signal })]) {
      const release = await semaphore.acquire();
      const stop = new AbortController();
      const waiting = wait(stop.signal);
      release();
      stop.abort("stop");
      await expect(waiting).rejects.toBe("stop");
      await expect(wait(stop.signal)).rejects.toBe("stop");
    }
    expect([semaphore.inUse, task.mock.calls.length]).toEqual([0, 0]);
  });

  it("uses one listener for all waiters on a signal, and removes it", async () => {
    const { run } = createSemaphore(1);
    const { signal } = new AbortController();
    const tasks = Array.from({ length: 50_000 }, (_, n) => run(() => n, { signal }));
    expect(getEventListeners(signal, "abort")).toHaveLength(1);
    await Promise.all(tasks);
    expect(getEventListeners(signal, "abort")).toHaveLength(0);
  });

  it("runs a queued task in its caller's async context", async () => {
    const { run } = createSemaphore(1);
    const context = new AsyncLocalStorage();
    const seen = ["a", "b"].map((name) => context.run(name, () => run(() => context.getStore())));
    expect(await Promise.all(seen)).toEqual(["a", "b"]);
  });

  it("behaves like a plain list under any mix of acquires, aborts and repeated releases", async () => {
    const step = fc.tuple(fc.constantFrom("acquire", "acquire", "release", "abort"), fc.nat(11));
    const steps = fc.array(step, { maxLength: 50, size: "max" });
    const property = fc.asyncProperty(fc.integer({ min: 1, max: 3 }), steps, async (capacity, all) => {
      const semaphore = createSemaphore(capacity);
      const stops = [0, 1, 2].map(() => new AbortController());
      const actual = { granted: [], refused: [] };
      const expected = { granted: [], refused: [] };
      const releases = [];
      const holders = new Set();
      let line = [];
      for (const [id, [action, pick]] of all.entries()) {
        const stop = stops[pick % 3];
        if (action === "acquire") {
          line.push({ id, stop });
          semaphore.acquire({ signal: stop.signal }).then(
            (release) => actual.granted.push(id) && releases.push(release),
            () => actual.refused.push(id),
          );
        } else if (action === "release") {
          releases[pick % releases.length]?.();
          holders.delete(expected.granted[pick % releases.length]);
        } else {
          stop.abort();
          expected.refused.push(...line.filter((waiter) => waiter.stop === stop).map((waiter) => waiter.id));
          line = line.filter((waiter) => waiter.stop !== stop);
          stops[pick % 3] = new AbortController();
        }
        for (const waiter of line.splice(0, capacity - holders.size)) {
          holders.add(waiter.id);
          expected.granted.push(waiter.id);
        }
        await drained();
        expect([actual, semaphore.inUse, semaphore.waiting]).toEqual([expected, holders.size, line.length]);
      }
    });
    await fc.assert(property, { seed: 1, numRuns: 200 });
  });
});

describe("mapBounded", () => {
  it("keeps the order and fills the limit, whichever call ends first", async () => {
    const turns = fc.array(fc.nat(3), { maxLength: 20 });
    const property = fc.asyncProperty(turns, fc.integer({ min: 1, max: 5 }), async (items, limit) => {
      let running = 0;
      let most = 0;
      const results = await mapBounded(items, limit, async (item, index) => {
        most = Math.max(most, ++running);
        for (let turn = 0; turn < item; turn++) await drained();
        await Promise.resolve();
        running--;
        return [index, item];
      });
      expect([results, most]).toEqual([[...items.entries()], Math.min(limit, items.length)]);
    });
    await fc.assert(property, { seed: 2, numRuns: 200 });
  });

  it("after a failure starts no more, aborts the rest, waits for them and reports the first cause", async () => {
    const log = [];
    const mapping = mapBounded([0, 1, 2], 2, async (item, _, signal) => {
      log.push(`start ${item}`);
      if (item === 1) return Promise.reject(undefined);
      await new Promise((resolve) => signal.addEventListener("abort", resolve));
      await drained();
      log.push("cleaned up");
      throw new Error("second");
    });
    await expect(mapping).rejects.toBeUndefined();
    expect(log).toEqual(["start 0", "start 1", "cleaned up"]);
  });

  it("stops reading an endless iterable on abort, and closes it", async () => {
    const stop = new AbortController();
    const log = [];
    function* count() {
      try {
        for (let n = 0; ; n++) yield n;
      } finally {
        log.push("closed");
      }
    }
    const mapping = mapBounded(count(), 5, (n) => (n === 2 ? stop.abort("stop") : log.push(n)), stop);
    await expect(mapping).rejects.toBe("stop");
    expect(log).toEqual([0, 1, "closed"]);
    expect(getEventListeners(stop.signal, "abort")).toEqual([]);
  });

  it("reports an iterable that throws, and a bad limit", async () => {
    function* broken() {
      yield 1;
      throw new Error("broken");
    }
    await expect(mapBounded(broken(), Infinity, String)).rejects.toThrow("broken");
    await expect(mapBounded([], 0, String)).rejects.toEqual(invalidOption);
  });
});

describe("nested slots", () => {
  it("has half the outer capacity and at least one, unless configured", () => {
    expect([1, 2, 3, 4, 9].map((outer) => createNestedSlots(outer).capacity)).toEqual([1, 1, 1, 2, 4]);
    expect(createNestedSlots(2, { capacity: 7 }).capacity).toBe(7);
  });

  it.each([0, -1, 1.5, Number.NaN, Infinity])("refuses the configured capacity %s", (capacity) => {
    expect(() => createNestedSlots(4, { capacity })).toThrow(invalidOption);
  });

  it("refuses at once when full, and takes and releases each id once", () => {
    const slots = createNestedSlots(4);
    expect(["a", "a", "b", "c", "b"].map(slots.take)).toEqual([true, true, true, false, true]);
    expect(slots.inUse).toBe(2);
    expect(["a", "a", "c"].map(slots.release)).toEqual([true, false, false]);
    expect([slots.inUse, slots.take("c"), slots.take("a")]).toEqual([1, true, false]);
  });
});
