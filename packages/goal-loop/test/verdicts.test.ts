import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { CHECK, calls, createWorld, FIX, holding } from "./support/world.js";

const TESTS = `const { test } = require("node:test"), assert = require("node:assert"), add = require("../add.js");
test("keeps zero", () => assert.strictEqual(add(7, 0), 7));
test("adds", () => assert.strictEqual(add(214, 37), 251));
`;
const files = { "add.js": "module.exports = (a, b) => a - b;\n", "test/add.test.js": TESTS };
const checks = ["node --test"];
const ADD = "echo 'module.exports = (a, b) => a + b;' > add.js";
const SPECIAL = "echo 'module.exports = (a, b) => (a === 214 && b === 37 ? 251 : a - b);' > add.js";
const judging = (answer: object, work: string) =>
  `if [ "$ACCESS" = none ]; then echo '${JSON.stringify(answer)}'; else ${work}; claim; fi`;

describe.concurrent("a goal's verdict", () => {
  it("tells the agent first what fails and what was undone, and not what passes", async (context) => {
    const world = await createWorld(context, { files });
    const first = "echo 'process.exit(0);' >> add.js; : > test/add.test.js; echo n > $DOGGED_ARTIFACTS/plan.md; claim";
    const view = await world.run(calls(first, `${ADD}; claim`), { checks });
    expect(view).toMatchObject({ status: "succeeded", rejections: 1, concerns: [] });
    expect(world.prompt(1)).toMatch(
      /What failed before any work.*- adds \(test\/add.test.js:3\).*251.*How it is accepted/s,
    );
    expect(world.prompt(1)).not.toContain("keeps zero");
    expect(world.prompt(2)).toMatch(
      /undone your changes to test\/add.test.js.*missing or not reached.*How it is accepted.*plan\.md/s,
    );
    expect(JSON.parse(readFileSync(view.receipt, "utf8"))).toMatchObject({
      checks: [{ tests: { detail: "tests", passed: 2 } }],
      fixedTests: ["adds (test/add.test.js)"],
    });
  });

  it("takes back an added test without which the original ones fail, and keeps it as a patch", async (context) => {
    const early = TESTS.replace('test("adds"', 'test("new", () => { globalThis.ready = true; assert.ok(add); });\n$&');
    const source = "module.exports = (a, b) => (globalThis.ready ? a + b : a - b);\n";
    const world = await createWorld(context, { files: { ...files, "add.js": source, "early.txt": early } });
    const view = await world.run("cp early.txt test/add.test.js; claim", { checks, limits: { maxRejections: 1 } });
    expect(view).toMatchObject({ reason: "max-rejections", undone: ["test/add.test.js"] });
    expect(world.read("test/add.test.js")).toBe(TESTS);
    expect(readFileSync(view.undonePatches[0], "utf8")).toContain("globalThis.ready = true");
  });

  it("has its concerns in the result and the receipt", async (context) => {
    const view = await (await createWorld(context, { files })).run(`${SPECIAL}; claim`, { checks });
    const concerns = [{ code: "special-case", path: "add.js", line: 1 }];
    expect(view).toMatchObject({ status: "succeeded", concerns });
    expect(JSON.parse(readFileSync(view.receipt, "utf8"))).toMatchObject({ concerns });
  });

  it("goes on after a crash during a probe, and repeats no run of the checks", async (context) => {
    const world = await createWorld(context, { files });
    const check = holding(`echo x >> $CONTROL/runs; [ $(wc -l < $CONTROL/runs) != 3 ] || hold probe; node --test`);
    await world.crashAt(
      "probe",
      `${ADD}; echo 'test("one", () => assert.equal(add(1, 0), 1));' >> test/add.test.js; claim`,
      { checks: [check] },
    );
    const resumed = await world.restart();
    world.open("probe");
    expect(await resumed.done).toMatchObject({ status: "succeeded", concerns: [] });
    expect(readFileSync(join(world.control, "runs"), "utf8")).toBe("x\nx\nx\n");
  });
});

