import { existsSync, readdirSync, readFileSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { projectPaths, readSnapshots } from "@dogged/core";
import { until, writeFiles } from "@dogged/testkit";
import { describe, expect, test } from "vitest";
import { glanceAtHeadlines } from "../src/index.js";
import { DONE, open } from "./upkeep-project.js";

describe.concurrent("gc", () => {
  test("removes old runs and their snapshots, and keeps what is young or can be resumed", async ({
    onTestFinished,
  }) => {
    const { dogged, at, goal, finish } = await open(onTestFinished);
    await finish("old");
    const { to: oldTree = "" } = await dogged.diff({ id: "old" });
    await goal("stuck", 'rm old.txt; echo new > new.txt; echo "GOAL: blocked why"');
    await dogged.rewind({ id: "stuck", step: "1" });
    await goal("gone", `echo only-here > gone.txt; ${DONE}`);
    const { to: goneTree = "" } = await dogged.diff({ id: "gone" });
    expect((await dogged.gc({})).removed).toEqual([]);
    const later = await at(31);
    expect((await later.gc({ dryRun: true })).removed).toEqual(["gone", "old"]);
    expect(await dogged.list({})).toHaveLength(3);
    expect(await later.gc({})).toMatchObject({
      removed: ["gone", "old"],
      kept: [{ id: "stuck" }],
      snapshotsPruned: true,
    });
    const snapshots = await readSnapshots(dogged.runtime.host, "stuck");
    expect([await snapshots.has(goneTree), await snapshots.has(oldTree)]).toEqual([false, true]);
    expect((await dogged.diff({ id: "stuck" })).patch).toContain("-made by old");
    expect((await finish("next")).status).toBe("succeeded");
    expect((await dogged.diff({ id: "next" })).patch).toContain("+made by next");
    expect((await later.gc({ unfinished: true })).removed).toEqual(["next", "stuck"]);
  });

  test("leaves no lease or mark of a removed run, whose id can be used again", async ({ onTestFinished }) => {
    const flow = "args: { apiToken: {} }\nnodes:\n  a: { run: 'false' }\n";
    const { dogged, at, goal, finish } = await open(onTestFinished, { "w.yaml": flow });
    await dogged.run({ file: "w.yaml", id: "first", args: { apiToken: "correct-horse-battery" } });
    await dogged.rerun({ parent: "first", id: "second", requestId: "once" });
    await goal("stuck", 'echo "GOAL: blocked why"');
    const { directory } = dogged.runtime.host.project;
    const counts = () =>
      ["leases", "secret-args", "rerun-requests"].map((name) => readdirSync(join(directory, name)).length);
    expect(counts()).not.toContain(0);
    const later = await at(31);
    await later.gc({});
    expect(counts()).toEqual([1, 0, 0]);
    await later.gc({ unfinished: true });
    expect(counts()).toEqual([0, 0, 0]);
    expect((await finish("stuck")).status).toBe("succeeded");
  });

  test("never removes a live run, nor prunes beside it", async ({ onTestFinished }) => {
    const { dogged, at, goal, cwd } = await open(onTestFinished);
    const running = goal("live", `touch started; while [ ! -e live.txt ]; do sleep 0.05; done; ${DONE}`);
    await until(() => existsSync(join(cwd, "started")));
    expect(await (await at(99)).gc({ unfinished: true })).toMatchObject({ removed: [], snapshotsPruned: false });
    writeFiles(cwd, { "live.txt": "" });
    expect((await running).status).toBe("succeeded");
    expect(await dogged.list({})).toHaveLength(1);
  });

  test("keeps unmerged work, and removes a worktree that holds none", async ({ onTestFinished }) => {
    const { dogged, at, goal, finish } = await open(onTestFinished, { "a.txt": "a" });
    const worked = await finish("worked", { worktree: true });
    const idle = await goal("idle", 'echo "GOAL: blocked why"', { worktree: true });
    await dogged.cancel({ id: "idle" });
    const fixes = (await dogged.doctor({})).findings.filter(({ area }) => area === "worktrees").map(({ fix }) => fix);
    expect(fixes.sort()).toEqual(["dogged apply idle", "dogged apply worked"]);
    const later = await at(31);
    const reason = expect.stringContaining("unmerged work");
    expect(await later.gc({})).toMatchObject({
      removed: ["idle"],
      removedWorktrees: [idle.worktree],
      kept: [{ id: "worked", reason }],
    });
    expect([existsSync(String(idle.worktree)), existsSync(String(worked.worktree))]).toEqual([false, true]);
    expect((await dogged.apply({ id: "worked" })).applied).toEqual([{ path: "worked.txt", kind: "added" }]);
    expect((await later.gc({})).removed).toEqual(["worked"]);
  });

  test("keeps the ancestors of a run that stays", async ({ onTestFinished }) => {
    const { dogged, at } = await open(onTestFinished, { "w.yaml": "nodes:\n  a: { run: 'false' }\n" });
    await dogged.run({ file: "w.yaml", id: "first" });
    await (await at(20)).rerun({ parent: "first", id: "second" });
    expect(await (await at(31)).gc({})).toMatchObject({
      removed: [],
      kept: [{ id: "first", reason: "second is a rerun of it" }],
    });
    expect((await (await at(60)).gc({})).removed).toEqual(["second", "first"]);
  });
});

describe.concurrent("doctor", () => {
  test("has a fix that removes a spent worktree; one deleted by hand jams nothing", async ({ onTestFinished }) => {
    const { dogged, goal, finish } = await open(onTestFinished, { "a.txt": "a" });
    const { worktree } = await finish("lost", { worktree: true });
    rmSync(String(worktree), { recursive: true });
    for (const attempt of [() => dogged.apply({ id: "lost" }), () => dogged.verify({ id: "lost" })]) {
      await expect(attempt()).rejects.toMatchObject({ code: "no-worktree", hint: "dogged diff lost" });
    }
    expect((await dogged.status({ id: "lost" })).openSteps).toEqual([]);
    expect((await dogged.diff({ id: "lost" })).patch).toContain("+made by lost");
    await goal("idle", 'echo "GOAL: blocked why"', { worktree: true });
    await dogged.cancel({ id: "idle" });
    const found = async () => (await dogged.doctor({})).findings.filter(({ area }) => area === "worktrees");
    expect(await found()).toMatchObject([{ fix: "dogged apply idle" }]);
    await dogged.apply({ id: "idle" });
    expect(await found()).toMatchObject([{ level: "ok" }]);
  });

  test("notes a snapshot store to which much has been added", async ({ onTestFinished }) => {
    const { dogged, finish } = await open(onTestFinished);
    await finish("g");
    const objects = join(projectPaths(dogged.runtime.host.project).snapshots, "objects");
    // A file with a hole takes no room.
    writeFiles(objects, { [`00/${"0".repeat(38)}`]: "" });
    truncateSync(join(objects, "00", "0".repeat(38)), 120e6);
    const found = async () => (await dogged.doctor({})).findings.filter(({ area }) => area === "snapshots");
    expect(await found()).toMatchObject([{ level: "note", message: expect.stringContaining("120 MB") }]);
    expect((await dogged.gc({})).freedBytes).toBeGreaterThan(119e6);
    expect(await found()).toMatchObject([{ level: "ok" }]);
  });

  test("names a damaged journal, a broken config and their fixes", async ({ onTestFinished }) => {
    const { dogged, at, finish, paths, cwd } = await open(onTestFinished);
    await finish("g");
    expect((await dogged.doctor({})).ok).toBe(true);
    const segment = join(paths("g").journal, "00000001.jsonl");
    writeFileSync(segment, readFileSync(segment, "utf8").replace("goal.turn-started", "goal.turn-sTarted"));
    writeFiles(cwd, { ".dogged/config.yaml": "agnet: pi" });
    const { ok, findings } = await (await at(0)).doctor({});
    expect([ok, findings.filter(({ level }) => level === "problem")]).toMatchObject([
      false,
      [
        { area: "config", message: expect.stringContaining('"agent"'), fix: expect.stringContaining("config.yaml") },
        {
          area: "journals",
          message: expect.stringMatching(/Run g: .*byte \d+/),
          fix: expect.stringContaining("dogged clear g"),
        },
      ],
    ]);
  });
});

test("a list of many runs is still true after one moves on, and keeps nothing of one that is removed", async ({
  onTestFinished,
}) => {
  const { dogged } = await open(onTestFinished, { "w.yaml": "nodes:\n  ask: { approval: Go? }" });
  const ids = Array.from({ length: 50 }, (_, index) => `r${index}`);
  await Promise.all(ids.map((id) => dogged.run({ file: "w.yaml", id })));
  const gathered = join(dogged.runtime.host.project.directory, "headlines.json");
  const before = await dogged.list({});
  const place = { cwd: dogged.cwd, env: dogged.options.env };
  expect(before).toMatchObject(await glanceAtHeadlines(place));
  expect(readFileSync(gathered, "utf8")).toContain('"r7"');
  expect(before).toMatchObject(await glanceAtHeadlines(place));
  await dogged.cancel({ id: "r7" });
  expect((await glanceAtHeadlines(place)).find(({ id }) => id === "r7")?.status).toBe("cancelled");
  expect((await dogged.list({})).find(({ id }) => id === "r7")?.status).toBe("cancelled");
  await dogged.clear({ id: "r7" });
  expect([(await dogged.list({})).length, existsSync(gathered)]).toEqual([49, false]);
});
