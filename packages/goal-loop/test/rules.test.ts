import { repairManifest } from "@dogged/core";
import { describe, expect, it } from "vitest";
import { initialGoal, nextAction, transition } from "../src/index.js";

describe("the repair of a manifest", () => {
  const [json, toml] = ['{"scripts":{"test":"a"}}', "[project]\na = 1\n\n[tool.pytest.ini_options]\nb = 1\n"];
  const crlf = (text) => text.replaceAll("\n", "\r\n");
  const pretty = (test) => crlf(`${JSON.stringify({ scripts: { test }, version: "2" }, null, "\t")}\n`);
  const edited = (a, b) => toml.replace("a = 1", `a = ${a}`).replace("b = 1", `b = ${b}`);

  it.for([
    ["keeps the indent and the line ends", "package.json", json, pretty("b"), pretty("a")],
    ["reads past a byte order mark", "package.json", `\uFEFF${json}`, "{}", `\uFEFF${json}`],
    ["allows other formatting", "package.json", json, pretty("a"), pretty("a")],
    ["undoes breaking it", "package.json", json, "{", json],
    ["allows mending it", "package.json", "{", json, json],
    ["undoes deleting it", "package.json", '{"name":"a","scripts":{}}', undefined, '{"name":"a","scripts":{}}'],
    ["allows deleting one with nothing protected", "package.json", '{"name":"a"}', undefined, undefined],
    ["puts back only the runner's section", "pyproject.toml", toml, edited(2, 2), edited(2, 1)],
    ["does that with CRLF too", "pyproject.toml", crlf(toml), crlf(edited(2, 2)), crlf(edited(2, 1))],
    ["removes a new one that only configures tests", "setup.cfg", undefined, "[tool:pytest]\na = 1\n", undefined],
    ["allows a Vite config without tests", "vite.config.ts", "{}", "{ base: 1 }", "{ base: 1 }"],
  ])("%s", ([, path, before, after, repaired]) => {
    expect(repairManifest(path, before, after, true)).toBe(repaired);
  });
});

describe("the state machine", () => {
  const files = { before: "a", after: "a", changed: false };
  const usage = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };
  const fold = (state, ...events) => events.reduce(transition, state);
  const started = (state) => transition(state, nextAction(state).event);
  const checked = (check) => {
    const checks = [
      { command: "c", directory: ".", outcome: "exited", stdout: "", stderr: "", durationMs: 1, ...check },
    ];
    const verification = { checks, files, endedAt: 0 };
    return fold(started(initialGoal({ id: "g", objective: "o", checks: ["c"] })), {
      type: "goal.checks-finished",
      turn: 0,
      verification,
    });
  };
  const finished = (result) => ({
    type: "goal.turn-finished",
    turn: 1,
    result: { outcome: "ok", usage, durationMs: 1, endedAt: 0, files, answer: "", reports: [], ...result },
  });

  it.for([
    [{ exitCode: 126 }, "check-cannot-run"],
    [{ exitCode: null, outcome: "not-started" }, "check-cannot-run"],
    [{ exitCode: 1, stderr: 'npm error Missing script: "test"' }, "check-cannot-run"],
    [{ exitCode: 254, stderr: "npm ERR! enoent Could not read package.json" }, "check-cannot-run"],
    [{ exitCode: 1, stderr: "SyntaxError: Unexpected token" }, undefined],
    [{ exitCode: null, outcome: "timeout" }, undefined],
  ])("tells a check that cannot run from one that fails: %j", ([check, reason]) => {
    expect(checked(check).outcome?.reason).toBe(reason);
  });

  it("shows the line that says why a check cannot run", () => {
    const stderr = `npm error Missing script: "test"\n${"npm error advice\n".repeat(50)}`;
    expect(checked({ exitCode: 1, stderr }).outcome.message).toMatch(/Missing script: "test"$/);
  });

  it.for([
    [undefined, 5, "never got to finish"],
    [{ reason: "The worker went silent.", permanent: false }, 5, "The worker went silent."],
    [{ reason: "The push is too large.", permanent: true }, 1, "The push is too large."],
  ])("stops repeating a lost check, and says what is known of the loss: %j", ([loss, tries, words]) => {
    const verification = { checks: [], cutOff: "lost", loss, files, endedAt: 0 };
    let state = initialGoal({ id: "g", objective: "o", checks: ["c"] });
    for (let done = 0; done < tries; done++) {
      expect(state.outcome).toBeUndefined();
      state = fold(started(state), { type: "goal.checks-finished", turn: 0, verification });
    }
    expect(state.outcome).toMatchObject({ reason: "checks-disturbed", message: expect.stringContaining(words) });
  });

  it("lets a plain resume go on with a check that cannot run, but tries a new one first", () => {
    const [blocked, resumed] = [checked({ exitCode: 127 }), { type: "goal.resumed" }];
    expect(fold(blocked, resumed).excused).toBe(true);
    expect(fold(blocked, { type: "goal.amended", amendment: { checks: ["d"] } }, resumed).excused).toBe(false);
  });

  it("keeps a notice that came during a turn for the next", () => {
    const amended = { type: "goal.amended", amendment: { protection: { allowed: ["test"] } } };
    const state = started(fold(started(checked({ exitCode: 1 })), amended, finished({})));
    expect(state.turn.notices).toEqual(["The user now lets you change test."]);
  });

  it("takes a read-only goal's report for progress only the first time", () => {
    const start = checked({ exitCode: 1 });
    const report = (state, summary) => fold(started(state), finished({ reports: [{ summary }] }));
    const readOnly = { ...start, rules: { ...start.rules, readOnly: true } };
    expect(["a", "b"].reduce(report, readOnly).noProgress).toBe(0);
    expect(["a", "b", "a"].reduce(report, readOnly).noProgress).toBe(1);
    expect(["a", "b"].reduce(report, start).noProgress).toBe(2);
  });

  it("does not take up the timer of a wait that was called off", () => {
    const waiting = fold(started(checked({ exitCode: 1 })), finished({ outcome: "usage-limit" }));
    const nudged = fold(waiting, { type: "goal.nudged" });
    expect([nextAction(waiting).type, nextAction(nudged).type]).toEqual(["wait", "record"]);
    expect(nudged.tries.wait).toBeGreaterThan(waiting.tries.wait);
  });

  it("stops at what an enclosing run has left", () => {
    expect(nextAction(checked({ exitCode: 1 }), { tokens: 0 }).outcome).toMatchObject({ status: "budget-limited" });
  });
});
