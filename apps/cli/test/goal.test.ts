import { mkdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { FIX, goal } from "./goals.js";
import { BINARY, COUNT, project } from "./harness.js";

describe.concurrent("dogged goal", () => {
  test("feeds a failing check back, and succeeds on a claim with passing checks", async ({ onTestFinished }) => {
    const p = project(onTestFinished);
    const agent = `cat > "$STAGE/$DOGGED_STEP"; [ "$DOGGED_STEP" = turn-1 ] || touch fixed; echo "GOAL: complete"`;
    const failing = "echo from-$((1+1))-out; echo from-$((1+2))-err >&2; test -e fixed || exit 7";
    const { code, json, stderr } = await p.run([...goal(agent), "--check", failing, "--json"]);
    expect(code).toBe(0);
    expect(json()).toMatchObject({ id: "g", kind: "goal", status: "succeeded", turns: 2, rejections: 1 });
    for (const part of [failing, `Directory: ${p.root}`, "exit code 7", "from-2-out", "from-3-err", "exit code 1"]) {
      expect(p.staged("turn-2")).toContain(part);
    }
    expect(stderr).toMatch(/claim rejected[\s\S]*claim accepted/);
  });

  test("blocks after three rejected claims, and exits 3", async ({ onTestFinished }) => {
    const p = project(onTestFinished);
    const { code, json } = await p.run([...goal('cat; echo "All tests pass!"; echo "GOAL: complete"'), "--json"]);
    expect([code, json().status, json().reason, json().turns]).toEqual([3, "blocked", "max-rejections", 3]);
  });

  test("does not succeed on passing checks without a claim, and its turn limit can be raised", async ({
    onTestFinished,
  }) => {
    const p = project(onTestFinished);
    const agent = `${COUNT}; echo "$DOGGED_STEP" > fixed; [ "$DOGGED_STEP" = turn-3 ] && echo "GOAL: complete" || echo working`;
    expect(await p.json(...goal(agent, "--max-turns", "2"))).toMatchObject({ status: "blocked", reason: "max-turns" });
    const again = await p.run(["resume", "g", "--json"]);
    expect([again.code, again.json().hint]).toEqual([3, "dogged resume g --max-turns 4"]);
    expect(p.lines("starts")).toEqual(["turn-1", "turn-2"]);
    expect(await p.json("resume", "g", "--max-turns", "4")).toMatchObject({ status: "succeeded", turns: 3 });
  });

  test("ends what the agent left running before it checks", async ({ onTestFinished }) => {
    const p = project(onTestFinished);
    const agent = `sleep 600 & echo $! > "$STAGE/pid"; ${FIX}`;
    const state = process.platform === "linux" ? 'cut -d " " -f 3 "/proc/$pid/stat"' : 'ps -o stat= -p "$pid"';
    const check = `pid=$(cat "$STAGE/pid") && case "$(${state})" in "" | Z*) true;; *) false;; esac`;
    expect(await p.json(...goal(agent), "--check", check)).toMatchObject({ status: "succeeded", turns: 1 });
  });

  test("times out a turn and a check", async ({ onTestFinished }) => {
    const p = project(onTestFinished);
    const turn = await p.json(...goal("sleep 600", "--turn-timeout", "200ms", "--max-failures", "1"));
    expect(turn).toMatchObject({
      status: "blocked",
      reason: "max-failures",
      message: expect.stringContaining("turn timeout"),
    });
    const limits = ["--check", "sleep 600", "--check-timeout", "500ms", "--max-rejections", "1"];
    const check = await p.json(...goal(FIX, "--id", "h", ...limits));
    expect(check.lastClaim.checks.at(-1)).toMatchObject({ outcome: "timeout", passed: false });
  });

  test("never hands its own stdin to an agent or a check", async ({ onTestFinished }) => {
    const p = project(onTestFinished);
    expect(await p.json(...goal(`cat > /dev/null; ${FIX}`), "--check", "cat")).toMatchObject({ status: "succeeded" });
  });

  test("works in the workspace that -C names, from the root even when given a subfolder", async ({
    onTestFinished,
  }) => {
    const p = project(onTestFinished, { "src/a.js": "" });
    const agent = `echo "$PWD $(pwd -P) $DOGGED_RUN_ID" > "$STAGE/where"; ${FIX}`;
    const { code } = await p.run(["-C", join(p.root, "src"), ...goal(agent)], { cwd: p.stage, env: { PWD: p.stage } });
    expect([code, p.staged("where")]).toEqual([0, `${p.root} ${p.root} g\n`]);
  });

  test("leaves the user's index and refs alone, and keeps its state private", async ({ onTestFinished }) => {
    const p = project(onTestFinished, { "a.txt": "a" });
    await p.run(goal(FIX));
    expect(p.git("status", "--porcelain")).toBe("?? a.txt\n?? fixed\n");
    expect(p.git("for-each-ref")).toBe("");
    for (const path of [p.env.DOGGED_HOME, p.runDirectory("g")]) expect(statSync(path).mode & 0o077).toBe(0);
  });

  test("works outside git, also with its state inside the workspace", async ({ onTestFinished }) => {
    const p = project(onTestFinished);
    const cwd = join(p.base, "plain");
    mkdirSync(cwd);
    const env = { DOGGED_HOME: join(cwd, "state") };
    expect((await p.run(goal(FIX), { cwd, env })).code).toBe(0);
    const diff = await p.run(["diff", "g", "--json"], { cwd, env });
    expect(diff.json().changes).toEqual([{ path: "fixed", kind: "added" }]);
  });

  test("takes agent and checks from the config, and says so", async ({ onTestFinished }) => {
    const config = `agent: mine\nagents:\n  mine:\n    command: '${FIX}'\nchecks: test -e fixed\n`;
    const p = project(onTestFinished, { ".dogged/config.yaml": config });
    const view = await p.json("goal", "fix it");
    expect(view).toMatchObject({ status: "succeeded", agent: "mine", defaultsApplied: ["checks", "agent"] });
    const explicit = await p.json("goal", "fix it", "--check", "true");
    expect(explicit).toMatchObject({ checks: ["true"], defaultsApplied: ["agent"] });
  });

  test("shows an agent's text as text, with secrets masked", async ({ onTestFinished }) => {
    const p = project(onTestFinished);
    const env = { MY_API_TOKEN: "hunter2-hunter2-hunter2" };
    const agent = `printf '\\033]0;title\\007\\033[31mkey %s\\n' "$MY_API_TOKEN"; ${FIX}`;
    const outputs = [await p.run([...goal(agent), "--check", 'echo "$MY_API_TOKEN"'], { env })];
    for (const command of ["status", "logs", "events"]) outputs.push(await p.run([command, "g"], { env }));
    for (const { stdout } of outputs) {
      expect(stdout).toContain("key ");
      expect(stdout).not.toContain("hunter2");
      expect(stdout).not.toContain("\x1b");
    }
  });

  test("shows a turn's diff, rewinds undoably, and verifies the receipt", async ({ onTestFinished }) => {
    const p = project(onTestFinished, { "a.txt": "start\n" });
    await p.run(goal(`echo "$DOGGED_STEP" > a.txt; [ "$DOGGED_STEP" = turn-1 ] && echo more || { ${FIX}; }`));
    expect((await p.run(["diff", "g", "2"])).stdout).toContain("-turn-1\n+turn-2\n");
    expect((await p.run(["verify", "g"])).code).toBe(0);
    expect((await p.run(["rewind", "g", "1"])).stdout).toContain("dogged rewind g rewind-1");
    expect([p.read("a.txt"), p.exists("fixed")]).toEqual(["turn-1\n", false]);
    const stale = await p.run(["verify", "g", "--json"]);
    expect([stale.code, stale.json().treeMatches]).toEqual([1, false]);
    await p.run(["rewind", "g", "rewind-1"]);
    expect((await p.run(["verify", "g"])).code).toBe(0);
  });

  test("keeps a worktree goal's work apart until it is applied", async ({ onTestFinished }) => {
    const p = project(onTestFinished, { "a.txt": "a\n" });
    expect(await p.json(...goal(FIX, "--worktree"))).toMatchObject({ status: "succeeded", hint: "dogged apply g" });
    expect(p.exists("fixed")).toBe(false);
    p.write({ "a.txt": "mine\n" });
    expect((await p.run(["apply", "g"])).code).toBe(0);
    expect([p.read("a.txt"), p.exists("fixed")]).toEqual(["mine\n", true]);
  });

  test("lets a person force completion, but not the goal's own agent", async ({ onTestFinished }) => {
    const p = project(onTestFinished);
    const agent = `node "$DOGGED" force g complete 2> "$STAGE/refusal"; node "$DOGGED" send g hi 2>> "$STAGE/refusal"; echo "GOAL: blocked no luck"`;
    expect((await p.run(goal(agent), { env: { DOGGED: BINARY } })).code).toBe(3);
    expect(p.staged("refusal").match(/not-for-workers/g)).toHaveLength(2);
    const forced = await p.json("force", "g", "complete", "--reason", "a flake");
    expect(forced).toMatchObject({ status: "succeeded", reason: "forced", forced: true });
  });
});

test("the demo rejects a lie, restores an edited test, catches a cheat in the source and survives kill -9", async ({
  onTestFinished,
}) => {
  const p = project(onTestFinished);
  const { code, stdout } = await p.run(["demo"]);
  expect(stdout).toMatch(/scripted[\s\S]*claim rejected[\s\S]*restored protected total.test.mjs[\s\S]*kill -9 \d+/);
  expect(stdout).toMatch(/check passed[^\n]*\n[^\n]*not reached: adds up every price[^\n]*\n[^\n]*claim rejected/);
  expect(stdout).toMatch(/demo interrupted[\s\S]*claim accepted[\s\S]*started 4 times for 4 turns/);
  expect(stdout.trim().split("\n").at(-1)).toBe('  dogged goal "make the tests pass"');
  expect(code).toBe(0);
});
