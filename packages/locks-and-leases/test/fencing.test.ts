import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { describe, expect, test } from "vitest";
import { type Holder, openLeases } from "../src/index.js";
import { forgeOwner, pathsIn, quickDisk, setUp, stallingDisk, won } from "./support.js";

const always = { replace: () => true };

describe("commits", () => {
  test("a holder that slept past its time carries on if nobody replaced it", async () => {
    const { sleepers, clock, target } = setUp();
    const lease = await sleepers.acquire("key");
    await clock.advance(3_600_000);
    await lease.commit(target, new Uint8Array([0, 255]));
    expect([...readFileSync(target)]).toEqual([0, 255]);
    expect(lease.signal.aborted).toBe(false);
  });

  test("a holder stopped just before its commit's rename cannot land it", async () => {
    const { directory, leases, clock, target } = setUp();
    const { disk, reached, resume } = stallingDisk((to) => to === target);
    const stale = (await openLeases(directory, { clock, disk }).acquire("key")).commit(target, "stale");
    await reached;
    await (await leases.acquire("key", always)).commit(target, "successor");
    resume();
    await expect(stale).rejects.toMatchObject({ code: "lease-lost" });
    expect(readFileSync(target, "utf8")).toBe("successor");
  });

  test("nor can one whose rename had already looked up the baton when it changed hands", async () => {
    const { directory, leases, clock, target } = setUp();
    const { disk, reached, resume } = stallingDisk(
      (to) => to === target,
      (from, to) => quickDisk.rename(join(pathsIn(directory).baton, basename(from)), to),
    );
    const stale = (await openLeases(directory, { clock, disk }).acquire("key")).commit(target, "stale");
    await reached;
    await (await leases.acquire("key", always)).commit(target, "successor");
    resume();
    await expect(stale).rejects.toMatchObject({ code: "lease-lost" });
    expect(readFileSync(target, "utf8")).toBe("successor");
  });

  test("a contender stopped just before its swap holds nobody up, and then loses", async () => {
    const { directory, leases, clock } = setUp();
    await (await leases.acquire("key")).release();
    const { disk, reached, resume } = stallingDisk(() => true);
    const slow = openLeases(directory, { clock, disk }).tryAcquire("key");
    await reached;
    await (await leases.acquire("key")).release();
    const { token } = await leases.acquire("key");
    resume();
    expect(await slow).toMatchObject({ acquired: false, holder: { token, epoch: 3 } });
  });
});

describe("binding", () => {
  test("the same identity again succeeds, and another is refused until the release", async () => {
    const { leases } = setUp();
    const lease = await leases.acquire("key", { meta: 1 });
    await lease.bind("work");
    await lease.bind("work");
    await expect(lease.bind("other")).rejects.toMatchObject({ code: "lease-bound" });
    expect(await leases.inspect("key")).toMatchObject({ epoch: 1, token: lease.token, meta: 1, identity: "work" });
    await lease.release();
    expect((await leases.acquire("key")).identity).toBeUndefined();
  });

  test("a binding passes from one dead holder to the next, and the old tokens are refused", async () => {
    const { directory, leases } = setUp();
    const first = await leases.acquire("key");
    await first.bind("work");
    for (let successions = 0; successions < 2; successions++) {
      forgeOwner(directory, { start: "1" });
      const { lease, replaced } = won(await leases.tryAcquire("key"));
      expect([replaced?.identity, lease.identity]).toEqual(["work", "work"]);
      await lease.bind("work");
      await expect(lease.bind("other")).rejects.toMatchObject({ code: "lease-bound" });
    }
    await expect(first.bind("work")).rejects.toMatchObject({ code: "lease-lost" });
  });

  test("a takeover that judged an unbound holder must judge again after a bind", async () => {
    const { leases } = setUp();
    const lease = await leases.acquire("key");
    const replace = async ({ identity }: Holder) => {
      await lease.bind("work");
      return identity === undefined;
    };
    expect(await leases.tryAcquire("key", { replace })).toMatchObject({
      acquired: false,
      holder: { identity: "work" },
    });
  });

  test("a bind that a takeover overtakes is refused and leaves no binding", async () => {
    const { directory, leases, clock } = setUp();
    const { disk, reached, resume } = stallingDisk((to) => to.includes("bound"));
    const binding = (await openLeases(directory, { clock, disk }).acquire("key")).bind("work");
    await reached;
    await leases.acquire("key", always);
    resume();
    await expect(binding).rejects.toMatchObject({ code: "lease-lost" });
    expect(await leases.inspect("key")).not.toHaveProperty("identity");
  });

  test("a lease does not take its own bind for a loss", async () => {
    const { directory, clock } = setUp();
    const disk = { ...quickDisk };
    const lease = await openLeases(directory, { clock, disk }).acquire("key");
    let held: Promise<boolean> | undefined;
    disk.rename = async (from, to) => {
      await quickDisk.rename(from, to);
      held = lease.isHeld();
      await clock.advance(0);
    };
    await lease.bind("work");
    expect(await held).toBe(true);
  });
});
