import { chmodSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { timeWorked } from "@dogged/supervisor";
import { systemClock } from "@dogged/system";
import { until } from "@dogged/testkit";
import { describe, expect, it } from "vitest";
import { timerStep } from "../../src/index.js";
import { aborted, createWorld, isAlive, stepOf } from "./world.js";

const HOUR = 3_600_000;
const HELD = { agent: "mark starts; hold go; echo done" };

/** A clock whose calendar and working time a test moves apart. Its sleeps are work, and take no real time. */
function partedClock() {
  const clock = {
    ...{ calendar: Date.UTC(2030, 0, 1), work: 0 },
    now: () => clock.calendar,
    worked: () => clock.work,
    async sleep(ms, options) {
      // Heartbeats never end, so they keep to real time.
      if (options?.keepAlive === false) return systemClock.sleep(ms, options);
      clock.calendar += ms;
      clock.work += ms;
    },
  };
  return clock;
}

async function driven(clock, drive, more = {}) {
  const world = await createWorld();
  const kind = { drive: (run) => drive(run).then(() => ({ status: "succeeded" })) };
  const view = await (await world.start({}, more, world.runtimeWith({ clock, kind, steps: [stepOf(aborted)] }))).done;
  return { world, view };
}

describe("a run's time", () => {
  it.each([24 * HOUR, -HOUR])("is its work alone when the calendar jumps by %d ms", async (jump) => {
    const clock = partedClock();
    let left: number | undefined;
    const work = async (run) => {
      await clock.sleep(3000);
      clock.calendar += jump;
      await clock.sleep(4000);
      left = run.allowance().time;
    };
    const { world, view } = await driven(clock, work, { limits: { maxTimeMs: 10_000 } });
    expect([left, view.timeMs, (await world.runtime.status("r")).timeMs]).toEqual([3000, 7000, 7000]);
  });

  it.each([
    ["its own", HELD, "r"],
    ["a child run's", { child: { stages: [[HELD]] } }, "r+s0-0"],
  ])("is live, and keeps what %s agent did before and after kill -9", async (_, item, id) => {
    const world = await createWorld();
    const owner = world.owner({ request: { stages: [[item]] } });
    await world.marked("starts");
    const atStart = (await world.runtime.state("r")).timeMs;
    const live = await until(async () => {
      const { timeMs } = await world.runtime.status("r");
      return timeMs > atStart && timeMs;
    });
    await owner.kill();
    const [step] = Object.values((await world.runtime.state(id)).open);
    const worked = () => timeWorked(join(world.paths(id).call(step, step.calls[0].call), "1"));
    const atDeath = worked();
    await until(() => worked() > atDeath + 1500);
    const { timeMs } = await world.runtime.status("r");
    expect(timeMs).toBeGreaterThan(live + 1500);
    world.open("go");
    expect((await world.resume()).timeMs).toBeGreaterThanOrEqual(timeMs);
  });
});

it.each([
  ["a delay keeps its length", { atMostMs: 5000 }, 5000],
  ["a moment stays on the calendar", {}, 60_000 + 5000],
])("when the clock is set back, %s", async (_, delay, waited) => {
  const clock = partedClock();
  const until = clock.now() + 5000;
  const { view } = await driven(clock, (run) => {
    clock.calendar -= 60_000;
    return run.step({ step: "wait", attempt: 1 }, timerStep, { until, ...delay });
  });
  expect([clock.work, view.timeMs]).toEqual([waited, 0]);
});

describe("the machine", () => {
  /** Stands in for a program that takes options and then a command, and notes its pid and those options. */
  async function worldWith(program: string) {
    const world = await createWorld();
    const path = join(world.scratch, "bin", program);
    mkdirSync(join(path, ".."));
    const script = `echo "$@" > "${world.root}/../asked"; echo $$ >> "$CONTROL/awake"; for last; do :; done; exec "$last"`;
    writeFileSync(path, `#!/bin/sh\n${script}\n`);
    chmodSync(path, 0o755);
    world.env.PATH = `${join(path, "..")}:${world.env.PATH}`;
    return world;
  }

  it.each([
    ["caffeinate", /^-i cat$/m],
    ["systemd-inhibit", /^--what=idle:sleep --mode=block .* cat$/m],
  ])("is kept awake by %s, which dies with the runner", async (program, args) => {
    const world = await worldWith(program);
    const owner = world.owner({ request: { stages: [[HELD]] } });
    const pid = await world.marked("awake");
    expect([world.read("../asked"), isAlive(pid)]).toEqual([expect.stringMatching(args), true]);
    await owner.kill();
    await until(() => !isAlive(pid));
    world.open("go");
  });

  it("may sleep while the run waits for a person, and once it has stopped", async () => {
    const world = await worldWith("caffeinate");
    const ask = stepOf((_, attempt) => attempt.sleepUntil(Date.now() + HOUR, { forPerson: true }));
    const drive = async (run) => {
      const asking = run.step({ step: "ask", attempt: 1 }, ask, null);
      const first = await world.marked("awake");
      await until(() => !isAlive(first));
      run.abort({ step: "ask", attempt: 1 }, "answered");
      await asking;
      await world.marked("awake", 2);
      return { status: "awaiting-approval" };
    };
    const { done } = await world.start({}, {}, world.runtimeWith({ kind: { drive }, steps: [ask] }));
    expect((await done).status).toBe("awaiting-approval");
    await until(() => !world.marks("awake").some(isAlive));
  });

  it("is left alone if the user says so", async () => {
    const world = await worldWith("caffeinate");
    const runtime = world.runtimeWith({ defaults: { keepAwake: false } });
    await (await world.start({ stages: [[{ sh: "true" }]] }, {}, runtime)).done;
    expect(world.marks("awake")).toEqual([]);
  });
});
