import { readdirSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openLeases, removeLeases } from "../src/index.js";
import { forgeOwner, pathsIn, setUp, stallingDisk, won } from "./support.js";

test("a spent lease leaves nothing, and one that is held or still needed stays", async () => {
  const { directory, leases, clock } = setUp();
  await leases.acquire("dead", { meta: "last words" });
  forgeOwner(directory, { start: "1" });
  writeFileSync(join(pathsIn(directory).site, ".DS_Store"), "");
  for (const key of ["free", "needed"]) await (await leases.acquire(key)).release();
  const held = await leases.acquire("held");
  const asked = {};
  const isSpent = (key, holder) => {
    asked[key] = holder?.meta;
    return key !== "needed";
  };
  await removeLeases(directory, isSpent, { clock });
  expect(asked).toStrictEqual({ dead: "last words", free: undefined, needed: undefined });
  expect([readdirSync(directory).length, await held.isHeld()]).toEqual([2, true]);
  expect([(await leases.acquire("free")).epoch, (await leases.acquire("needed")).epoch]).toEqual([1, 2]);
});

test("a lease that is acquired after it was judged spent stays with its holder", async () => {
  const { directory, leases, clock } = setUp();
  await (await leases.acquire("key")).release();
  const { disk, reached, resume } = stallingDisk((to) => to.endsWith(".removed"));
  const removal = removeLeases(directory, () => true, { clock, disk });
  await reached;
  const lease = await leases.acquire("key");
  resume();
  await removal;
  expect([await lease.isHeld(), (await leases.inspect("key"))?.token]).toEqual([true, lease.token]);
});

test("a contender whose baton is removed under it starts again", async () => {
  const { directory, leases, clock } = setUp();
  await (await leases.acquire("key")).release();
  const { disk, reached, resume } = stallingDisk((to) => /\/2\.\w+$/.test(to));
  const attempt = openLeases(directory, { clock, disk }).tryAcquire("key");
  await reached;
  await removeLeases(directory, () => true, { clock });
  resume();
  const { lease } = won(await attempt);
  expect(await leases.inspect("key")).toMatchObject({ token: lease.token, epoch: 1 });
});

test("a removal that was cut off leaves a free lease, and the next one finishes it", async () => {
  const { directory, leases, clock } = setUp();
  await (await leases.acquire("key")).release();
  const { site, baton } = pathsIn(directory);
  renameSync(baton, `${site}.removed`);
  expect(await leases.inspect("key")).toBeUndefined();
  await (await leases.acquire("key")).release();
  await removeLeases(directory, () => true, { clock });
  expect(readdirSync(directory)).toEqual([]);
});
