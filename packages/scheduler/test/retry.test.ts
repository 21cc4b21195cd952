import { fakeClock } from "@dogged/testkit";
import fc from "fast-check";
import { describe, expect, it, vi } from "vitest";
import { backoffDelay, retry } from "../src/index.js";

function recordingClock() {
  const slept = [];
  return { slept, now: () => 0, sleep: async (ms) => void slept.push(ms) };
}

describe("backoffDelay", () => {
  it("doubles from the base up to the maximum", () => {
    const delays = [0, 1, 2, 3, 4, 5000].map((failures) => backoffDelay(failures, { baseMs: 100, maxMs: 500 }));
    expect(delays).toEqual([0, 100, 200, 400, 500, 500]);
  });

  it("stays finite after any number of failures", () => {
    expect(backoffDelay(5000, { baseMs: 0, maxMs: 10 })).toBe(0);
    expect(backoffDelay(5000, { baseMs: 1, maxMs: Infinity })).toBe(Number.MAX_SAFE_INTEGER);
  });

  it("spreads delays by jitter, also at the maximum", () => {
    const at = (chance) => backoffDelay(9, { baseMs: 100, maxMs: 1000, jitter: 0.5, random: () => chance });
    expect([0, 0.5, 1].map(at)).toEqual([1000, 750, 500]);
  });

  it.each([{ baseMs: -1 }, { maxMs: Number.NaN }, { jitter: 2 }])("refuses %j", (bad) => {
    expect(() => backoffDelay(1, { baseMs: 1, maxMs: 1, ...bad })).toThrow(Object.keys(bad)[0]);
  });
});

describe("retry", () => {
  it("treats failed results and thrown errors alike, and never repeats a fatal one", async () => {
    const outcome = fc.record({ value: fc.constantFrom("ok", "soft", "soft", "soft", "fatal"), thrown: fc.boolean() });
    const script = fc.array(outcome, { minLength: 5, maxLength: 5 });
    const property = fc.asyncProperty(script, fc.integer({ min: 1, max: 5 }), async (outcomes, attempts) => {
      const clock = recordingClock();
      const task = vi.fn((attempt) => {
        const { value, thrown } = outcomes[attempt - 1];
        if (thrown && value !== "ok") throw value;
        return value;
      });
      const [settled] = await Promise.allSettled([
        retry(task, {
          attempts,
          baseMs: 10,
          jitter: 0,
          clock,
          isFailure: (result) => result !== "ok",
          isFatal: (failure) => (failure.kind === "thrown" ? failure.error : failure.result) === "fatal",
        }),
      ]);
      const last = outcomes.findIndex(({ value }, index) => value !== "soft" || index === attempts - 1);
      const { value, thrown } = outcomes[last];
      expect(settled).toEqual(
        thrown && value !== "ok" ? { status: "rejected", reason: value } : { status: "fulfilled", value },
      );
      expect(task).toHaveBeenCalledTimes(last + 1);
      expect(clock.slept).toEqual([10, 20, 40, 80].slice(0, last));
    });
    await fc.assert(property, { seed: 3, numRuns: 300 });
  });

  it("waits as long as a failure asks, ignores a time in the past, and announces each wait", async () => {
    const clock = recordingClock();
    const onRetry = vi.fn();
    const retryAfterMs = ({ attempt }) => (attempt === 1 ? 90_000 : -5);
    await retry(() => "busy", { isFailure: () => true, retryAfterMs, onRetry, clock, random: () => 1 });
    expect(clock.slept).toEqual([90_000, 1000]);
    expect(onRetry).toHaveBeenLastCalledWith({ kind: "returned", attempt: 2, result: "busy" }, 1000);
  });

  it("ends its wait on abort and calls nothing more", async () => {
    const clock = fakeClock();
    const stop = new AbortController();
    const task = vi.fn(() => Promise.reject(new Error("down")));
    const retrying = retry(task, { clock, signal: stop.signal });
    await clock.advance(0);
    expect(clock.wakeTimes()).toHaveLength(1);
    stop.abort("stop");
    await expect(retrying).rejects.toBe("stop");
    await expect(retry(task, { signal: stop.signal })).rejects.toBe("stop");
    expect(task).toHaveBeenCalledOnce();
  });

  it("refuses bad options before the first call", async () => {
    const task = vi.fn();
    await expect(retry(task, { attempts: 0 })).rejects.toThrow("attempts must be");
    await expect(retry(task, { baseMs: -1 })).rejects.toThrow("baseMs must be");
    expect(task).not.toHaveBeenCalled();
  });
});
