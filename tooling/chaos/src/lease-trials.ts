import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { openLeases } from "@dogged/locks-and-leases";
import { until } from "@dogged/testkit";
import { type Racer, type StartRacer, withRacers } from "./lease-racers.js";
import type { Tally } from "./scenario.js";

export interface TrialSizes {
  readonly racers: number;
  readonly races: number;
  readonly suspensions: number;
  readonly blows: number;
}

interface Arena {
  readonly directory: string;
  readonly start: StartRacer;
  readonly racers: readonly Racer[];
}

const SHORT_TTL_MS = 40;

async function holdAll(holder: Racer, prefix: string, count: number, ttlMs: number): Promise<string[]> {
  const keys = Array.from({ length: count }, (_, index) => `${prefix}-${index}`);
  for (const key of keys) {
    if (!(await holder.ask({ do: "try", key, ttlMs }))) throw new Error(`The new lease ${key} was refused.`);
  }
  return keys;
}

const expiry = (directory: string, key: string): Promise<unknown> =>
  until(async () => (await openLeases(directory).inspect(key))?.state === "expired");

/** The winners of each race, in the order of `keys`. */
async function race(racers: readonly Racer[], keys: readonly string[]): Promise<Racer[][]> {
  const winners: Racer[][] = [];
  for (const [index, key] of keys.entries()) {
    const won = await Promise.all(racers.map((racer) => racer.ask({ do: "try", key, dawdle: index % 2 === 1 })));
    winners.push(racers.filter((_, place) => won[place]));
  }
  return winners;
}

export function tallyRaces(trial: string, winners: readonly (readonly unknown[])[]): Tally[] {
  const trials = winners.length;
  return [
    { fault: "double holders", trial, trials, violations: winners.filter(({ length }) => length > 1).length },
    { fault: "nobody won", trial, trials, violations: winners.filter(({ length }) => length === 0).length },
  ];
}

async function killedHolder({ start, racers }: Arena, races: number): Promise<Tally[]> {
  const holder = await start();
  const keys = await holdAll(holder, "killed", races, 3_600_000);
  await holder.kill();
  return tallyRaces(`races of ${racers.length} processes for a killed holder's lease`, await race(racers, keys));
}

async function suspendedHolder({ directory, start, racers }: Arena, races: number): Promise<Tally[]> {
  const holder = await start();
  const keys = await holdAll(holder, "suspended", races, 1000);
  holder.suspend();
  for (const key of keys) await expiry(directory, key);
  const winners = await race(racers, keys);
  holder.resume();
  let stale = 0;
  let unseated = 0;
  for (const [index, key] of keys.entries()) {
    if (await holder.ask({ do: "commit", key, file: join(directory, "stale"), text: key })) stale++;
    await holder.ask({ do: "release", key });
    if (!(await winners[index]?.[0]?.ask({ do: "check", key }))) unseated++;
  }
  return [
    ...tallyRaces(`races of ${racers.length} processes for a suspended holder's lease`, winners),
    { fault: "stale commits", trial: "commits by a holder that woke up replaced", trials: races, violations: stale },
    { fault: "successors released", trial: "releases by the same holder", trials: races, violations: unseated },
  ];
}

async function suspendedInCommit({ directory, start }: Arena, trials: number): Promise<Tally[]> {
  const holder = await start();
  const file = join(directory, "contested");
  let violations = 0;
  for (let trial = 0; trial < trials; trial++) {
    const [key = ""] = await holdAll(holder, `committing-${trial}`, 1, SHORT_TTL_MS);
    const lost = holder.ask({ do: "commit-until-lost", key, file, text: key });
    await until(() => readIfThere(file) === key);
    await setTimeout(Math.random() * 4);
    holder.suspend();
    const lease = await openLeases(directory).acquire(key, { waitMs: 90_000 });
    await lease.commit(file, "successor");
    holder.resume();
    // An unfenced holder never stops, so the file is watched as well.
    let stopped = false;
    await Promise.race([lost, until(() => stopped || readIfThere(file) !== "successor")]);
    stopped = true;
    await lease.release();
    if (readIfThere(file) !== "successor") {
      violations++;
      break;
    }
  }
  return [{ fault: "stale commits", trial: "holders suspended amid their commits", trials, violations }];
}

const readIfThere = (file: string): string => readFileSync(file, { encoding: "utf8", flag: "a+" });

/** Each acknowledged increment must have a value of its own, and a later value a later epoch. */
export function countLostUpdates(acks: string): { acknowledged: number; lost: number } {
  const rows = [...acks.matchAll(/(\d+) (\d+);/g)]
    .map(([, value, epoch]) => ({ value: Number(value), epoch: Number(epoch) }))
    .sort((a, b) => a.epoch - b.epoch);
  const lost = rows.filter((row, index) => {
    const before = rows[index - 1];
    return before !== undefined && (row.value <= before.value || row.epoch === before.epoch);
  });
  return { acknowledged: rows.length, lost: lost.length };
}

async function storm({ directory, start, racers }: Arena, blows: number): Promise<Tally[]> {
  const file = join(directory, "counter");
  writeFileSync(file, "0");
  const order = { do: "count", key: "counter", file, ttlMs: SHORT_TTL_MS } as const;
  const crew = [...racers];
  const failures: unknown[] = [];
  const setCounting = (racer: Racer): void => void racer.ask(order).catch((error) => failures.push(error));
  const progress = (): Promise<unknown> => {
    const before = readIfThere(`${file}.acks`).length;
    return until(() => failures.length > 0 || readIfThere(`${file}.acks`).length > before);
  };
  crew.forEach(setCounting);
  for (let blow = 1; blow <= blows && failures.length === 0; blow++) {
    await progress();
    const pid = (await until(() => openLeases(directory).inspect(order.key))).owner.pid;
    const place = crew.findIndex((racer) => racer.pid === pid);
    const victim = crew[place];
    if (!victim) throw new Error(`The lease is held by process ${pid}, which is no living racer.`);
    if (blow % 4 === 0) {
      await victim.kill();
      const recruit = await start();
      crew[place] = recruit;
      setCounting(recruit);
    } else victim.suspend();
    // The first acknowledgement may have been on its way already.
    await progress();
    await progress();
    victim.resume();
  }
  await Promise.all(crew.map((racer) => racer.kill()));
  if (failures.length > 0) throw failures[0];
  const { acknowledged, lost } = countLostUpdates(readIfThere(`${file}.acks`));
  const trial = `increments by ${crew.length} processes, with the holder killed or suspended ${blows} times`;
  return [{ fault: "lost updates", trial, trials: acknowledged, violations: lost }];
}

export function runLeaseTrials(directory: string, sizes: TrialSizes): Promise<Tally[]> {
  return withRacers(directory, async (start) => {
    const arena = { directory, start, racers: await Promise.all(Array.from({ length: sizes.racers }, start)) };
    return [
      ...(await killedHolder(arena, sizes.races)),
      ...(await suspendedHolder(arena, sizes.races)),
      ...(await suspendedInCommit(arena, sizes.suspensions)),
      ...(await storm(arena, sizes.blows)),
    ];
  });
}
