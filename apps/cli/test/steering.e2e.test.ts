import { rmSync } from "node:fs";
import { join } from "node:path";
import { until } from "@dogged/testkit";
import { describe, expect, test } from "vitest";
import { FIX, goal, SLOW_FIX } from "./goals.js";
import { COUNT, hold, isAlive, project } from "./harness.js";

describe.concurrent("steering a run", () => {
  test("Ctrl-C ends the turn, pauses the run and exits 130", async ({ onTestFinished }) => {
    const p = project(onTestFinished);
    const runner = p.start([...goal(SLOW_FIX), "--json"]);
    const agent = await p.reached("holding");
    runner.child.kill("SIGINT");
    const { code, json } = await runner.done;
    expect([code, json().status, isAlive(agent)]).toEqual([130, "paused", false]);
    p.release();
    expect(await p.json("resume", "last")).toMatchObject({ status: "succeeded", turns: 1, failures: 0 });
  });

  test("a detached run's id resolves at once, and pause frees the workspace", async ({ onTestFinished }) => {
    const p = project(onTestFinished);
    const started = await p.run([...goal(SLOW_FIX, "--id", "slow"), "--detach", "--json"]);
    expect([started.code, started.json().status]).toEqual([0, "running"]);
    const agent = await p.reached("holding");
    const rival = await p.run([...goal(FIX, "--id", "rival"), "--detach", "--json"]);
    expect([rival.code, rival.json().error.code]).toEqual([4, "workspace-busy"]);
    expect((await p.run(["wait", "sl", "--timeout", "50ms"])).code).toBe(124);
    expect(await p.json("pause", "sl")).toMatchObject({ id: "slow", status: "paused" });
    expect(isAlive(agent)).toBe(false);
    await p.run([...goal(SLOW_FIX, "--id", "rival"), "--detach"]);
    const refused = await p.run(["resume", "slow", "--json"]);
    expect([refused.code, refused.json().error.code]).toEqual([4, "workspace-busy"]);
    expect((await p.json("status", "slow")).status).toBe("paused");
  });

  test("cancel finds the run from a subfolder and from a linked worktree", async ({ onTestFinished }) => {
    const p = project(onTestFinished, { "src/a.js": "" });
    p.git("add", ".");
    p.git("commit", "--quiet", "-m", "first");
    p.git("worktree", "add", "--quiet", join(p.base, "linked"));
    for (const [id, cwd] of Object.entries({ one: join(p.root, "src"), two: join(p.base, "linked") })) {
      rmSync(join(p.stage, "holding"), { force: true });
      const runner = p.start(goal(SLOW_FIX, "--id", id));
      await p.reached("holding");
      expect((await p.run(["cancel", id], { cwd })).code).toBe(0);
      expect((await runner.done).code).toBe(1);
    }
  });

  test("watchers follow the present attempt, not an earlier stop", async ({ onTestFinished }) => {
    const p = project(onTestFinished);
    await p.run([...goal(`echo "thinking aloud"; ${SLOW_FIX}`), "--detach"]);
    await p.reached("holding");
    await p.run(["pause", "g"]);
    await p.run(["resume", "g", "--detach"]);
    const [wait, logs, events] = [["wait"], ["logs", "--follow"], ["events", "--follow"]].map((args) =>
      p.start([...args, "g"]),
    );
    await until(
      () => logs?.output.stdout.split("thinking aloud\n").length === 3 && events?.output.stdout.includes("run.resumed"),
    );
    p.release();
    expect((await wait?.done)?.code).toBe(0);
    expect((await logs?.done)?.stdout).toMatch(/paused[\s\S]*GOAL: complete[\s\S]*succeeded/);
    const seen =
      (await events?.done)?.stdout
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line)) ?? [];
    expect(seen.map(({ seq }) => seq)).toEqual(seen.map((_event, at) => at + 1));
    expect(seen.at(-1)).toMatchObject({ type: "run.stopped", status: "succeeded" });
  });

  test("send answers a blocked goal and sets it going in the background", async ({ onTestFinished }) => {
    const p = project(onTestFinished);
    const agent = `if grep -q "port 5432"; then ${FIX}; else echo "GOAL: blocked Which port?"; fi`;
    const blocked = await p.run(goal(agent));
    expect([blocked.code, blocked.stdout]).toEqual([3, expect.stringContaining("Which port?")]);
    expect((await p.run(["send", "g", "port 5432"])).code).toBe(0);
    expect(await p.json("wait", "g")).toMatchObject({ status: "succeeded", turns: 2 });
    const late = await p.run(["send", "g", "more", "--json"]);
    expect([late.code, late.json().error.code]).toEqual([4, "run-ended"]);
  });

  test("nudge ends a stuck turn and prompts again", async ({ onTestFinished }) => {
    const p = project(onTestFinished);
    const runner = p.start([...goal(`${COUNT}; if grep -q "seemed stuck"; then ${FIX}; else ${hold()}; fi`), "--json"]);
    await p.reached("holding");
    expect((await p.run(["nudge", "g"])).code).toBe(0);
    expect((await runner.done).json()).toMatchObject({ status: "succeeded", turns: 1, calls: 2 });
  });

  test("clear ends the worker and removes the run", async ({ onTestFinished }) => {
    const p = project(onTestFinished);
    await p.run([...goal(SLOW_FIX), "--detach"]);
    const agent = await p.reached("holding");
    expect(await p.json("clear", "g")).toEqual({ id: "g", cleared: true });
    expect([isAlive(agent), await p.json("list")]).toEqual([false, []]);
    expect(await p.json(...goal(FIX))).toMatchObject({ id: "g", status: "succeeded" });
  });

  test("one worker cap holds across processes, and an invalid one warns", async ({ onTestFinished }) => {
    const p = project(onTestFinished);
    const env = { DOGGED_MAX_WORKERS: "1" };
    const research = (id: string) => [
      "goal",
      "look",
      "--read-only",
      "--id",
      id,
      "--agent-cmd",
      `${COUNT}; ${hold()}; echo "GOAL: complete"`,
    ];
    const first = p.start(research("a"), { env });
    await p.reached("holding");
    const second = p.start(research("b"), { env });
    await until(() => second.output.stdout.includes("worker slot"));
    expect(p.lines("starts")).toHaveLength(1);
    p.release();
    expect([(await first.done).code, (await second.done).code]).toEqual([0, 0]);
    expect((await p.run(research("c"), { env: { DOGGED_MAX_WORKERS: "0" } })).stderr).toMatch(
      /warning: .*DOGGED_MAX_WORKERS/,
    );
  });

  test("large output reaches a slow reader whole, and a reader that leaves stops nothing", async ({
    onTestFinished,
  }) => {
    const p = project(onTestFinished);
    const runner = p.start(goal(`seq 1 200000 > big; ${hold()}; ${FIX}`));
    await p.reached("holding");
    runner.child.stdout.destroy();
    p.release();
    expect((await runner.done).code).toBe(0);
    const reader = p.start(["diff", "g", "--json"]);
    reader.child.stdout.on("data", () => {
      reader.child.stdout.pause();
      setImmediate(() => reader.child.stdout.resume());
    });
    expect((await reader.done).json().patch).toContain("+200000\n");
  });
});
