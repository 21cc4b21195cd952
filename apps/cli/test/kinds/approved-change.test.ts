import { openDogged } from "@dogged/sdk";
import { describe, expect, test } from "vitest";
import { hold, type Project } from "../harness.js";
import { committed } from "./runs.js";
import { script, workflow } from "./sums.js";

const SHIP = 'echo x >> "$STAGE/shipped"';
/** It fails until a person has made `by-hand`. */
const GATE = "test -e by-hand";
/** Its first try leaves a file and fails. */
const TWO_TRIES = "if [ -e first-try ]; then touch second-try; else touch first-try; false; fi";

const NODES = {
  gate: { run: GATE },
  work: { needs: "gate", run: TWO_TRIES, writes: ["*-try"], retry: { times: 1, delay: "1ms" } },
  ok: { needs: "work", approval: "Ship?" },
  ship: { needs: "ok", run: SHIP },
};
const run = (command: string) => `await ctx.run(${JSON.stringify(command)})`;
const BODY = `if ((${run(GATE)}).exitCode) throw new Error("Not yet.");
  ${run(TWO_TRIES)}; ${run(TWO_TRIES)};
  if ((await ctx.approval("Ship?")).approved) ${run(SHIP)};`;

const KINDS = [
  { kind: "workflow", node: "ok", args: (p: Project) => workflow(p, NODES) },
  { kind: "script", node: "approval-1", args: (p: Project) => script(p, BODY) },
];

/** The files that differ in each comparison that a card shows. */
async function card(p: Project, id: string, node: string) {
  const dogged = await openDogged({ cwd: p.root, env: p.env });
  const { before, after, earlier, now } = (await dogged.approval({ id, node })).trees;
  const between = async (before?: string, after?: string) =>
    before && after && (await dogged.changedFiles({ id, trees: { before, after } })).files.map(({ path }) => path);
  return { all: await between(before, after), since: await between(earlier, after), edited: await between(after, now) };
}

async function answer(p: Project, verb: string, id = "r") {
  await p.run([verb, id]);
  return p.json("wait", id);
}

describe.concurrent.each(KINDS)("an approval in a $kind", ({ node, args }) => {
  test("covers every try and every edit by hand, and says what is new", async ({ onTestFinished }) => {
    const p = committed(onTestFinished);
    await p.run(args(p));
    p.write({ "by-hand": "" });
    await p.run(["resume", "r"]);
    const all = ["by-hand", "first-try", "second-try"];
    p.write({ later: "" });
    expect(await card(p, "r", node)).toEqual({ all, edited: ["later"] });
    await answer(p, "approve");
    expect(await card(p, "r", node)).toEqual({ all: [...all, "later"].sort(), since: ["later"] });
    expect((await p.json("diff", "r", "--approval", node)).changes).toHaveLength(4);
    expect(p.lines("shipped")).toEqual([]);
  });

  test("that is given while another run has the workspace goes on after it", async ({ onTestFinished }) => {
    const p = committed(onTestFinished, { "by-hand": "" });
    await p.run(args(p));
    await p.run([...workflow(p, { a: { run: hold(), writes: ["**"] } }, "other"), "--detach"]);
    await p.reached("holding");
    expect((await p.run(["approve", "r"])).stdout).toContain("goes on when that is free");
    const waiting = { status: "waiting", message: expect.stringMatching(/^Approved\..*Run other is at work/) };
    expect(await p.json("status", "r")).toMatchObject({ ...waiting, overview: { approvals: [] } });
    expect(await p.json("pause", "r")).toMatchObject({ status: "paused" });
    expect(await p.json("resume", "r", "--queue", "--detach")).toMatchObject({ reason: "workspace-busy" });
    p.release();
    expect(await p.json("wait", "r")).toMatchObject({ status: "succeeded" });
    expect(p.lines("shipped")).toEqual(["x"]);
  });
});

describe.concurrent("an approval", () => {
  test("of a rerun covers the runs before it, or says that one is gone", async ({ onTestFinished }) => {
    const p = committed(onTestFinished, { "by-hand": "" });
    await p.run(workflow(p, NODES));
    await answer(p, "reject");
    p.write({ mended: "" });
    await p.run(["rerun", "r", "--id", "again", "--accept-drift", "mended"]);
    expect(await card(p, "again", "ok")).toEqual({ all: ["first-try", "mended", "second-try"], since: ["mended"] });
    await p.run(["clear", "r"]);
    const dogged = await openDogged({ cwd: p.root, env: p.env });
    expect((await dogged.approval({ id: "again", node: "ok" })).trees.lacks).toBe("r");
  });

  test("of a script in a workflow covers the nodes before it", async ({ onTestFinished }) => {
    const p = committed(onTestFinished, { "by-hand": "" });
    const [, file] = script(p, BODY, "inner");
    await p.run(workflow(p, { a: { run: "touch outer" }, b: { needs: "a", workflow: file } }));
    p.write({ later: "" });
    await answer(p, "approve");
    const all = ["first-try", "later", "outer", "second-try"];
    expect(await card(p, "r", "b/approval-1")).toEqual({ all, since: ["later"] });
  });

  test("of a backlog's task is bound to the files in its worktree", async ({ onTestFinished }) => {
    const p = committed(onTestFinished, { "tasks.md": "- [ ] T1 Polish\n" });
    const agent = 'if [ -e one ]; then touch two; else touch one; fi; echo "GOAL: complete"';
    await p.run(["backlog", "tasks.md", "--id", "r", "--check", "true", "--strict", "--agent-cmd", agent]);
    const [{ tree }] = (await p.json("status", "r")).overview.approvals;
    await answer(p, "reject");
    expect(await card(p, "r", "T1")).toEqual({ all: ["one", "two"], since: ["two"] });
    expect((await p.json("approve", "r", "--tree", tree)).error.code).toBe("approval-stale");
  });
});
