import { chmodSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "vitest";
import { hold } from "../harness.js";
import { agent, BRANCH, landed, leftovers, night, onBranch, statuses, steer, task, withList } from "./nights.js";
import { crash } from "./runs.js";

const tasks = (count: number) => Array.from({ length: count }, (_, at) => task(`T${at + 1}`)).join("");

describe.concurrent("a backlog", () => {
  test("parks tasks that ask and goes on, until each is answered, retried or skipped", async ({
    expect,
    onTestFinished,
  }) => {
    const p = withList(onTestFinished, tasks(3) + task("T4", "needs: T1") + task("T5"));
    const cases = `T1) grep -q "Use blue" "$P" || { touch begun; ask "Which colour?"; };;
      T2) test -f "$STAGE/go" || { touch abandoned; ask "Which size?"; };; T3) ask "Why?";;`;
    const parked = await night(p, cases);
    expect([parked.status, statuses(parked)]).toEqual([
      "blocked",
      "T1 blocked, T2 blocked, T3 blocked, T4 pending, T5 done",
    ]);
    expect(parked.hint).toContain('dogged send r "…" --task T1');
    expect((await p.run(["status", "r"])).stdout).toMatch(/T2.*Which size\?/s);
    expect((await p.json("send", "r", "Use blue")).error.code).toBe("ambiguous-task");

    await steer(p, "send", "r", "Use blue", "--task", "T1");
    p.release();
    await steer(p, "retry", "r", "T2");
    const result = await steer(p, "skip", "r", "T3");

    expect([result.status, landed(p)]).toEqual(["succeeded", ["T5", "T1", "T4", "T2"]]);
    expect(p.lines("calls")).toEqual(["T1", "T2", "T3", "T5", "T1", "T4", "T2"]);
    expect(p.git("ls-tree", "--name-only", BRANCH, "begun", "abandoned")).toBe("begun\n");
    expect(onBranch(p, "tasks.md")).toContain("- [ ] T3");
  });

  test("asks again about a changed test when the same command is repeated", async ({ expect, onTestFinished }) => {
    const p = withList(onTestFinished, tasks(1), { "tasks.test.sh": "true\n" });
    const cheat = `if [ ! -e "$STAGE/go" ]; then echo cheat > tasks.test.sh; ${hold()}; fi`;
    const command = ["backlog", "tasks.md", "--agent-cmd", `${cheat}; touch T1.txt; echo "GOAL: complete"`];
    await crash(p, [...command, "--id", "r"], { powerCut: true });
    for (const _time of [1, 2])
      expect(await p.json(...command)).toMatchObject({ id: "r", reason: "unsettled-changes" });
    expect((await p.json("resume", "r", "--undo")).status).toBe("succeeded");
    expect(onBranch(p, "tasks.test.sh")).toBe("true\n");
  });

  test("spends nothing while its worktrees lack the dependencies, and sets them up once the config says how", async ({
    expect,
    onTestFinished,
  }) => {
    const files = { "package.json": '{ "dependencies": { "tool": "1" } }', ".gitignore": "node_modules\n" };
    const p = withList(onTestFinished, tasks(2), files);
    p.write({ "node_modules/tool": "" });
    const parked = await night(p, "", "--check", "test -f node_modules/tool || no-such-tool");
    expect([statuses(parked), parked.calls]).toEqual(["T1 blocked, T2 pending", 0]);
    expect(parked.hint).toMatch(/^A new worktree lacks node_modules.*npm install/);

    p.write({ ".dogged/config.yaml": "worktree: { setup: mkdir -p node_modules }\n" });
    expect(await p.json("resume", "r")).toMatchObject({ status: "blocked", calls: 0 });

    p.write({ ".dogged/config.yaml": "worktree: { setup: mkdir -p node_modules && touch node_modules/tool }\n" });
    const result = await p.json("resume", "r");
    expect([result.status, landed(p), result.calls]).toEqual(["succeeded", ["T1", "T2"], 2]);
  });

  test("passes a message on to a task at work, and to one that is paused", async ({ expect, onTestFinished }) => {
    const p = withList(onTestFinished, tasks(2));
    const cases = `T1) ${hold()}; grep -q "Also this" "$P" && touch heard;;
      T2) grep -q "And that" "$P" || { echo here > "$STAGE/second"; ${hold("never")}; };;`;
    const running = night(p, cases);
    await p.reached("holding");
    expect((await p.json("skip", "r", "T1")).error.code).toBe("task-at-work");
    expect((await p.json("send", "r", "Also this", "--task", "T1")).error).toBeUndefined();
    p.release();
    await p.reached("second");
    await p.run(["pause", "r"]);
    expect(statuses(await running)).toBe("T1 done, T2 pending");

    await p.run(["send", "r", "And that", "--task", "T2"]);

    expect(await p.json("resume", "r")).toMatchObject({ status: "succeeded" });
    expect([p.lines("calls"), onBranch(p, "heard")]).toEqual([["T1", "T1", "T2", "T2"], ""]);
  });

  test("stops after three tasks with the same cause, but not for their own checks", async ({
    expect,
    onTestFinished,
  }) => {
    const p = withList(onTestFinished, tasks(7));
    const result = await night(
      p,
      'T[123]) touch other; claim;; *) ask "The database is down";;',
      "--max-rejections",
      "1",
    );
    expect(result).toMatchObject({ status: "blocked", reason: "same-cause" });
    expect(result.message).toMatch(/3 tasks in a row.*The database is down/s);
    expect(p.lines("calls")).toEqual(["T1", "T2", "T3", "T4", "T5", "T6"]);
  });

  test("gives each task the limits, and the whole night the budget", async ({ expect, onTestFinished }) => {
    const p = withList(onTestFinished, tasks(3));
    const cases = "T1) test -f half || { touch half; echo More to do; exit; };;";
    const spent = await night(p, cases, "--max-turns", "1", "--max-calls", "2");
    expect([spent.status, statuses(spent)]).toEqual(["budget-limited", "T1 blocked, T2 done, T3 pending"]);

    const parked = await p.json("resume", "r", "--max-calls", "9");
    expect([statuses(parked), parked.hint]).toEqual([
      "T1 blocked, T2 done, T3 done",
      expect.stringContaining("resume r --max-turns 2"),
    ]);

    expect(await p.json("resume", "r", "--max-turns", "2")).toMatchObject({ status: "succeeded" });
    expect(p.lines("calls")).toEqual(["T1", "T2", "T3", "T1"]);
  });

  test("holds a task that has begun to the checks that the same command brings later", async ({
    expect,
    onTestFinished,
  }) => {
    const p = withList(onTestFinished, tasks(1));
    const cases = "T1) test -f begun && touch right; touch begun;;";
    expect(statuses(await night(p, cases, "--check", "test -f rihgt", "--max-rejections", "1"))).toBe("T1 blocked");
    const result = await night(p, cases, "--check", "test -f right");
    expect([result.status, landed(p), leftovers(p)]).toEqual(["succeeded", ["T1"], []]);
  });

  test("takes up the agent that has outlived a kill", async ({ expect, onTestFinished }) => {
    const p = withList(onTestFinished, tasks(2));
    const command = ["backlog", "tasks.md", ...agent(p, `T2) ${hold()};;`)];
    await crash(p, command);
    expect(await p.json(...command)).toMatchObject({ status: "succeeded" });
    expect([p.lines("calls"), landed(p), leftovers(p)]).toEqual([["T1", "T2"], ["T1", "T2"], []]);
  });

  test("commits a task once, if it is killed as the branch moves and the task is then edited", async ({
    expect,
    onTestFinished,
  }) => {
    const p = withList(onTestFinished, tasks(2));
    const git = `#!/bin/sh\nPATH=${p.env.PATH} git "$@"; code=$?\ncase "$*" in *update-ref*${BRANCH}*) ${hold()};; esac; exit $code\n`;
    p.write({ "../stage/git": git });
    chmodSync(join(p.stage, "git"), 0o755);
    const runner = p.start(["backlog", "tasks.md", "--id", "r", ...agent(p)], {
      env: { PATH: `${p.stage}:${p.env.PATH}` },
    });
    await p.reached("holding");
    runner.child.kill("SIGKILL");
    p.release();
    await runner.done;
    await p.run(["pause", "r"]);

    expect((await p.json("retry", "r", "T1")).error.code).toBe("task-landing");
    p.write({ "tasks.md": task("T1", "and more") + task("T2") });
    expect(await p.json("resume", "r")).toMatchObject({ status: "succeeded" });
    expect([p.lines("calls"), landed(p)]).toEqual([
      ["T1", "T2"],
      ["T1", "T2"],
    ]);
  });
});
