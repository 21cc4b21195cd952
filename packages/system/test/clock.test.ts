import { execFile } from "node:child_process";
import { getEventListeners } from "node:events";
import { promisify } from "node:util";
import { afterEach, expect, test, vi } from "vitest";
import { systemClock } from "../src/index.js";

afterEach(() => vi.useRealTimers());

test.each([1000, 2 ** 31, 2 ** 33 + 5])("a sleep of %d ms ends neither early nor late", async (ms) => {
  vi.useFakeTimers({ now: 0 });
  const woke = systemClock.sleep(ms).then(() => systemClock.now());
  await vi.runAllTimersAsync();
  expect(await woke).toBe(ms);
});

test("aborting rejects a sleep with the reason and clears its timer", async () => {
  vi.useFakeTimers();
  const controller = new AbortController();
  const sleep = systemClock.sleep(Number.POSITIVE_INFINITY, { signal: controller.signal });
  controller.abort("enough");
  await expect(sleep).rejects.toBe("enough");
  await expect(systemClock.sleep(1, { signal: controller.signal })).rejects.toBe("enough");
  expect(vi.getTimerCount()).toBe(0);
});

test("a finished sleep leaves no listener on its signal", async () => {
  const { signal } = new AbortController();
  await systemClock.sleep(-1, { signal });
  expect(getEventListeners(signal, "abort")).toEqual([]);
});

test("only a sleep with keepAlive keeps the process running", async () => {
  const source = `import { systemClock } from "${new URL("../dist/index.js", import.meta.url)}";
    systemClock.sleep(3_600_000, { keepAlive: false }).then(() => console.log("long"));
    systemClock.sleep(20).then(() => console.log("short"));`;
  const { stdout } = await promisify(execFile)(process.execPath, ["--input-type=module", "-e", source]);
  expect(stdout).toBe("short\n");
});