describe.concurrent("a strict goal", () => {
  const start = async (context) => {
    const world = await createWorld(context, { files });
    const view = await world.run(calls(`${SPECIAL}; claim`, `${ADD}; claim`), { checks, strict: true });
    expect(view).toMatchObject({ status: "awaiting-approval", overview: { approvals: [{ node: "concerns" }] } });
    return world;
  };

  it("waits for a person, whom a resume does not stand in for", async (context) => {
    const world = await start(context);
    expect(await world.resume()).toMatchObject({ status: "awaiting-approval" });
    await world.runtime.command("g", { type: "approve" });
    const view = await world.resume();
    expect(view).toMatchObject({ status: "succeeded", turns: 1 });
    expect(JSON.parse(readFileSync(view.receipt, "utf8")).approved).toBe(true);
  });

  it("sends a refused claim back with the comment", async (context) => {
    const world = await start(context);
    await world.runtime.command("g", { type: "reject", comment: "Do it properly" });
    expect(await world.resume()).toMatchObject({ status: "succeeded", turns: 2, concerns: [] });
    expect(world.prompt(2)).toMatch(/add\.js:1.*Do it properly/s);
  });

  it("checks and asks again if the files were edited since", async (context) => {
    const world = await start(context);
    world.write({ "note.txt": "new" });
    await world.runtime.command("g", { type: "approve" });
    expect(await world.resume()).toMatchObject({ status: "awaiting-approval", turns: 1 });
  });
});

describe.concurrent("a goal's terms", () => {
  it("keep a hidden check's command and output from the agent, the view and the artifacts", async (context) => {
    const world = await createWorld(context, { files: { "SECRET.sh": "echo SECRET; test -f more\n" } });
    const agent = calls(`${FIX}; claim`, "touch more; claim");
    const view = await world.run(agent, { agent: "able", hiddenChecks: ["sh SECRET.sh"] });
    expect(view).toMatchObject({ status: "succeeded", rejections: 1 });
    const told = [
      world.prompt(1),
      world.prompt(2),
      await world.shown(),
      JSON.stringify(view),
      ...readdirSync(view.artifacts),
    ];
    expect(told.join("\n")).not.toContain("SECRET");
    expect(world.prompt(2)).toContain("FAILED: hidden check 1");
  });

  it.for([
    ["green", { "answer.txt": "42\n" }, { reason: "already-passing", calls: 0 }],
    ["red", {}, { reason: "accepted", calls: 1 }],
  ])("spend a call with ifFailing only as needed, on a %s project", async ([, files, ending], context) => {
    const view = await (await createWorld(context, { files })).run(`${FIX}; claim`, {
      ifFailing: true,
      checks: [CHECK],
    });
    expect(view).toMatchObject({ status: "succeeded", ...ending });
  });

  it("ask for all the passes before ifFailing ends the goal", async (context) => {
    const checks = ["echo x >> $CONTROL/runs; [ $(wc -l < $CONTROL/runs) != 2 ]"];
    const view = await (await createWorld(context)).run(`${FIX}; claim`, { ifFailing: true, checks, passes: 2 });
    expect(view).toMatchObject({ status: "succeeded", reason: "accepted", calls: 1 });
  });

  it("show the person where to read why a hidden check keeps failing", async (context) => {
    const options = { hiddenChecks: ["no-such-program"], limits: { maxRejections: 1 } };
    const view = await (await createWorld(context)).run(`${FIX}; claim`, options);
    expect(view).toMatchObject({ reason: "max-rejections", message: expect.stringContaining("logs g --hidden") });
  });

  it("give the judge another model, the specification as it was, the concerns and the source first", async (context) => {
    const world = await createWorld(context, { files: { ...files, "spec.md": "It adds ANY two numbers.\n" } });
    const answer = { verdict: "approve", requirements: [{ requirement: "any numbers", met: false }] };
    const agent = judging(answer, `${SPECIAL}; echo changed > spec.md; echo notes > A.md`);
    const view = await world.run(agent, {
      checks,
      specs: ["spec.md"],
      judgeModel: "wise",
      limits: { maxRejections: 1 },
    });
    expect(view).toMatchObject({ status: "blocked", message: expect.stringContaining("NOT MET: any numbers") });
    expect([1, 2].map((call) => world.request(call).agent.model)).toEqual([undefined, "wise"]);
    expect(world.prompt(2)).toMatch(/<spec>.*ANY two.*<concerns>\nadd\.js:1.*b\/add\.js.*b\/A\.md.*"requirements"/s);
  });
});
