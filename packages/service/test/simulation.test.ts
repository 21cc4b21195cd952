// A year of one schedule under two rival services, with sleeps, kills at every write, and a clock that is set.
import { expect, test } from "vitest";
import { planned } from "../src/firing.js";
import { needsTending, type Schedule } from "../src/schedule.js";
import { type SchedulePorts, tendSchedule } from "../src/tend-schedule.js";

const [MINUTE, HOUR, DAY] = [60_000, 3_600_000, 86_400_000];
const START = Date.UTC(2030, 0, 1, 12);
const DAILY_CALLS = 10;

function seeded(seed: number) {
  let state = seed * 7919;
  return () => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
}

class Killed extends Error {}

interface Run {
  id: string;
  /** On which day it began, and after how many changes of the clock. */
  day: string;
  endsAt: number;
  ending: string;
  calls: number;
}

/** `trouble` is how often something goes wrong. With 0, nothing does. */
async function year(cron: string, timezone: string, seed: number, trouble: number) {
  const random = seeded(seed);
  const chance = (share: number) => random() < share * trouble;
  const zone = new Intl.DateTimeFormat("en-CA", { timeZone: timezone });
  const blank = { format: 1, id: "s", cron, timezone, args: [], folder: "", variables: [], needs: [], failures: 0 };
  let disk: Schedule = planned({ ...blank, daily: { calls: DAILY_CALLS }, firings: [], notices: [] }, START);
  // Runs go by `elapsed`, and the service by a clock that is `offset` away from it.
  let [elapsed, offset] = [START, 0];
  const runs = new Map<string, Run>();
  const [promised, answered, told] = [new Set<string>(), new Map<number, number>(), new Set<string>()];
  const counts = { kills: 0, sleeps: 0, clockChanges: 0, pauses: 0, refusals: 0 };
  const statusOf = (run: Run) => {
    if (elapsed < run.endsAt) return "running";
    // A person cancels a blocked run two days later.
    return run.ending === "blocked" && elapsed > run.endsAt + 2 * DAY ? "cancelled" : run.ending;
  };
  const unfinished = () => [...runs.values()].slice(-3).filter((run) => /running|blocked/.test(statusOf(run)));

  /** The service may die just before an effect, or just after it. */
  async function mortal<Value>(effect: () => Value) {
    if (chance(0.04)) throw new Killed();
    const value = effect();
    if (chance(0.04)) throw new Killed();
    return value;
  }

  const ports: SchedulePorts = {
    save: (schedule) =>
      mortal(() => {
        disk = JSON.parse(JSON.stringify(schedule));
        for (const { status, run, dueAt, at } of disk.firings) {
          if (status === "starting") promised.add(run);
          if (status === "not-started") answered.set(dueAt, at);
        }
      }),
    look: (id) =>
      mortal(() => {
        const run = runs.get(id);
        return run && { id, status: statusOf(run), spent: { calls: run.calls } };
      }),
    start: (id, budget) =>
      mortal(() => {
        // The runtime would refuse a second run of an id, but a service that has looked has no cause to ask for one.
        expect([runs.has(id), unfinished(), disk.paused, promised.has(id)]).toEqual([false, [], undefined, true]);
        if (chance(0.05)) return { later: "The workspace is busy." };
        if (chance(0.05)) {
          counts.refusals++;
          return { refused: { code: "missing-agent", message: "No agent.", hint: "Install one." } };
        }
        const ending = chance(0.3) ? "failed" : chance(0.05) ? "blocked" : "succeeded";
        const endsAt = elapsed + (chance(0.05) ? 30 * HOUR : 5 * MINUTE);
        const calls = Math.min(budget.calls, trouble ? Math.ceil(random() * 6) : 0);
        const day = `${zone.format(disk.firings.find(({ run }) => run === id).at)} ${counts.clockChanges}`;
        runs.set(id, { id, day, endsAt, ending, calls });
        return "started";
      }),
    notify: ({ key }) => mortal(() => void told.add(key)),
  };

  /** One service does all that it sees to do, and is started again when it is killed. */
  async function serve() {
    const atWork = () => new Set(unfinished().flatMap((run) => (statusOf(run) === "running" ? [run.id] : [])));
    for (let tries = 0; needsTending(disk, elapsed + offset, atWork()); tries++) {
      expect(tries).toBeLessThan(50);
      // A rival that looked earlier gets the lock now, with a time that is out of date.
      const now = elapsed + offset - (chance(0.1) ? MINUTE : 0);
      await tendSchedule(disk, now, ports).catch((error) => {
        if (!(error instanceof Killed)) throw error;
        counts.kills++;
      });
    }
  }

  while (elapsed < START + 365 * DAY) {
    const isLate = chance(0.05);
    if (isLate) counts.sleeps++;
    const untilDue = (disk.nextAt ?? Infinity) - elapsed - offset;
    elapsed += isLate ? Math.ceil(random() * 4 * DAY) : Math.min(untilDue, 12 * HOUR, START + 365 * DAY - elapsed);
    if (chance(0.04)) {
      counts.clockChanges++;
      offset = offset === 0 ? Math.round((random() - 0.5) * (chance(0.2) ? 400 * DAY : 5 * HOUR)) : 0;
    }
    const before = runs.size;
    await serve();
    expect(runs.size - before).toBeLessThanOrEqual(1);
    if (disk.paused) {
      expect([disk.failures, [...told].filter((key) => key.endsWith("#schedule-paused")).length]).toEqual([
        3,
        ++counts.pauses,
      ]);
      disk = planned({ ...disk, paused: undefined, failures: 0 }, elapsed + offset);
    }
    // Whatever the clock has done, the schedule is neither behind nor stalled.
    expect(disk.nextAt - elapsed - offset).toSatisfy((ms) => ms > 0 && ms <= DAY + 4 * HOUR);
  }
  const callsByDay = new Map<string, number>();
  for (const { day, calls } of runs.values()) callsByDay.set(day, (callsByDay.get(day) ?? 0) + calls);
  return { runs, promised, answered, told, counts, callsByDay };
}

