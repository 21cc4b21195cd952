import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { applyGoal, diffGoal, rewindGoal, verifyGoal } from "../src/index.js";
import { calls, createWorld, FIX, TEST } from "./support/world.js";

const READ_ONLY = { readOnly: true, checks: undefined };
const REPORT = 'echo $CALL > "$DOGGED_ARTIFACTS/report.md"';

describe.concurrent("a goal in a worktree", () => {
  it("works there after the set-up, beside a writer, and is applied without losing either side", async (t) => {
    const defaults = { worktree: { setup: "touch ready" } };
    const world = await createWorld(t, { git: true, defaults, files: { "both.txt": "a\nb\nc\nd\ne\n" } });
    await world.start("hold writing", { id: "writer" });
    const agent = `test -e ready && ${FIX}; printf 'A\\nb\\nc\\nd\\ne\\n' > both.txt; : > test/answer.sh; claim`;
    const view = await world.run(agent, { worktree: true });
    expect(view).toMatchObject({ status: "succeeded", hint: "dogged apply g", undone: ["test/answer.sh"] });
    expect(world.read("answer.txt")).toBe("41\n");
    expect(await verifyGoal(world.runtime, "g")).toMatchObject({ ok: true });
    await expect(applyGoal(world.runtime, "g")).rejects.toMatchObject({ code: "workspace-busy" });

    await world.pause("writer");
    await expect(applyGoal(world.runtime, "writer")).rejects.toMatchObject({ code: "no-worktree" });
    world.write({ "both.txt": "a\nb\nc\nd\nE\n" });
    expect(await applyGoal(world.runtime, "g")).toMatchObject({ conflicts: [], worktree: undefined });
    const files = ["answer.txt", "both.txt", "test/answer.sh", "ready"].map(world.read);
    expect(files).toEqual(["42\n", "A\nb\nc\nd\nE\n", TEST, undefined]);
    expect(existsSync(view.worktree)).toBe(false);
    expect(await applyGoal(world.runtime, "g")).toMatchObject({ applied: [] });
  });

  it("keeps both sides of a conflict, and the worktree, until the user has settled it", async (t) => {
    const world = await createWorld(t, { git: true });
    const view = await world.run(`${FIX}; echo new > new.txt; claim`, { worktree: true });
    world.write({ "answer.txt": "43\n" });
    const { conflicts, worktree } = await applyGoal(world.runtime, "g");
    expect([worktree, world.read("answer.txt"), world.read("new.txt")]).toEqual([view.worktree, "43\n", "new\n"]);
    expect(conflicts.map(({ path, theirsAt }) => [path, readFileSync(theirsAt, "utf8")])).toEqual([
      ["answer.txt", "42\n"],
    ]);
    expect((await applyGoal(world.runtime, "g")).conflicts).toHaveLength(1);
    world.write({ "answer.txt": "42 or 43\n" });
    expect(await applyGoal(world.runtime, "g")).toMatchObject({ conflicts: [], worktree: undefined });
    expect(world.read("answer.txt")).toBe("42 or 43\n");
  });

  it("is found from a subfolder of that worktree, and stays cancelled", async (t) => {
    const world = await createWorld(t, { git: true });
    const goal = await world.start("hold never", { worktree: true });
    await world.reached("never");
    const elsewhere = await world.runtimeIn(join(world.request(1).cwd, "test"));
    await elsewhere.command("g", { type: "cancel" });
    expect(await goal.done).toMatchObject({ status: "cancelled" });
    expect(await world.resume()).toMatchObject({ status: "cancelled", calls: 1 });
  });

  it("starts no agent when a check hides a missing program behind its own exit code", async (t) => {
    const world = await createWorld(t, { git: true });
    const view = await world.run("claim", { worktree: true, checks: ["no-such-linter . || exit 1"] });
    expect(view).toMatchObject({
      reason: "check-cannot-run",
      calls: 0,
      hint: expect.stringContaining("worktree.setup"),
    });
  });

  it("blocks when the set-up fails, and tries it again on resume", async (t) => {
    const world = await createWorld(t, {
      git: true,
      defaults: { worktree: { setup: 'test -e "$CONTROL/open-setup"' } },
    });
    expect(await world.run(`${FIX}; claim`, { worktree: true })).toMatchObject({ reason: "setup-failed", calls: 0 });
    world.open("setup");
    expect(await world.resume()).toMatchObject({ status: "succeeded" });
  });
});

describe.concurrent("a read-only goal", () => {
  it("inherits no check, runs beside others, and leaves a writer's work alone", async (t) => {
    const world = await createWorld(t, { defaults: { checks: ["false"] } });
    const reader = (id, agent) => world.start(`hold ${id}; ${REPORT}; claim`, { id, agent, ...READ_ONLY });
    const goals = [await reader("a", "able"), await reader("b", "command")];
    await Promise.all(["a", "b"].map(world.reached));
    expect(await world.run(`${FIX}; claim`)).toMatchObject({ status: "succeeded" });
    for (const { id, done } of goals) {
      world.open(id);
      expect(await done).toMatchObject({ status: "succeeded", checks: [], undone: [] });
    }
    expect(world.request(1, "a").access).toBe("read-only");
    expect(world.read("answer.txt")).toBe("42\n");
  });

  it("has its changes to the project undone, and its checks run in its artifact folder", async (t) => {
    const world = await createWorld(t);
    const agent = calls(`${FIX}; touch new.txt; rmdir "$DOGGED_ARTIFACTS"; claim`, `${REPORT}; claim`);
    const view = await world.run(agent, { ...READ_ONLY, checks: ["test -s report.md"] });
    expect(view).toMatchObject({
      status: "succeeded",
      checkDirectory: view.artifacts,
      undone: ["answer.txt", "new.txt"],
    });
    expect(["answer.txt", "new.txt"].map(world.read)).toEqual(["41\n", undefined]);
    expect(await verifyGoal(world.runtime, "g")).toMatchObject({ ok: true });
  });

  it("makes progress by its artifacts, whatever the project ignores", async (t) => {
    const world = await createWorld(t, { files: { ".gitignore": "*.md\n" } });
    const view = await world.run(calls(REPORT, REPORT, "echo Idle."), { ...READ_ONLY, limits: { maxNoProgress: 1 } });
    expect(view).toMatchObject({ reason: "no-progress", turns: 4 });
    expect((await diffGoal(world.runtime, "g", "2")).changes).toEqual([{ path: "report.md", kind: "modified" }]);
    await rewindGoal(world.runtime, "g", "1");
    expect(readFileSync(join(view.artifacts, "report.md"), "utf8")).toBe("1\n");
  });
});
