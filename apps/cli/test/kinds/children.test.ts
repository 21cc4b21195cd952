import { readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { COUNT, type Project } from "../harness.js";
import { committed } from "./runs.js";

/** One goal in a worktree of its own. The run fails if the goal does. */
const PARENTS = [
  {
    kind: "workflow",
    file: "flow.json",
    text: (check: string) => JSON.stringify({ nodes: { work: { goal: "work", check, isolate: true } } }),
  },
  {
    kind: "script",
    file: "flow.mjs",
    text: (check: string) => `export default async (ctx) => {
      const { error } = await ctx.goal({ objective: "work", checks: [${JSON.stringify(check)}], worktree: true });
      if (error) throw new Error(error);
    };`,
  },
];

const worktrees = (p: Project) => readdirSync(join(p.runDirectory("r"), "../../worktrees"));

describe.concurrent.each(PARENTS)("a goal in a worktree of a $kind", ({ file, text }) => {
  function args(p: Project, agent: string) {
    p.write({ [`../stage/${file}`]: text("grep -q fixed code.txt") });
    return ["run", `../stage/${file}`, "--id", "r", "--agent-cmd", `${COUNT}; ${agent}; echo "GOAL: complete"`];
  }

  test("keeps its work there through a stop, and is then merged and removed", async ({ onTestFinished }) => {
    const p = committed(onTestFinished);
    const agent = "if test -e draft; then mv draft code.txt; else echo fixed > draft; fi";
    expect(await p.json(...args(p, agent), "--max-calls", "1")).toMatchObject({ status: "budget-limited" });
    expect([p.git("status", "--porcelain"), worktrees(p).length]).toEqual(["", 1]);
    expect(await p.json("resume", "r", "--max-calls", "2")).toMatchObject({ status: "succeeded" });
    expect([p.git("status", "--porcelain"), worktrees(p)]).toEqual([" M code.txt\n", []]);
  });

  test("blocks on a conflict, and takes a person's word on it without a further call", async ({ onTestFinished }) => {
    const p = committed(onTestFinished);
    const view = await p.json(...args(p, `echo fixed > code.txt; echo mine > '${p.root}/code.txt'`));
    expect(view).toMatchObject({ status: "blocked", reason: "merge-conflict" });
    expect(await p.json("resume", "r", "--keep")).toMatchObject({ status: "succeeded" });
    expect([p.read("code.txt"), p.lines("starts").length, worktrees(p)]).toEqual(["mine\n", 1, []]);
  });

  test("is not started if the worktree cannot be set up", async ({ onTestFinished }) => {
    const p = committed(onTestFinished, { ".dogged/config.yaml": "worktree: { setup: exit 7 }\n" });
    const view = await p.json(...args(p, "true"));
    expect(view).toMatchObject({ status: "failed", calls: 0, message: expect.stringContaining("set-up command") });
    expect(worktrees(p)).toEqual([]);
  });
});
