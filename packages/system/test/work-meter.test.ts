import { setImmediate } from "node:timers/promises";
import { expect, test } from "vitest";
import { sleepWorking } from "../src/index.js";
import { createWorkMeter } from "../src/work-meter.js";
import { start } from "./support.js";

const MINUTE = 60_000;

/** What a meter counts of one gap between two ticks, given how the gauges moved in it. */
async function counted({ gap, running = 0, queued = 0, idle = gap, continued = false, seesQueue = true }) {
  let moved = 0;
  const meter = createWorkMeter({
    monotonic: () => moved * gap,
    running: () => moved * running,
    queued: () => (seesQueue ? moved * queued : undefined),
    idle: () => moved * idle,
    listen: () => async () => continued,
  });
  moved = 1;
  const first = meter.read();
  await setImmediate();
  expect(meter.read()).toBeGreaterThanOrEqual(first);
  return meter.read();
}

test.each([
  ["a tick on time", { gap: 250 }, 250],
  ["a long computation", { gap: MINUTE, running: MINUTE, idle: 0 }, MINUTE],
  ["a long wait for a processor", { gap: MINUTE, queued: MINUTE - 300 }, MINUTE],
  ["a blocking call", { gap: MINUTE, idle: 0 }, MINUTE],
  ["a late tick on a busy Mac", { gap: 4000, seesQueue: false }, 4000],
  ["a suspension", { gap: MINUTE, continued: true }, 750],
  ["a suspension in the middle of a call", { gap: MINUTE, idle: 0, continued: true }, 750],
  ["a frozen container, which gets no signal", { gap: MINUTE }, 750],
  ["a Mac's sleep, in which its monotonic clock goes on", { gap: 480 * MINUTE, seesQueue: false }, 5000],
  ["a Mac's sleep in the middle of a call", { gap: 480 * MINUTE, idle: 0, seesQueue: false }, 5000],
])("%s counts for as much as was work", async (_, gauges, expected) => {
  expect(await counted(gauges)).toBe(expected);
});

test("a sleep in working time makes up for what the machine slept", async () => {
  const naps: number[] = [];
  let worked = 0;
  const sleep = async (ms) => {
    worked += naps.push(ms) === 1 ? 400 : ms;
  };
  await sleepWorking({ now: () => 0, worked: () => worked, sleep }, 1000, {});
  expect(naps).toEqual([1000, 600]);
});

test("a real process counts neither a set clock nor a suspension, and hears of the jump", async () => {
  const source = `import { onClockJump, systemClock } from "${new URL("../dist/index.js", import.meta.url)}";
    import { spawn } from "node:child_process";
    process.stdin.resume();
    const [began, now] = [performance.now() - systemClock.worked(), Date.now];
    spawn("sh", ["-c", "kill -STOP $PPID; sleep 2; kill -CONT $PPID"]).on("close", () => {
      Date.now = () => now() + 86_400_000;
      onClockJump(() => console.log(performance.now() - systemClock.worked() - began));
    });`;
  const { first } = await start(process.execPath, "--input-type=module", "-e", source);
  expect(Number(first)).toBeGreaterThan(500);
});
