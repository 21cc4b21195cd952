import { expect, it } from "vitest";
import { silenceOf } from "../../src/executor/watchdog.js";

it("catches up on output before it judges, after this process was suspended", async () => {
  let now = 0;
  const stream = { heardAt: 0, inToolCall: false };
  const wakeUps = [
    () => {
      now += 3_600_000;
    },
    () => {
      stream.heardAt = now;
    },
  ];
  const clock = {
    now: () => now,
    async sleep(ms) {
      wakeUps.shift()?.();
      now += ms;
    },
  };
  expect(await silenceOf(stream, { idleTimeoutMs: 60_000 }, clock, new AbortController().signal)).toBe("idle-timeout");
  expect(now).toBe(60_000 + 3_600_000 + 60_000);
});
