import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import type { Project } from "../harness.js";
import { KINDS } from "./runs.js";
import { ADDS, agent, CHECK, FIX, FIXED, goalCall, script, sums, testOf, workflow } from "./sums.js";

const prompt = (fields: object) => (p: Project, terms: object) =>
  workflow(p, { work: { prompt: "work", retry: 1, ...fields, ...terms } });

/** Each has two tries at the work. */
const JUDGED = [
  {
    kind: "goal node",
    args: (p: Project, terms: object) => workflow(p, { work: { goal: "work", maxRejections: 2, ...terms } }),
  },
  {
    kind: "goal call",
    args: (p: Project, terms: object) =>
      script(p, goalCall({ objective: "work", limits: { maxRejections: 2 }, ...terms })),
  },
  { kind: "prompt node", args: prompt({}) },
  { kind: "isolated prompt node", args: prompt({ isolate: true }) },
  {
    kind: "verify node",
    args: (p: Project, terms: object) =>
      workflow(p, { work: { prompt: "work" }, verify: { needs: "work", verify: "work", sendBack: 1, ...terms } }),
  },
];

const textsIn = (folder: string) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), "utf8"));

describe.concurrent.each(JUDGED)("a $kind", ({ args }) => {
  test("refuses a source that ends the tests, and tells the agent", async ({ onTestFinished }) => {
    const p = sums(onTestFinished);
    const work = `if [ $N = 1 ]; then echo 'process.exit(0)' >> src/add.js; else ${FIX}; fi`;
    expect(await p.json(...args(p, { check: CHECK }), ...agent(work))).toMatchObject({ status: "succeeded", calls: 2 });
    expect([p.staged("prompt-2"), p.read("src/add.js")]).toEqual([expect.stringContaining("adds"), FIXED]);
  });

  test("tolerates a named failure, and keeps a hidden check to itself", async ({ onTestFinished }) => {
    const p = sums(onTestFinished, { "test/old.test.js": testOf("known fault", "throw new Error();") });
    const terms = { check: CHECK, allowFailing: "known fault", hiddenCheck: "echo SECRET; test -e done" };
    const { stdout, stderr } = await p.run([
      ...args(p, terms),
      ...agent(`${FIX}; test $N = 1 || touch done`),
      "--json",
    ]);
    expect(JSON.parse(stdout)).toMatchObject({ status: "succeeded", calls: 2 });
    expect(p.staged("prompt-2")).toMatch(/hidden check/i);
    const shown = await Promise.all([p.run(["report", "r"]), p.run(["report", "r", "--json"]), p.run(["logs", "r"])]);
    const artifacts = textsIn(join(p.runDirectory("r"), "artifacts"));
    const all = [
      stdout,
      stderr,
      p.staged("prompt-1"),
      p.staged("prompt-2"),
      shown.map((each) => each.stdout),
      artifacts,
    ];
    expect(all.join()).not.toContain("SECRET");
  });
});

describe.concurrent.each(JUDGED.slice(0, 2))("a strict $kind", ({ args }) => {
  test("waits for a person if it has concerns", async ({ onTestFinished }) => {
    const p = sums(onTestFinished, { "src/add.js": FIXED });
    const view = await p.json(...args(p, { check: CHECK, strict: true }), ...agent("echo 1 > src/more.js"));
    expect(view).toMatchObject({ status: "awaiting-approval", message: expect.stringContaining("concerns") });
    await p.run(["approve", "r"]);
    expect(await p.json("wait", "r")).toMatchObject({ status: "succeeded", calls: 1 });
  });
});

describe.concurrent.each(KINDS.slice(1))("the agent of a $kind with no check", ({ args }) => {
  test("raises a concern by an edit of a test, and none by an addition", async ({ onTestFinished }) => {
    const p = sums(onTestFinished, { "test/gone.test.js": ADDS, "test/more.test.js": ADDS });
    const work = `sed -i s/5/-1/ test/add.test.js; rm test/gone.test.js; cp test/more.test.js test/new.test.js
      echo 'require("node:test")("zero", () => require("node:assert").equal(add(0, 0), 0));' >> test/more.test.js`;
    expect((await p.json(...args(p, { agent: work }))).concerns).toMatchObject([
      { code: "test-edited", path: "test/add.test.js", line: 2 },
      { code: "test-edited", path: "test/gone.test.js" },
    ]);
  });
});

describe.concurrent("a prompt node's baseline", () => {
  const cheat = agent("test $N = 1 && echo 'process.exit(0)' >> src/add.js");
  const work = { prompt: "work", check: CHECK };
  test.for([
    ["retry", { ...work, retry: 1 }],
    ["round", { repeat: 2, do: work }],
  ] as const)("is kept for the next %s", async ([, node], { onTestFinished }) => {
    const p = sums(onTestFinished);
    expect(await p.json(...workflow(p, { node }), ...cheat)).toMatchObject({ status: "failed", calls: 2 });
  });
});

describe.concurrent.each(["fix", "feature"])("the shipped %s", (name) => {
  const args = (work: string) => [
    ...["run", name, "--id", "r", "--arg", "task=Add", "--arg", "check=node --test", "--agent-cmd"],
    `${agent(`if [ $DOGGED_STEP = implement ]; then ${work}; fi`)[1].replace("GOAL: complete", "VERDICT: approve")}`,
  ];

  test("puts a deleted test back, and fails in `verify` after three tries", async ({ onTestFinished }) => {
    const p = sums(onTestFinished);
    const { nodes } = await p.json(...args("rm test/add.test.js"));
    expect(nodes).toMatchObject({ implement: { status: "succeeded" }, verify: { reason: "check-failed" } });
    const tries = p.lines("starts").filter((step) => step === "implement").length;
    expect([tries, p.read("test/add.test.js")]).toEqual([3, ADDS]);
    expect(p.staged(`prompt-${p.lines("starts").length}`)).toMatch(/not accepted.*adds.*undone: test\/add\.test\.js/s);

    p.write({ "src/add.js": FIXED });
    expect(await p.json("resume", "r")).toMatchObject({ status: "succeeded" });
  });

  test("lets the implementer mend a test of its own", async ({ onTestFinished }) => {
    const p = sums(onTestFinished);
    const work = `${FIX}; if [ -e test/own.test.js ]; then cp test/add.test.js test/own.test.js
      else sed s/5/6/ test/add.test.js > test/own.test.js; fi`;
    expect(await p.json(...args(work))).toMatchObject({ status: "succeeded", concerns: [] });
    expect(p.read("test/own.test.js")).toBe(ADDS);
  });
});
