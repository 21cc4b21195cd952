import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openLeases } from "../src/index.js";
import { pathsIn, quickDisk, setUp } from "./support.js";

type Paths = ReturnType<typeof pathsIn>;
const rewrite = (change: (text: string) => string | Buffer) => (paths: Paths) =>
  writeFileSync(paths.record, change(readFileSync(paths.record, "utf8")));

const DAMAGE: Record<string, (paths: Paths) => void> = {
  "an empty record": rewrite(() => ""),
  "a record cut short": rewrite((text) => text.slice(0, 30)),
  "a record in UTF-16": rewrite((text) => Buffer.from(`\ufeff${text}`, "utf16le")),
  "a record without an owner": rewrite((text) => text.replace('"owner"', '"other"')),
  "a record with pid 0": rewrite((text) => text.replace(/"pid":\d+/, '"pid":0')),
  "a missing record": ({ record }) => rmSync(record),
  "a missing baton": ({ baton }) => rmSync(baton, { recursive: true }),
  "a misnamed baton": ({ site, baton }) => renameSync(baton, join(site, "one.free")),
  "a second baton": ({ site }) => mkdirSync(join(site, "9.free")),
  "a file for a baton": ({ site, baton }) => {
    rmSync(baton, { recursive: true });
    writeFileSync(join(site, "1.free"), "");
  },
  "a file for the key's directory": ({ site }) => {
    rmSync(site, { recursive: true });
    writeFileSync(site, "");
  },
};

test.each(Object.entries(DAMAGE))("%s is an error that names the place, never a free lease", async (_, damage) => {
  for (const durable of [true, false]) {
    const { directory, leases } = setUp();
    await leases.acquire("key", { durable });
    const paths = pathsIn(directory);
    damage(paths);
    const error = { code: "lease-corrupt", message: expect.stringContaining(paths.site) };
    await expect(leases.inspect("key")).rejects.toMatchObject(error);
    await expect(leases.tryAcquire("key", { replace: () => true })).rejects.toMatchObject(error);
    rmSync(paths.site, { recursive: true });
    expect((await leases.acquire("key")).epoch).toBe(1);
  }
});

test("a byte order mark, CRLF and a file manager's litter change nothing", async () => {
  const { directory, leases } = setUp();
  await leases.acquire("key");
  const before = await leases.inspect("key");
  const paths = pathsIn(directory);
  rewrite((text) => `\ufeff${text.replace("\n", "\r\n")}`)(paths);
  for (const path of [paths.site, paths.baton]) writeFileSync(join(path, ".DS_Store"), "");
  expect(await leases.inspect("key")).toEqual(before);
});

test("a lease that was not durable is free after a reboot that lost its record", async () => {
  const { directory, leases } = setUp();
  await leases.acquire("key", { durable: false });
  const { baton, record } = pathsIn(directory);
  writeFileSync(record, "");
  const earlierBoot = (path: string) => path.replace(/boot-[0-9a-f]+(?=[^/]*$)/, "boot-000000000000");
  renameSync(record, earlierBoot(record));
  renameSync(baton, earlierBoot(baton));
  expect(await leases.inspect("key")).toBeUndefined();
  expect((await leases.acquire("key", { durable: false })).epoch).toBe(2);
});

test("listings that catch a rename half way are not damage", async () => {
  const { directory, leases, clock } = setUp();
  const { token } = await leases.acquire("key");
  const glimpses = [[], ["0.free", `1.${token}`], ["0.free"], []];
  const disk = { ...quickDisk, list: async (path: string) => glimpses.shift() ?? quickDisk.list(path) };
  expect(await openLeases(directory, { clock, disk }).inspect("key")).toMatchObject({ token });
});
