import { readFileSync, writeFileSync } from "node:fs";
import { hasCode } from "@dogged/errors";
import { type Disk, systemClock } from "@dogged/system";
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { type Lease, openLeases } from "../src/index.js";
import { quickDisk, setUp } from "./support.js";

const codeOf = (work: Promise<void>) =>
  work.then(
    () => "ok",
    (error) => error.code,
  );

const step = fc.record({
  action: fc.constantFrom("acquire", "acquire", "wait", "commit", "bind", "release"),
  age: fc.nat(2),
  identity: fc.constantFrom("a", "b"),
  replace: fc.constantFrom("expired" as const, "dead" as const),
});

test("any sequence of calls by present and past holders matches a simple model", async () => {
  const property = fc.asyncProperty(fc.array(step, { minLength: 10, maxLength: 30 }), async (steps) => {
    const { sleepers: leases, clock, target } = setUp();
    const past: Lease[] = [];
    let held: { lease: Lease; since: number; identity?: string | undefined } | undefined;
    let content = "";
    writeFileSync(target, content);
    const expired = () => held !== undefined && clock.now() - held.since > 60_000;
    for (const [index, { action, age, identity, replace }] of steps.entries()) {
      const lease = past[age];
      const mine = held?.lease === lease ? held : undefined;
      if (action === "wait") await clock.advance(40_000);
      else if (action === "acquire") {
        const attempt = await leases.tryAcquire("key", { replace });
        expect(attempt.acquired).toBe(!held || (replace === "expired" && expired()));
        if (attempt.acquired) {
          expect(attempt.lease.epoch).toBe(past.unshift(attempt.lease));
          held = { lease: attempt.lease, since: clock.now(), identity: held?.identity };
        }
      } else if (lease && action === "commit") {
        expect(await codeOf(lease.commit(target, String(index)))).toBe(mine ? "ok" : "lease-lost");
        if (mine) content = String(index);
      } else if (lease && action === "bind") {
        if (mine && !mine.identity) Object.assign(mine, { identity, since: clock.now() });
        const expected = !mine ? "lease-lost" : mine.identity === identity ? "ok" : "lease-bound";
        expect(await codeOf(lease.bind(identity))).toBe(expected);
      } else if (lease) {
        await lease.release();
        if (mine) held = undefined;
      }
      const holder = await leases.inspect("key");
      expect([holder?.token, holder?.identity]).toEqual([held?.lease.token, held?.identity]);
      expect(holder?.state === "expired").toBe(expired());
      expect(readFileSync(target, "utf8")).toBe(content);
    }
  });
  await fc.assert(property, { seed: 2, numRuns: 60 });
});

/** Lets the scheduler decide whose call reaches the disk next. */
function scheduledDisk(scheduler: fc.Scheduler): Disk {
  const calls = Object.entries(quickDisk).map(([name, call]) => [
    name,
    (...args: unknown[]) => scheduler.schedule(Promise.resolve(), name).then(() => call(...args)),
  ]);
  return Object.fromEntries(calls);
}

test("however the disk calls of ruthless contenders interleave, no epoch is shared and no update is lost", async () => {
  const seen = { commits: 0, losses: 0 };
  const sleep = vi.spyOn(systemClock, "sleep");
  onTestFinished(() => sleep.mockRestore());
  await setUp().leases.acquire("loads proper-lockfile");
  const idleTurns = fc.array(fc.integer({ min: 0, max: 60 }), { minLength: 3, maxLength: 3 });
  const property = fc.asyncProperty(
    fc.scheduler(),
    fc.tuple(idleTurns, idleTurns, idleTurns),
    async (scheduler, plans) => {
      const { directory, clock, target } = setUp();
      const turn = () => scheduler.schedule(Promise.resolve());
      sleep.mockImplementation(turn);
      const leases = openLeases(directory, { clock, disk: scheduledDisk(scheduler) });
      const epochs: number[] = [];
      let acknowledged = 0;
      writeFileSync(target, "0");
      const contend = async (plan: number[]) => {
        for (const idle of plan) {
          for (let waited = 0; waited < idle; waited++) await turn();
          const lease = await leases.acquire("key", { replace: () => true });
          epochs.push(lease.epoch);
          try {
            await lease.commit(target, String(Number(readFileSync(target, "utf8")) + 1));
            acknowledged++;
            await lease.bind("work");
          } catch (error) {
            if (!hasCode(error, "lease-lost")) throw error;
            seen.losses++;
          }
          await lease.release();
        }
      };
      await scheduler.waitFor(Promise.all(plans.map(contend)));
      expect(epochs.toSorted((a, b) => a - b)).toEqual([1, 2, 3, 4, 5, 6, 7, 8, 9]);
      expect(Number(readFileSync(target, "utf8"))).toBe(acknowledged);
      seen.commits += acknowledged;
    },
  );
  await fc.assert(property, { seed: 3, numRuns: 30 });
  expect(Math.min(seen.commits, seen.losses)).toBeGreaterThan(10);
});
