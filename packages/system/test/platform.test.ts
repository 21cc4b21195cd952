import { describe, expect, test } from "vitest";
import { linux, macos } from "../src/platform.js";
import { hostNameOf, processesOn } from "../src/process-identity.js";

const UPTIME_MS = 600_000;
/** The age of a heartbeat that was last heard before the machine started. */
const SILENT = UPTIME_MS + 1;

const failure = (fields: object) => Object.assign(new Error("failed"), fields);

/** A Mac that answers in the formats of ps(1), sysctl(8) and ioreg(8). None of this was recorded from one. */
function mac({ name = "Anns-MacBook.local", boot = "0B1C", uuid = "564D", table = {} } = {}) {
  const rows = { 500: "S+   Mon Mar  2 09:15:07 2026    \n", ...table };
  const ask = (program: string, ...args: string[]) => {
    const line = [program, ...args].join(" ");
    if (line === "/usr/sbin/sysctl -n kern.bootsessionuuid") return `${boot}2D3E-4F50-4A6B-8C7D-9E0F1A2B3C4D\n`;
    if (line === "/usr/sbin/ioreg -rd1 -c IOPlatformExpertDevice")
      return `+-o J314sAP  <class IOPlatformExpertDevice, id 0x100000219, registered, matched, active, busy 0 (9 ms), retain 37>
    {
      "IOPlatformSerialNumber" = "X0X0X0X0X0"
      "IOPlatformUUID" = "${uuid}1111-2222-5333-8444-555566667777"
    }\n`;
    const row = rows[/^\/bin\/ps -o state= -o lstart= -p (\d+)$/.exec(line)?.[1]];
    if (!row) throw failure({ status: 1 });
    return row;
  };
  return processesOn({ ...macos(ask), name: () => name, uptimeMs: () => UPTIME_MS }, 500);
}

function pc({
  name = "desk",
  boot = "b1",
  id = "a",
  namespace = "4026531836",
  pids = [500],
  uptimeMs = UPTIME_MS,
} = {}) {
  const files = { "/proc/sys/kernel/random/boot_id": `${boot}\n`, "/etc/machine-id": `${id.repeat(32)}\n` };
  for (const pid of pids) files[`/proc/${pid}/stat`] = `${pid} (node) S ${"0 ".repeat(18)}777 0`;
  const read = (path: string) => {
    if (!files[path]) throw failure({ code: "ENOENT" });
    return files[path];
  };
  return processesOn({ ...linux(read, () => `pid:[${namespace}]`), name: () => name, uptimeMs: () => uptimeMs }, 500);
}

describe("on macOS", () => {
  const table = { 612: "Ss   Mon Mar  2 09:20:00 2026    \n" };
  const owner = mac({ table }).identify(612);

  test("an identity has the start time and the name, but not the machine's id", () => {
    expect([owner.start, hostNameOf(owner)]).toEqual(["Mon Mar 2 09:20:00 2026", "Anns-MacBook.local"]);
    expect(owner.host).not.toContain("564D");
  });

  test.each([
    ["runs, on another network", { name: "dhcp-7.example", table }, "alive"],
    ["is suspended", { table: { 612: "T    Mon Mar  2 09:20:00 2026\n" } }, "alive"],
    ["has ended, on another network", { name: "dhcp-7.example" }, "dead"],
    ["is a zombie", { table: { 612: "Z+   Mon Mar  2 09:20:00 2026\n" } }, "dead"],
    ["has lost its pid to another", { table: { 612: "R    Tue Mar 10 11:00:00 2026\n" } }, "dead"],
    ["ran before a restart and a rename", { name: "other", boot: "FFFF", table }, "dead"],
    ["is on another Mac of the same name", { boot: "FFFF", uuid: "AAAA" }, "unknown"],
  ])("a process that %s is known for what it is", (_, now, liveness) => {
    expect(mac(now).liveness(owner, SILENT)).toBe(liveness);
  });

  test("an identity without a machine id is understood", () => {
    const stored = { ...owner, host: "Anns-MacBook.local" };
    const seen = [{ name: "new", table }, { name: "new" }, { boot: "FFFF" }, { name: "new", boot: "FFFF" }];
    expect(seen.map((now) => mac(now).liveness(stored))).toEqual(["alive", "dead", "dead", "unknown"]);
  });
});

describe("on Linux", () => {
  const pids = [500, 612];
  const container = { namespace: "4026532200" };

  test.each([
    ["runs after a rename", {}, { name: "new", pids }, "alive"],
    ["has ended after a rename", {}, { name: "new" }, "dead"],
    ["ran before a restart and a rename", {}, { name: "new", boot: "b2", pids }, "dead"],
    ["is on another machine of the same name", {}, { boot: "b2", id: "b" }, "unknown"],
    ["is in another container", container, { namespace: "4026532300", pids }, "unknown"],
    ["is in a container of the same image elsewhere", container, { ...container, name: "new", boot: "b2" }, "unknown"],
  ])("a process that %s is known for what it is", (_, then, now, liveness) => {
    expect(pc(now).liveness(pc({ ...then, pids }).identify(612), SILENT)).toBe(liveness);
  });

  test.each([
    ["has just been heard from", { name: "clone" }, 1000],
    ["has the same name too", {}, 1000],
    ["has been suspended since this machine started", { name: "clone" }, UPTIME_MS - 1],
    ["has yet to beat since this machine started", { name: "clone", uptimeMs: 2000 }, 4000],
    ["has a clock that is ahead", { name: "clone" }, -60_000],
    ["shows no heartbeat", { name: "clone" }, undefined],
  ])("a process on a machine with the same id is not dead if it %s", (_, now, silentMs) => {
    expect(pc({ ...now, boot: "b2" }).liveness(pc({ pids }).identify(612), silentMs)).toBe("unknown");
  });

  test("an identity without a machine id is understood", () => {
    const stored = { host: "desk/4026531836", boot: "b1", pid: 612, start: "777" };
    const seen = [{ name: "new", pids }, { name: "new" }, { boot: "b2" }, container];
    expect(seen.map((now) => pc(now).liveness(stored))).toEqual(["alive", "dead", "dead", "unknown"]);
  });
});
