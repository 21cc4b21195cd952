import { join } from "node:path";
import { type OnFinished, scratchDirectory, writeFiles } from "@dogged/testkit";
import { describe, expect, test } from "vitest";
import { approvalsOf, type Dogged, openDogged } from "../src/index.js";

function open(onFinished: OnFinished, files: Record<string, string | object>) {
  const base = scratchDirectory(onFinished);
  const cwd = join(base, "project");
  const texts = Object.entries(files).map(([name, it]) => [name, typeof it === "string" ? it : JSON.stringify(it)]);
  writeFiles(cwd, Object.fromEntries(texts));
  return openDogged({ cwd, env: { PATH: process.env.PATH, HOME: base, DOGGED_HOME: join(base, "state") } });
}

/** The status that the timeline ends up giving each step. */
async function timeline(dogged: Dogged, id: string) {
  const statuses: Record<string, string> = {};
  for await (const { marks } of dogged.watchRun({ id })) {
    for (const mark of marks) if (mark.type === "finished") statuses[mark.step] = mark.status;
    if (marks.length > 0) break;
  }
  return statuses;
}

describe.concurrent("a run offers", () => {
  test("a message and a resume while its goal is blocked, and nothing once it is over", async ({ onTestFinished }) => {
    const dogged = await open(onTestFinished, { "a.txt": "" });
    const goal = { id: "g", objective: "x", checks: ["false"], agentCmd: "echo 'GOAL: blocked why'" };
    expect((await dogged.goal(goal)).overview.actions).toEqual(["resume", "cancel", "send", "force"]);
    expect((await dogged.cancel({ id: "g" })).overview.actions).toEqual([]);
  });

  test("a rerun of a failed workflow, until it has one, which keeps its reason to itself", async (context) => {
    const dogged = await open(context.onTestFinished, { "w.json": { nodes: { a: { run: "false" } } } });
    expect((await dogged.run({ file: "w.json", id: "r" })).overview.actions).toEqual(["resume", "cancel", "rerun"]);
    const second = await dogged.rerun({ parent: "r", id: "second", reason: "The network was down" });
    expect(second.overview).toMatchObject({ lineage: ["r"], counts: { failed: 1 } });
    expect(second.overview.facts).toContainEqual({ name: "why rerun", text: "The network was down" });
    expect((await dogged.status({ id: "r" })).overview.actions).toEqual([]);
    expect((await dogged.rerun({ parent: "second" })).labels).toEqual({});
  });

  test("a script's approval to its chat, and nothing once it is imported", async ({ onTestFinished }) => {
    const dogged = await open(onTestFinished, { "s.mjs": "export default (ctx) => ctx.approval('Go?');" });
    const run = await dogged.run({ file: "s.mjs", id: "s" });
    expect(approvalsOf(run)).toMatchObject([{ message: "Go?", requestedAt: expect.any(Number) }]);
    const { file } = await dogged.export({ id: "s" });
    await dogged.clear({ id: "s" });
    expect((await dogged.import({ file })).overview).toMatchObject({ approvals: [], actions: [] });
  });
});

describe.concurrent("a step is shown as failed", () => {
  test("in the report of a script whose goal failed", async ({ onTestFinished }) => {
    const script = "export default async (ctx) => (await ctx.goal({ objective: 'x', checks: ['false'] })).ok;";
    const dogged = await open(onTestFinished, { "s.mjs": script });
    await dogged.run({ file: "s.mjs", id: "s", agentCmd: "echo 'GOAL: blocked why'" });
    expect(Object.values((await dogged.report({ id: "s" })).steps)).toMatchObject([{ status: "failed" }]);
  });

  test.for([
    ["by a review", { prompt: "Look", review: "code" }, "echo 'VERDICT: request-changes'"],
    ["by its `writes`", { prompt: "Write", writes: ["a.txt"] }, "echo x > b.txt; echo done"],
  ] as const)("in the timeline of a node that failed %s", async ([, node, agentCmd], { onTestFinished }) => {
    const dogged = await open(onTestFinished, { "w.json": { nodes: { a: node } } });
    expect((await dogged.run({ file: "w.json", id: "r", agentCmd })).nodes.a.status).toBe("failed");
    expect((await timeline(dogged, "r")).a).toBe("failed");
  });
});

test("a goal's progress file can be given with it, and moves to its worktree", async ({ onTestFinished }) => {
  const dogged = await open(onTestFinished, { "a.txt": "" });
  const agentCmd = 'grep -o "Keep .*NOTES.md" > said.txt; echo x > notes/NOTES.md; echo "GOAL: complete"';
  const goal = {
    objective: "x",
    checks: ["test -s said.txt"],
    agentCmd,
    progressFile: "notes/NOTES.md",
    worktree: true,
  };
  const { id, worktree } = await dogged.goal(goal);
  expect((await dogged.diff({ id })).patch).toContain(`+Keep ${worktree}/notes/NOTES.md`);
});
