import { makeDirectory, unlessMissing, writeDurably } from "@dogged/system";
import { type Fault, fakeClock, faultyDisk, type Unsynced } from "@dogged/testkit";
import { describe, expect, test } from "vitest";
import { type Lease, openLeases } from "../src/index.js";

const always = { replace: () => true };
const TARGET = "/data/target";

async function setUp(start: "a new key" | "a free lease" | "a bound holder") {
  const disk = faultyDisk();
  const clock = fakeClock();
  const leases = openLeases("/leases", { disk, clock });
  for (const path of ["/leases", "/data"]) await makeDirectory(path, { disk });
  await writeDurably(TARGET, "old", { disk });
  const earlier = start === "a new key" ? undefined : await leases.acquire("key");
  await (start === "a bound holder" ? earlier?.bind("work") : earlier?.release());
  const content = async () => String(await unlessMissing(disk.readFile(TARGET)));
  return { disk, clock, leases, earlier, content };
}

/** Runs `trial` with a fault at the first write point, then the second, until the fault no longer strikes. */
async function sweep(trial: (nth: number) => Promise<boolean>) {
  let nth = 1;
  while (await trial(nth)) nth++;
  expect(nth).toBeGreaterThan(15);
}

describe.each(["a new key", "a free lease", "a bound holder"] as const)("starting from %s", (start) => {
  const crashes = (["fail", "cut"] as const).flatMap((kind) =>
    (["drop", "keep", "tear"] as const).map((unsynced): [Fault["kind"], Unsynced] => [kind, unsynced]),
  );

  test.each(crashes)("a crash at any write point (%s, %s) loses nothing acknowledged", (kind, unsynced) =>
    sweep(async (nth) => {
      const { disk, leases, earlier, content } = await setUp(start);
      const done: string[] = [];
      let lease: Lease | undefined;
      disk.failAt(nth, { kind, halt: true });
      try {
        lease = await leases.acquire("key", always);
        await lease.commit(TARGET, "new");
        done.push("commit");
        await lease.bind("work");
        done.push("bind");
        await lease.release();
        done.push("release");
      } catch (error) {
        expect(error).toMatchObject({ code: "EIO" });
      }
      const { faulted } = disk;
      disk.crash(unsynced);

      expect(done.includes("commit") ? ["new"] : ["old", "new"]).toContain(await content());
      const holder = await leases.inspect("key");
      if (done.includes("release")) expect(holder).toBeUndefined();
      else if (done.includes("bind")) expect(holder ? holder.identity : "work").toBe("work");
      else {
        if (lease) expect(holder?.token).toBe(lease.token);
        if (start === "a bound holder") expect(holder?.identity).toBe("work");
      }
      const next = await leases.acquire("key", always);
      expect(next.epoch).toBeGreaterThan((lease ?? earlier)?.epoch ?? 0);
      disk.crash("drop");
      expect(await leases.inspect("key")).toMatchObject({ token: next.token });
      return faulted;
    }),
  );

  test.each(["fail", "cut"] as const)("a call that a write point fails (%s) reports it, and can be repeated", (kind) =>
    sweep(async (nth) => {
      const { disk, clock, leases, earlier, content } = await setUp(start);
      let failures = 0;
      const twice = <T>(call: () => Promise<T>) =>
        call().catch((error) => {
          expect(error).toMatchObject({ code: "ENOSPC" });
          failures++;
          return call();
        });
      disk.failAt(nth, { kind, code: "ENOSPC" });
      // A failed acquire must not leave a live holder of its own behind.
      const replace = ({ token, state }: { token: string; state: string }) =>
        token === earlier?.token || state === "dead";
      const lease = await twice(() => leases.acquire("key", { replace, waitMs: 0 }));
      expect(lease.identity).toBe(start === "a bound holder" ? "work" : undefined);
      await twice(() => lease.commit(TARGET, "new"));
      await twice(() => lease.bind("work"));
      expect(await leases.inspect("key")).toMatchObject({ token: lease.token, identity: "work" });
      await twice(() => lease.release());
      const { faulted } = disk;
      expect([failures, lease.signal.aborted]).toEqual([faulted ? 1 : 0, false]);
      disk.crash("drop");
      expect([await leases.inspect("key"), await content()]).toEqual([undefined, "new"]);
      await clock.advance(15_000);
      expect(clock.wakeTimes()).toEqual([]);
      return faulted;
    }),
  );
});

test("a binding survives a power cut just after it", async () => {
  const { disk, leases } = await setUp("a bound holder");
  disk.crash("drop");
  expect((await leases.inspect("key"))?.identity).toBe("work");
});

test("a lease whose release failed expires", async () => {
  const { disk, clock, leases } = await setUp("a new key");
  const lease = await leases.acquire("key");
  disk.failAt(1);
  await expect(lease.release()).rejects.toMatchObject({ code: "EIO" });
  await clock.advance(60_001);
  expect((await leases.inspect("key"))?.state).toBe("expired");
});
