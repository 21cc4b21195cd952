import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { until, writeFiles } from "@dogged/testkit";
import { describe, expect, it } from "vitest";
import { childStep, projectPaths, snapshotStep } from "../../src/index.js";
import { agent, sh, taskWorld } from "./harness.js";

const isolate = true;
const worktrees = (world) => readdirSync(projectPaths(world.project).worktrees);
const LINES = "1\n2\n3\n4\n5\n6\n";

/** A task that changes `a.txt` in its worktree while someone else changes it in the workspace. */
async function conflicted() {
  const world = await taskWorld();
  writeFiles(world.root, { "a.txt": "base\n" });
  const command = `mark calls; echo ours > '${world.root}/a.txt'; echo theirs > a.txt; echo new > b.txt`;
  const task = (more) => (run) => sh(run, command, { isolate, ...more });
  return { world, task, conflict: await world.drive(task()) };
}

describe("an isolated task", () => {
  it("starts from the workspace as it is, set up, and merges only its own changes", async () => {
    const world = await taskWorld({ defaults: { worktree: { setup: "cp .env from-setup", copy: [".env"] } } });
    const git = (...args) =>
      execFileSync("git", ["-c", "user.name=t", "-c", "user.email=t@example.com", ...args], {
        cwd: world.root,
        env: world.env,
      }).toString();
    writeFiles(world.root, { ".gitignore": ".env\n", ".env": "env\n" });
    git("init", "-q");
    git("add", ".");
    git("commit", "-qm", "start");
    const [, second] = await world.drive(async (run) => [
      await sh(run, "echo first > a.txt", { isolate, step: "a" }),
      await agent(run, "cat a.txt from-setup > b.txt; echo done", { isolate, step: "b" }),
    ]);
    expect(second).toMatchObject({ ok: true, changes: [{ path: "b.txt" }], conflicts: [] });
    expect([world.read("b.txt"), git("status", "--short")]).toEqual(["first\nenv\n", "?? a.txt\n?? b.txt\n"]);
    expect([second.worktree, worktrees(world), git("worktree", "list").trim().split("\n").length]).toEqual([
      undefined,
      [],
      1,
    ]);
    expect(readFileSync(second.files.patch, "utf8")).toContain("+first");
  });

  it("merges side by side through its gate, and not again on replay", async () => {
    const world = await taskWorld();
    writeFiles(world.root, { "a.txt": LINES });
    let gated = 0;
    const mergeGate = (merge) => {
      gated++;
      return merge();
    };
    const edit = (line) =>
      `mark ready; while [ $(count ready) -lt 2 ]; do sleep 0.01; done; sed s/${line}/x/ a.txt > t; mv t a.txt`;
    const both = (run) =>
      Promise.all([1, 6].map((line) => sh(run, edit(line), { isolate, mergeGate, step: `t${line}` })));
    const results = await world.drive(both);
    expect(await world.drive(both)).toEqual(results);
    expect([world.read("a.txt"), gated]).toEqual(["x\n2\n3\n4\n5\nx\n", 2]);
  });

  it("keeps both sides of a conflict until a person has saved the file", async () => {
    const { world, task, conflict } = await conflicted();
    expect(conflict).toMatchObject({ failure: { category: "merge-conflict" }, conflicts: [{ path: "a.txt" }] });
    expect([world.read("a.txt"), readFileSync(conflict.conflicts[0].theirsAt, "utf8")]).toEqual(["ours\n", "theirs\n"]);
    // A change by the run's own work settles nothing.
    await world.drive(async (run) => {
      await sh(run, "echo more >> a.txt", { step: "other" });
      const changed = Date.now();
      await until(() => Date.now() > changed + 20);
    });
    expect((await world.drive(task())).failure.category).toBe("merge-conflict");
    writeFiles(world.root, { "a.txt": "settled\n" });
    const result = await world.drive(task());
    expect([result.ok, world.read("a.txt"), world.read("b.txt"), worktrees(world)]).toEqual([
      true,
      "settled\n",
      "new\n",
      [],
    ]);
    expect(world.marks("calls")).toHaveLength(1);
  });

  const LONG = Array.from({ length: 30 }, (_, n) => `line ${n + 1}\n`).join("");
  const edited = (...pairs) => pairs.reduce((text, [n, to]) => text.replace(`line ${n}\n`, to && `${to}\n`), LONG);

  it.each([
    [
      "takes the other line",
      [
        [2, "theirs"],
        [28, "draft"],
      ],
      edited([2, "theirs"], [15, ""], [28, "draft"]),
    ],
    [
      "rewrites the line",
      [
        [2, "both"],
        [28, "draft"],
      ],
      edited([2, "both"], [15, ""], [28, "draft"]),
    ],
    [
      "edits another line",
      [
        [2, "ours"],
        [28, "final"],
      ],
      undefined,
    ],
    [
      "only reformats it",
      [
        [2, "  ours"],
        [28, "draft"],
      ],
      undefined,
    ],
  ])("merges the rest of a file only once its conflict is resolved: a person %s", async (_how, edits, merged) => {
    const world = await taskWorld();
    writeFiles(world.root, {
      "a.txt": LONG,
      ours: edited([2, "ours"], [28, "draft"]),
      theirs: edited([2, "theirs"], [15, ""]),
    });
    const task = (run) => sh(run, `cp ours '${world.root}/a.txt'; cp theirs a.txt`, { isolate });
    await world.drive(task);
    writeFiles(world.root, { "a.txt": edited(...edits) });
    expect([(await world.drive(task)).ok, world.read("a.txt")]).toEqual([
      merged !== undefined,
      merged ?? edited(...edits),
    ]);
  });

  it("takes a person's word that a conflict is settled", async () => {
    const { world, task } = await conflicted();
    expect([(await world.drive(task({ settled: true }))).ok, world.read("a.txt")]).toEqual([true, "ours\n"]);
  });

  it.each([
    ["outside-writes", "touch in out"],
    ["command-failed", "touch in; exit 1"],
  ])("merges nothing after %s, and keeps the work", async (category, command) => {
    const world = await taskWorld();
    const result = await world.drive((run) => sh(run, command, { isolate, writes: ["in"] }));
    expect([result.failure.category, readdirSync(world.root), result.after]).toEqual([category, [], undefined]);
    expect([existsSync(join(result.worktree, "in")), existsSync(result.files.patch)]).toEqual([true, true]);
  });

  it("does not start when the set-up fails", async () => {
    const world = await taskWorld();
    const result = await world.drive((run) =>
      sh(run, "mark calls", { isolate: { setup: "touch half; echo no network; exit 2" } }),
    );
    expect(result.failure).toMatchObject({ category: "setup-failed", message: expect.stringContaining("no network") });
    expect([world.marks("calls"), worktrees(world)]).toEqual([[], []]);
  });

  it("does not take a file that outgrew snapshots for deleted", async () => {
    const world = await taskWorld();
    writeFiles(world.root, { data: "small" });
    const result = await world.drive((run) => sh(run, "dd if=/dev/null of=data bs=1048576 seek=101", { isolate }));
    expect([result.conflicts[0], world.read("data")]).toMatchObject([{ path: "data", reason: "oversized" }, "small"]);
  });

  it("succeeds, and says so, when its worktree cannot be removed", async () => {
    const world = await taskWorld();
    // Without its notes, the store no longer knows the directory as a worktree.
    const command = `echo a > a.txt; rm -r '${projectPaths(world.project).snapshots}/checkouts'`;
    const result = await world.drive((run) => sh(run, command, { isolate }));
    expect([result.ok, world.read("a.txt"), existsSync(join(result.worktree, "a.txt"))]).toEqual([true, "a\n", true]);
    expect(world.warnings).toEqual([expect.stringContaining("could not be removed")]);
  });
});

describe("shared step types", () => {
  it("a snapshot names what changed since an earlier one", async () => {
    const world = await taskWorld();
    const { changes } = await world.drive(async (run) => {
      const { tree } = await run.step({ step: "s", attempt: 1 }, snapshotStep, {});
      writeFiles(world.root, { a: "" });
      return run.step({ step: "s", attempt: 2 }, snapshotStep, { since: tree });
    });
    expect(changes).toEqual([{ path: "a", kind: "added" }]);
  });

  it("a child whose request is refused is a failed result", async () => {
    const world = await taskWorld();
    const input = { kind: "nothing", name: "c", request: {} };
    const result = await world.drive((run) => run.step({ step: "c", attempt: 1 }, childStep, input));
    expect(result).toMatchObject({ status: "failed", reason: "unknown-run-kind" });
  });
});
