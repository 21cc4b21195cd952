import { cpSync, existsSync, mkdirSync, readFileSync, realpathSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { until } from "@dogged/testkit";
import { describe, expect, test } from "vitest";
import { openLeases } from "../src/index.js";
import { forgeOwner, setUp, startProcess, won } from "./support.js";

test("of 16 processes that race for a killed holder's lease exactly one wins, every time", async () => {
  const { directory } = setUp();
  const races = 20;
  const holder = startProcess(directory);
  const racers = Array.from({ length: 16 }, () => startProcess(directory));
  await holder.run(`for (let race = 0; race < ${races}; race++) await leases.acquire("key" + race)`);
  await Promise.all(racers.map(({ run }) => run("await leases.acquire(String(process.pid), { durable: false })")));
  await holder.kill();
  for (let race = 0; race < races; race++) {
    const body = `const { lease, holder } = await leases.tryAcquire("key${race}", { ttlMs: 1e7 });
      return { won: !holder, token: (lease ?? holder).token }`;
    const results = await Promise.all(racers.map(({ run }) => run(body)));
    expect(results.filter((result) => result.won)).toHaveLength(1);
    expect(new Set(results.map(({ token }) => token)).size).toBe(1);
  }
});

test("withLock keeps processes from losing each other's updates", async () => {
  const { directory, target } = setUp();
  writeFileSync(target, "0");
  const body = `const { withLock } = await import("@dogged/locks-and-leases");
    const { readFile, writeFile } = await import("node:fs/promises");
    const path = ${JSON.stringify(target)};
    const add = async () => writeFile(path, String(Number(await readFile(path, "utf8")) + 1));
    for (let done = 0; done < 25; done++) await withLock(path, add, { waitMs: Infinity });`;
  await Promise.all([1, 2, 3].map(() => startProcess(directory).run(body)));
  expect(readFileSync(target, "utf8")).toBe("75");
});

test.each(["before", "after"])("a process killed %s its swap is replaced without any wait", async (when) => {
  const { directory, leases } = setUp();
  await (await leases.acquire("key")).release();
  const victim = startProcess(directory);
  await victim.run(`const { systemDisk } = await import("@dogged/system");
    const rename = async (from, to) => {
      if (${when === "after"}) await systemDisk.rename(from, to);
      await new Promise(() => console.log(0));
    };
    await openLeases(directory, { disk: { ...systemDisk, rename } }).acquire("key");`);
  await victim.kill();
  expect(won(await leases.tryAcquire("key", { replace: "dead" })).lease.epoch).toBe(when === "after" ? 3 : 2);
});

test("a sleeper that has a dead holder's pid neither keeps the lease nor is harmed", async () => {
  const { directory, leases } = setUp();
  const sleeper = startProcess(directory);
  await leases.acquire("key");
  forgeOwner(directory, { pid: await sleeper.run("return process.pid"), start: "1" });
  expect(await leases.tryAcquire("key", { replace: "dead" })).toMatchObject({ replaced: { state: "dead" } });
  expect(await sleeper.run("return 'unharmed'")).toBe("unharmed");
});

describe("a holder suspended past its time", () => {
  async function suspended() {
    const { directory, target } = setUp();
    const leases = openLeases(directory);
    const holder = startProcess(directory);
    await holder.run(`lease = await leases.acquire("key", { ttlMs: 200 })`);
    holder.child.kill("SIGSTOP");
    const state = async () => (await leases.inspect("key"))?.state;
    await until(async () => (await state()) === "expired");
    return { leases, holder, target, state, commit: `await lease.commit(${JSON.stringify(target)}, "holder")` };
  }

  test("carries on if it has no rival", async () => {
    const { leases, holder, target, state, commit } = await suspended();
    expect((await leases.tryAcquire("key", { replace: "dead" })).acquired).toBe(false);
    holder.child.kill("SIGCONT");
    await until(async () => (await state()) === "live");
    expect(await holder.run(`${commit}; return lease.signal.aborted`)).toBe(false);
    expect(readFileSync(target, "utf8")).toBe("holder");
  });

  test("if replaced, is told so, commits nothing and cannot release its successor", async () => {
    const { leases, holder, target, commit } = await suspended();
    const successor = await leases.acquire("key");
    holder.child.kill("SIGCONT");
    expect(await until(() => holder.run("return lease.signal.reason?.code"))).toBe("lease-lost");
    expect(await holder.run(commit)).toEqual({ error: "lease-lost" });
    await holder.run("await lease.release()");
    expect([existsSync(target), await successor.isHeld()]).toEqual([false, true]);
    await successor.release();
  });
});

describe("the host process", () => {
  const acquire = `await leases.acquire("key");`;

  test("exits when it has nothing to do but heartbeats, and inspecting loads no proper-lockfile", async () => {
    const { directory, leases } = setUp();
    await leases.acquire("other");
    const host = startProcess(directory);
    const loaded = `const { cache } = (await import("node:module")).createRequire(directory);
      return Object.keys(cache).some((path) => path.includes("proper-lockfile"))`;
    expect(await host.run(`await leases.inspect("other"); ${loaded}`)).toBe(false);
    expect(await host.run(`${acquire} await leases.acquire("fast", { heartbeatMs: 5 }); ${loaded}`)).toBe(true);
    host.child.stdin.end();
    expect(await host.exit).toEqual([0, null]);
  });

  test("survives a signal that it handles with once", async () => {
    const host = startProcess(setUp().directory);
    await host.run(`process.once("SIGINT", () => setImmediate(() => console.log('"handled"'))); ${acquire}`);
    host.child.kill("SIGINT");
    expect(await host.next()).toBe("handled");
    expect(await host.run("return 'alive'")).toBe("alive");
  });

  test("still dies of SIGTERM while its event loop is busy", async () => {
    const host = startProcess(setUp().directory);
    await host.run(`${acquire} (await import("node:fs")).writeSync(1, "0\\n"); for (;;);`);
    host.child.kill("SIGTERM");
    expect(await host.exit).toEqual([null, "SIGTERM"]);
  });

  const hook = `(await import("signal-exit")).default(() => console.log('"cleaned up"'));`;

  async function expectHookToRun(host: ReturnType<typeof startProcess>) {
    host.child.kill("SIGTERM");
    expect(await host.next()).toBe("cleaned up");
    expect(await host.exit).toEqual([null, "SIGTERM"]);
  }

  test.each([
    ["before", hook + acquire],
    ["after", acquire + hook],
  ])("keeps a signal-exit hook of its own, added %s the first lease", async (_, body) => {
    const host = startProcess(setUp().directory);
    await host.run(body);
    await expectHookToRun(host);
  });

  test("is left alone too when proper-lockfile has a copy of signal-exit to itself", async () => {
    const { root, directory } = setUp();
    const home = fileURLToPath(new URL("..", import.meta.url));
    const real = (name: string) => realpathSync(join(home, "node_modules", name));
    const modules = join(root, "node_modules");
    mkdirSync(modules);
    for (const name of ["dist", "package.json"]) cpSync(join(home, name), join(root, name), { recursive: true });
    for (const name of ["@dogged", "zod", "proper-lockfile"]) symlinkSync(real(name), join(modules, name));
    cpSync(real("signal-exit"), join(modules, "signal-exit"), { recursive: true });
    const host = startProcess(directory);
    const copy = JSON.stringify(join(root, "dist", "index.js"));
    const untouched = await host.run(`const { emit } = process;
      await (await import(${copy})).openLeases(directory).acquire("key");
      return process.listenerCount("SIGTERM") === 0 && process.emit === emit`);
    expect(untouched).toBe(true);
    await host.run(hook.replace('"signal-exit"', JSON.stringify(join(modules, "signal-exit", "index.js"))));
    await expectHookToRun(host);
  });
});