test.each([
  ["30 2 * * *", "Europe/Berlin"],
  ["30 1 * * *", "America/New_York"],
  ["0 0 * * *", "America/Santiago"],
  ["15 2 * * *", "Australia/Lord_Howe"],
])(
  "%s in %s runs once on each day of a year, though daylight saving skips or repeats that time",
  async (cron, zone) => {
    const { runs, callsByDay } = await year(cron, zone, 1, 0);
    expect([runs.size, callsByDay.size]).toEqual([365, 365]);
  },
);

const SEEDS = process.env.DOGGED_SEEDS
  ? Array.from({ length: Number(process.env.DOGGED_SEEDS) }, (_, at) => at + 1)
  : [1, 2, 3];

test.each(SEEDS)(
  "through a year of sleeps, kills and clock changes, each firing has one run: seed %i",
  async (seed) => {
    const [cron, zone] = seed % 2 ? ["30 2 * * *", "Europe/Berlin"] : ["30 1,9,17 * * *", "America/New_York"];
    const { runs, promised, answered, told, counts, callsByDay } = await year(cron, zone, seed, 1);
    // A firing that was stored has its run, or was refused with a notice.
    const without = [...promised].filter((id) => !runs.has(id));
    const dueAtOf = (id: string) => Date.parse(id.replace(/s-(....)(..)(..T..)(..)/, "$1-$2-$3:$4:"));
    expect(without.filter((id) => !told.has(`s@${answered.get(dueAtOf(id))}#missing-agent`))).toEqual([]);
    expect(runs.size).toBeGreaterThan(150);
    expect(Math.min(...Object.values(counts))).toBeGreaterThan(0);
    expect(Math.max(...callsByDay.values())).toBeLessThanOrEqual(DAILY_CALLS);
  },
);
