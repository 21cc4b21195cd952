import { describe, expect, test } from "vitest";
import type { Project } from "../harness.js";
import { agent, BROKEN, FIX, FIXED, goalCall, script, sums, workflow } from "./sums.js";

const SHIP = 'cp src/add.js "$STAGE/shipped"';
const DEPLOY = 'echo x >> "$STAGE/deployed"';
const check = "node --test";

/** `before` has the node `checked`. An agent works once more after it. */
const flow = (before: object) => (p: Project) =>
  workflow(p, {
    ...before,
    deploy: { needs: "checked", run: DEPLOY },
    later: { needs: "deploy", prompt: "LATER" },
    ok: { needs: "later", approval: "Ship?" },
    ship: { needs: "ok", run: SHIP },
  });
const code = (before: string) => (p: Project) =>
  script(
    p,
    `${before} await ctx.run(${JSON.stringify(DEPLOY)}); await ctx.agent("LATER");
    if ((await ctx.approval("Ship?")).approved) await ctx.run(${JSON.stringify(SHIP)});`,
  );
const fix = { prompt: "fix" };
const reading = { needs: "fix", run: "grep -q 'a + b' src/add.js", reads: "src/**" };

const CHECKED = [
  { kind: "goal node", args: flow({ checked: { goal: "fix", check } }) },
  { kind: "isolated prompt node", args: flow({ checked: { ...fix, check, isolate: true } }) },
  { kind: "run node that is a check", args: flow({ fix, checked: { needs: "fix", run: check } }) },
  { kind: "run node that reads the file", args: flow({ fix, checked: reading }) },
  { kind: "goal call", args: code(goalCall({ objective: "fix", check })) },
  { kind: "run call", args: code(`await ctx.agent("fix"); await ctx.run("${check}");`) },
];

const agents = (later: string) => agent(`if grep -q LATER "$P"; then ${later}; else ${FIX}; fi`);

async function approve(p: Project, id = "r") {
  await p.run(["approve", id]);
  return p.json("wait", id);
}

describe.concurrent.each(CHECKED)("an approval after a $kind", ({ args }) => {
  test("holds the run while a person's edit fails the check", async ({ onTestFinished }) => {
    const p = sums(onTestFinished);
    expect((await p.json(...args(p), ...agents("true"))).approvals).toMatchObject([{ message: "Ship?" }]);
    p.write({ "src/add.js": BROKEN });
    for (const _ of [1, 2]) {
      const { approvals } = await approve(p);
      expect(approvals[0].message).toMatch(/^The run cannot go on.*Ship\?.*not run again: (deploy|run-\d)\.$/s);
    }
    p.write({ "src/add.js": `${FIXED}// mended\n` });
    expect((await approve(p)).approvals[0].message).toMatch(/^The files have changed since this was approved/);
    expect(await approve(p)).toMatchObject({ status: "succeeded" });
    expect([p.staged("shipped"), p.lines("deployed").length]).toEqual([`${FIXED}// mended\n`, 1]);
  });

  test("says that a later agent has broken the check", async ({ onTestFinished }) => {
    const p = sums(onTestFinished);
    const view = await p.json(...args(p), ...agents("sed -i s/+/-/ src/add.js"));
    expect(view).toMatchObject({ status: "awaiting-approval", message: expect.stringContaining("cannot go on") });
  });
});

describe.concurrent("an approval", () => {
  test("runs no command again that has effects, or whose files are the same", async ({ onTestFinished }) => {
    const p = sums(onTestFinished);
    const before = {
      upload: { run: `${DEPLOY}; true`, reads: "src/**", effects: "external" },
      checked: { needs: "upload", run: `${DEPLOY}; :`, reads: "docs/**" },
    };
    const { approvals } = await p.json(...flow(before)(p), ...agents(FIX));
    expect([approvals[0].message, p.lines("deployed").length]).toEqual([
      expect.stringMatching(/: upload, deploy\.$/),
      3,
    ]);
  });

  test("does not ask for a check that the run has seen fail since", async ({ onTestFinished }) => {
    const p = sums(onTestFinished, { "src/add.js": FIXED });
    const run = `await ctx.run("${check}");`;
    await p.run(script(p, `${run} await ctx.run("sed -i s/+/-/ src/add.js"); ${run} await ctx.approval("Anyway?");`));
    expect(await approve(p)).toMatchObject({ status: "succeeded" });
  });

  test("knows the checks of the nodes that a rerun has reused", async ({ onTestFinished }) => {
    const p = sums(onTestFinished);
    await p.run([...CHECKED[0].args(p), ...agents("true")]);
    await p.run(["reject", "r"]);
    await p.run(["wait", "r"]);
    expect(await p.json("rerun", "r", "--id", "again")).toMatchObject({ status: "awaiting-approval", calls: 0 });
    p.write({ "src/add.js": BROKEN });
    expect((await approve(p, "again")).message).toContain("cannot go on");
  });
});
