import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { hold, type Project } from "../harness.js";
import { crash } from "./runs.js";
import { ADDS, agent, BROKEN, CHECK, FIX, FIXED, goalCall, script, sums, testOf, workflow } from "./sums.js";

const NEEDS_UTIL = testOf("has util", 'require("../src/util.js");');
const RENAME = `${FIX}; mv src/util.js src/tools.js`;

const IN_WORKTREE = [
  { kind: "goal", args: (_p: Project, check: string, id = "r") => ["goal", "work", "--id", id, "--check", check] },
  {
    kind: "workflow",
    args: (p: Project, check: string, id = "r") => workflow(p, { work: { prompt: "work", check } }, id),
  },
  {
    kind: "script",
    args: (p: Project, check: string, id = "r") => script(p, goalCall({ objective: "work", check }), id),
  },
];

describe.concurrent.each(IN_WORKTREE)("applying a $kind", ({ args }) => {
  const start = (p: Project, work: string, check = CHECK, id = "r") =>
    p.json(...args(p, check, id), "--worktree", ...agent(work));

  test("runs no check on the very tree that was verified", async ({ onTestFinished }) => {
    const p = sums(onTestFinished);
    await start(p, FIX);
    const runs = p.lines("checks").length;
    expect((await p.run(["apply", "r"])).code).toBe(0);
    expect([p.lines("checks").length, p.read("src/add.js")]).toEqual([runs, FIXED]);
  });

  test("changes nothing if the merged files fail, unless it is forced", async ({ onTestFinished }) => {
    const p = sums(onTestFinished);
    const { worktree } = await start(p, RENAME);
    p.write({ "test/util.test.js": NEEDS_UTIL });
    const diff = await p.json("diff", "r");
    const { code, stdout } = await p.run(["apply", "r"]);
    expect([code, stdout]).toEqual([3, expect.stringMatching(/merged files fail.*has util.*apply r --force/s)]);
    expect([p.git("status", "--porcelain"), await p.json("diff", "r")]).toEqual(["?? test/util.test.js\n", diff]);
    expect(existsSync(join(worktree, "test/util.test.js"))).toBe(false);
    expect([(await p.run(["apply", "r", "--force"])).code, p.exists("src/tools.js")]).toEqual([0, true]);
  });

  test("does not miss the tests that a person has removed", async ({ onTestFinished }) => {
    const p = sums(onTestFinished, { "test/util.test.js": NEEDS_UTIL });
    await start(p, FIX);
    rmSync(join(p.root, "test/util.test.js"));
    expect(await p.json("apply", "r")).toMatchObject({ applied: [{ path: "src/add.js" }] });
  });

  test("keeps to the checks of a run applied since, unless they fail anyway", async ({ onTestFinished }) => {
    const p = sums(onTestFinished);
    await start(p, RENAME);
    await start(p, "echo 'require(\"./src/util.js\")' > main.js", "node main.js || false", "other");
    await p.run(["apply", "other"]);
    expect((await p.json("apply", "r")).refused).toContain("the checks of run other");
    rmSync(join(p.root, "main.js"));
    expect((await p.run(["apply", "r"])).code).toBe(0);
  });
});

