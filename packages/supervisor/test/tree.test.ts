import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { expect, onTestFinished, test, vi } from "vitest";
import { endTree } from "../src/end-tree.js";
import { membersOf } from "../src/members.js";
import { parseLsof } from "../src/output-writers.js";
import { type ProcessEntry, parsePs, psTable, systemTable } from "../src/process-table.js";
import { ProcessTree } from "../src/process-tree.js";
import { inOwnSession, isAlive, rig } from "./rig.js";

const entry = (pid: number, parent: number, group: number, start = "t"): ProcessEntry => ({
  pid,
  parent,
  group,
  start,
  state: "running",
});

test.each([
  ["descendants, in any order", [entry(3, 7, 3), entry(7, 10, 7), entry(10, 2, 10), entry(11, 2, 11)], [], [3, 7, 10]],
  ["orphans in a member's group", [entry(10, 2, 10), entry(12, 10, 11), entry(13, 1, 11)], [], [10, 12, 13]],
  ["orphans in a vouched group", [entry(12, 1, 10), entry(13, 12, 13)], [10], [12, 13]],
  ["no orphans in a group nobody vouches for", [entry(12, 1, 10)], [], []],
  ["nothing of a reused pid", [entry(10, 2, 10, "later"), entry(11, 10, 10)], [10], []],
  ["no kernel threads through a dying member", [entry(10, 0, 0), entry(2, 0, 0)], [], [10]],
])("a tree holds %s", (_, table, groups, pids) => {
  const { members } = membersOf(table, { known: new Map([[10, "t"]]), groups });
  expect(members.map((member) => member.pid)).toEqual(pids);
});

// A slim Linux image has no ps, and needs none.
const tables = [...new Set([systemTable, ...(existsSync("/bin/ps") ? [psTable] : [])])];

test.each(tables)("a tree is ended through each process table (%#)", async (table) => {
  const { cwd, meet, processIn } = rig();
  const child = meet(spawn("sh", ["-c", inOwnSession("far", "exec sleep 300")], { cwd, detached: true }).pid);
  const far = await processIn("far");
  const root = table.entry(child.pid);
  expect(root).toMatchObject({ parent: process.pid, group: child.pid });
  await endTree(new ProcessTree({ known: root ? [root] : [], table }), { graceMs: 600_000 });
  expect([child, far].map(isAlive)).toEqual([false, false]);
});

test("a process that may not be signalled is reported instead of waited for", async () => {
  const foreign = entry(99_999_999, 1, 0);
  const kill = vi.spyOn(process, "kill").mockImplementation(() => {
    throw Object.assign(new Error("kill EPERM"), { code: "EPERM" });
  });
  onTestFinished(() => kill.mockRestore());
  const tree = new ProcessTree({ known: [foreign], table: { entry: () => foreign, list: () => [foreign] } });
  expect(await endTree(tree, { graceMs: 600_000 })).toBe("EPERM: not allowed to end process 99999999");
});

test("only writers are taken from lsof", () => {
  expect(parseLsof("p10\nf1\naw\nf2\naw\np11\nf3\nar\np12\nf4\nar\nf5\nau\n")).toEqual([10, 12]);
});

test("the process table is read in the format of macOS's ps", () => {
  const text = [
    "    1     0     1 Ss   Mon Mar  2 08:00:01 2026    ",
    "  612     1   612 T+   Mon Mar  2 09:20:00 2026    ",
    "99998   612   612 Z    Tue Mar 10 11:00:00 2026    ",
    "  700   612   700 UNs  Tue Mar 10 11:00:01 2026    ",
  ].join("\n");
  expect(parsePs(`${text}\n`).map(Object.values)).toEqual([
    [1, "Mon Mar 2 08:00:01 2026", 0, 1, "running"],
    [612, "Mon Mar 2 09:20:00 2026", 1, 612, "paused"],
    [99998, "Tue Mar 10 11:00:00 2026", 612, 612, "zombie"],
    [700, "Tue Mar 10 11:00:01 2026", 612, 700, "running"],
  ]);
});
