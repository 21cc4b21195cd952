import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { FIX, goal } from "./goals.js";
import { project } from "./harness.js";

const CASES: [string, string[], string, string][] = [
  ["an unknown flag", goal(FIX, "--max-turn", "3"), "usage", "--max-turns"],
  ["an unknown command", ["gaol"], "usage", "goal"],
  ["a count that is not one", goal(FIX, "--max-turns", "3x"), "usage", "--max-turns"],
  ["a limit of zero", goal(FIX, "--max-cost", "0"), "usage", "--max-cost"],
  ["a duration with no unit", goal(FIX, "--max-time", "90"), "usage", "90s"],
  ["no check", ["goal", "x", "--agent-cmd", FIX], "missing-checks", "check"],
  ["an empty objective", ["goal", " ", "--check", "true", "--agent-cmd", FIX], "invalid-input", "objective"],
  ["no agent", ["goal", "x", "--check", "true"], "missing-agent", "pi, opencode, codex, claude, gemini"],
  ["an agent that is not installed", ["goal", "x", "--check", "true", "--agent", "pi"], "missing-agent", "pi"],
  ["a misspelt agent", ["goal", "x", "--check", "true", "--agent", "codx"], "unknown-agent", '"codex"'],
  ["a budget that the agent cannot report", goal(FIX, "--max-cost", "1"), "unsupported-by-agent", "cost"],
  ["a missing directory", ["-C", "nowhere", ...goal(FIX)], "missing-directory", "nowhere"],
  ["a missing check directory", goal(FIX, "--check-dir", "nowhere"), "missing-directory", "nowhere"],
  ["an id that is a path", goal(FIX, "--id", "../x"), "invalid-id", "../x"],
  ["an empty pattern", goal(FIX, "--protect", ""), "invalid-pattern", "empty"],
  ["an unknown run", ["status", "../nope"], "unknown-run", "nope"],
];

describe.concurrent("bad input", () => {
  test.for(CASES)(
    "%s exits 2 with the cause and a hint, before anything starts",
    async ([, args, code, cause], context) => {
      const p = project(context.onTestFinished);
      const result = await p.run([...args, "--json"]);
      expect(result.json()).toEqual({
        error: { code, message: expect.stringContaining(cause), hint: expect.stringMatching(/\w/) },
      });
      expect(result.stderr).toMatch(/^error: .*\nhint: .*\n$/);
      expect([result.code, existsSync(p.env.DOGGED_HOME), p.exists("fixed")]).toEqual([2, false, false]);
    },
  );

  test("a taken id is refused, and an ambiguous prefix names the candidates", async ({ onTestFinished }) => {
    const p = project(onTestFinished);
    for (const id of ["fix-1", "fix-2"]) await p.run(goal(FIX, "--id", id));
    expect((await p.json(...goal(FIX, "--id", "fix-1"))).error.code).toBe("run-exists");
    expect((await p.json("status", "fix")).error.message).toContain("fix-1, fix-2");
    expect((await p.json("status", "last")).id).toBe("fix-2");
  });

  test("a broken config stops new runs, and not the handling of old ones", async ({ onTestFinished }) => {
    const p = project(onTestFinished);
    await p.run(goal('echo "GOAL: blocked stuck"'));
    p.write({ ".dogged/config.yaml": "agent: pi\nchecsk: [npm test]\n" });
    const { error } = await p.json(...goal(FIX, "--id", "h"));
    expect(error.message).toMatch(/config\.yaml:2:\d+: "checsk" is not a setting here. Did you mean "checks"\?/);
    const cancelled = await p.run(["cancel", "g"]);
    expect([cancelled.code, cancelled.stderr]).toEqual([0, expect.stringContaining("The config is ignored")]);
  });

  test("a missing journal is an error, never a quiet restart", async ({ onTestFinished }) => {
    const p = project(onTestFinished);
    await p.run(goal('echo "GOAL: blocked stuck"'));
    rmSync(join(p.runDirectory("g"), "journal"), { recursive: true });
    const resumed = await p.run(["resume", "g", "--json"]);
    expect([resumed.code, resumed.json().error.code]).toEqual([1, "journal-missing"]);
    expect((await p.run(["clear", "g"])).code).toBe(0);
  });
});