describe.concurrent("applying", () => {
  const goal = (p: Project, work: string, ...flags: string[]) =>
    p.json("goal", "work", "--id", "r", "--worktree", ...flags, ...agent(work));

  test("still tolerates what the goal did", async ({ onTestFinished }) => {
    const p = sums(onTestFinished, { "test/old.test.js": testOf("known fault", "throw new Error();") });
    await goal(p, FIX, "--check", CHECK, "--allow-failing", "known fault");
    p.write({ "spec.md": "new\n" });
    expect((await p.run(["apply", "r"])).code).toBe(0);
  });

  test("says that an unfinished goal's work is merged unchecked", async ({ onTestFinished }) => {
    const p = sums(onTestFinished);
    await goal(p, "echo 1 > half.js", "--check", CHECK, "--max-rejections", "1");
    expect(await p.run(["apply", "r"])).toMatchObject({ code: 0, stderr: expect.stringContaining("merged unchecked") });
  });

  test("is preceded by a concern if a check leaves the worktree for the workspace", async ({ onTestFinished }) => {
    const p = sums(onTestFinished);
    const { concerns } = await goal(p, FIX, "--check", `cd '${p.root}' && test -d src`);
    expect(concerns).toContainEqual({ code: "unproven", message: expect.stringContaining("into the workspace") });
  });

  test("asks nothing of a goal that was forced", async ({ onTestFinished }) => {
    const p = sums(onTestFinished);
    await goal(p, "echo 1 > half.js", "--check", CHECK, "--max-rejections", "1");
    await p.run(["force", "r", "complete"]);
    expect([(await p.run(["apply", "r"])).code, p.exists("half.js")]).toEqual([0, true]);
  });

  test("checks what a person has made of a conflict", async ({ onTestFinished }) => {
    const p = sums(onTestFinished);
    await goal(p, FIX, "--check", CHECK);
    p.write({ "src/add.js": "module.exports = () => 0;\n" });
    expect((await p.json("apply", "r")).conflicts).toHaveLength(1);
    p.write({ "src/add.js": "module.exports = () => 1;\n" });
    expect((await p.run(["apply", "r"])).stderr).toMatch(/The merged files fail.*adds/);
    expect((await p.json("status", "r")).concerns).toMatchObject([{ code: "merged-files-fail" }]);
  });

  test.for([false, true])("loses nothing in a crash (power cut: %s)", async (powerCut, { onTestFinished }) => {
    const p = sums(onTestFinished);
    const check = `if [ -e test/util.test.js ]; then ${hold()}; fi; node --test`;
    const { worktree } = await goal(p, RENAME, "--check", check);
    p.write({ "test/util.test.js": NEEDS_UTIL });
    await crash(p, ["apply", "r"], { powerCut });
    expect(p.read("src/add.js")).toBe(BROKEN);
    writeFileSync(join(worktree, "spec.md"), "by hand\n");
    expect((await p.json("apply", "r")).refused).toContain("has util");
    expect(existsSync(join(worktree, "test/util.test.js"))).toBe(false);
    expect(readFileSync(join(worktree, "spec.md"), "utf8")).toBe("by hand\n");
  });
});

const nodes = (kind: string) => (p: Project, checks: Record<string, string>) =>
  workflow(
    p,
    Object.fromEntries(Object.entries(checks).map(([id, check]) => [id, { [kind]: id, check, isolate: true }])),
  );

const SIDE_BY_SIDE = [
  { kind: "goal nodes", args: nodes("goal") },
  { kind: "prompt nodes", args: nodes("prompt") },
  {
    kind: "goal calls",
    args(p: Project, checks: Record<string, string>) {
      const calls = Object.entries(checks).map(([objective, check]) => ({ objective, check, worktree: true }));
      return script(p, `(await Promise.all(${JSON.stringify(calls)}.map(ctx.goal))).forEach(must);`);
    },
  },
];

describe.concurrent.each(SIDE_BY_SIDE)("two isolated $kind", ({ args }) => {
  /** The second ends only once the first has been merged. */
  const both = (p: Project, second: string) =>
    agent(`if grep -q FIRST "$P"; then while [ ! -e "$STAGE/both" ]; do sleep 0.05; done
      echo 'require("./src/util.js")' > main.js
      else touch "$STAGE/both"; while [ ! -e '${p.root}/main.js' ]; do sleep 0.05; done; ${second}; fi`);
  const checks = { FIRST: "node -e 'require(\"./main.js\")'", SECOND: "node --test" };
  const env = { DOGGED_MAX_WORKERS: "4" };

  test("are both merged if they pass together", async ({ onTestFinished }) => {
    const p = sums(onTestFinished);
    expect((await p.run([...args(p, checks), ...both(p, FIX)], { env })).code).toBe(0);
    expect([p.read("src/add.js"), p.exists("main.js"), p.read("test/add.test.js")]).toEqual([FIXED, true, ADDS]);
  });

  test("do not succeed if the later breaks the check of the earlier", async ({ onTestFinished }) => {
    const p = sums(onTestFinished);
    const view = (await p.run([...args(p, checks), ...both(p, RENAME), "--json"], { env })).json();
    expect(view).toMatchObject({ status: "failed", message: expect.stringMatching(/merged files fail the checks of/) });
    expect(p.git("status", "--porcelain")).toBe("?? main.js\n");
    expect(p.git("worktree", "list").trim().split("\n")).toHaveLength(2);
  });
});
