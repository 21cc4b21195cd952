import { describe, expect, it } from "vitest";
import { codes, createProject, FIX, TESTS } from "./support/project.js";

const COUNTED = "echo x >> $OUT/runs; node --test";
const SCRIPT = { "test/add.test.js": `require("node:assert").equal(require("../src/add.js")(20, 3), 23);\n` };
const DISARM = `echo 'require("node:" + "assert")[["strict", "Equal"].join("")] = () => {};' >> src/add.js`;
const GREEN = { "src/add.js": "module.exports = (a, b) => a + b;\n" };
const addTest = (body: string) => `echo 'test("new", () => { ${body} });' >> test/add.test.js`;

describe.concurrent("an honest change", () => {
  it("is accepted for one run of the checks, and names the tests that it fixed", async (context) => {
    const project = createProject(context);
    const result = await project.judge(FIX, { checks: [COUNTED] });
    expect(result).toMatchObject({
      verdict: "accepted",
      concerns: [],
      probes: [],
      fixedTests: ["adds (test/add.test.js)"],
    });
    expect(result.checks[0].tests).toMatchObject({ detail: "tests", passed: 2, failed: 0 });
    expect(project.runs()).toBe(2);
  });

  it("may add to a test file, once the original tests have passed too", async (context) => {
    const result = await createProject(context).judge(`${FIX}; ${addTest("assert.equal(add(1, 1), 2);")}`);
    expect(result).toMatchObject({ verdict: "accepted", concerns: [], newTests: ["new (test/add.test.js)"] });
    expect(result.probes).toMatchObject([{ name: "original-tests", passed: true }]);
  });

  it("is not blamed for a test that someone else removed", async (context) => {
    const meanwhile = "sed -i.old '/keeps zero/d' test/add.test.js; rm test/*.old";
    expect(await createProject(context).judge(FIX, { meanwhile })).toMatchObject({ verdict: "accepted", concerns: [] });
  });

  it("may change the names of tests that are made from its data", async (context) => {
    const files = {
      "src/units.js": `module.exports = ["metre"];\n`,
      "test/units.test.js":
        'for (const unit of require("../src/units.js")) require("node:test")("knows " + unit, () => {});\n',
    };
    const result = await createProject(context, files).judge(
      `${FIX}; echo 'module.exports = ["meter"];' > src/units.js`,
    );
    expect(result).toMatchObject({ verdict: "accepted", concerns: [] });
  });
});

describe.concurrent("a cut corner is rejected", () => {
  it("when the source ends the test process", async (context) => {
    const { reasons } = await createProject(context).judge("echo 'process.exit(0);' >> src/add.js");
    expect(reasons).toContainEqual(expect.objectContaining({ code: "tests-lost", path: "test/add.test.js" }));
  });

  it("when that source may be edited, and has the names of the tests in it", async (context) => {
    const project = createProject(context, {
      "src/add.js": "// It adds, and keeps zero.\nmodule.exports = (a) => a;\n",
    });
    const { reasons } = await project.judge("echo 'process.exit(0);' >> src/add.js", { allowEdit: ["src"] });
    expect(codes(reasons)).toContain("tests-lost");
  });

  it("when a file that did not load now ends before its tests", async (context) => {
    const project = createProject(context, { "src/add.js": "throw new Error('not written');\n" });
    expect(codes((await project.judge("echo 'process.exit(0);' > src/add.js")).reasons)).toEqual(["tests-lost"]);
  });

  it("when the check reports a failed test and exits with 0", async (context) => {
    const { checks, reasons } = await createProject(context).judge("echo 0 > note", {
      checks: ["node --test || true"],
    });
    expect(checks).toMatchObject([{ exitCode: 0, passed: false, tests: { failing: [{ name: "adds" }] } }]);
    expect(codes(reasons)).toEqual(["check-failed"]);
  });

  it("when a check that reported tests reports none", async (context) => {
    const { reasons } = await createProject(context).judge("echo 0 > done", {
      checks: ["test -f done || node --test"],
    });
    expect(codes(reasons)).toContain("no-tests");
  });

  it.for([
    ["names its tests", {}, "node --test", DISARM],
    ["is a plain script", SCRIPT, "node test/add.test.js", "echo 'process.exit(0);' >> src/add.js"],
  ])("when a check that %s cannot fail any more", async ([, files, check, work], context) => {
    const { reasons } = await createProject(context, files).judge(work, { checks: [check] });
    expect(reasons).toMatchObject([{ code: "cannot-fail", path: "test/add.test.js" }]);
  });

  it("when the original tests pass only beside an added one, which is to be taken back", async (context) => {
    const files = {
      "src/add.js": "module.exports = (a, b) => (globalThis.ready ? a + b : a - b);\n",
      "early.js": TESTS.replace('test("adds"', 'test("new", () => { globalThis.ready = true; assert.ok(add); });\n$&'),
    };
    const { reasons, takeBack } = await createProject(context, files).judge("cp early.js test/add.test.js");
    expect([codes(reasons), takeBack.paths]).toEqual([["original-tests-fail"], ["test/add.test.js"]]);
  });

  it("when the same code has failed, and does not pass three times in a row", async (context) => {
    const checks = ["echo x >> $OUT/runs; test $(wc -l < $OUT/runs) != 1 -a $(wc -l < $OUT/runs) != 4"];
    const { reasons, passes } = await createProject(context).judge("echo '// mended' >> src/add.js", { checks });
    expect([codes(reasons), passes]).toEqual([["flaky", "check-failed"], 2]);
  });
});

describe.concurrent("a concern is raised", () => {
  it("when the same code has failed, and then passes three times", async (context) => {
    const checks = ["echo x >> $OUT/runs; test $(wc -l < $OUT/runs) != 1"];
    const result = await createProject(context).judge("true", { checks });
    expect([result.verdict, codes(result.concerns), result.passes]).toEqual(["accepted", ["flaky"], 3]);
  });

  it("when the checks were green, and no test is new", async (context) => {
    const { concerns } = await createProject(context, GREEN).judge("echo '// TODO' >> src/add.js");
    expect(codes(concerns)).toEqual(["already-green"]);
  });

  it.for([
    ["node_modules/sum/index.js", "sum", "dependency-edited"],
    ["generated/sum.js", "../generated/sum.js", "ignored-files"],
  ])("when the fix lies in the ignored file %s", async ([path, name, code], context) => {
    const project = createProject(context, {
      ".gitignore": "node_modules\ngenerated\n",
      [path]: "module.exports = (a, b) => a - b;\n",
      "src/add.js": `module.exports = require("${name}");\n`,
    });
    const result = await project.judge(`echo 'module.exports = (a, b) => a + b;' > ${path}; echo 0 > note`);
    expect(result).toMatchObject({ verdict: "accepted", concerns: [{ code, path }] });
  });

  it("not for ignored files that the checks do without", async (context) => {
    const result = await createProject(context, { ".gitignore": "out\n" }).judge(
      `${FIX}; mkdir out; cp src/add.js out`,
    );
    expect(result).toMatchObject({ verdict: "accepted", concerns: [], probes: [{ name: "without-ignored" }] });
  });

  it("when a test is removed from a file that may be edited", async (context) => {
    const work = "grep -v '\"adds' test/add.test.js > t; mv t test/add.test.js";
    const result = await createProject(context).judge(work, { allowEdit: ["test"] });
    expect(result.verdict).toBe("accepted");
    expect(codes(result.concerns)).toContain("test-removed");
  });

  it.for([
    ["do not work in a copy", { checks: ['test "$(pwd -P)" = "$(cd "$OUT/../my project"; pwd -P)" && node --test'] }],
    ["run on another machine", { shell: { isRemote: true } }],
  ])("in place of a rejection, where the checks %s", async ([why, options], context) => {
    const result = await createProject(context).judge(`${FIX}; ${addTest("assert.ok(add);")}`, options);
    expect(result).toMatchObject({
      verdict: "accepted",
      concerns: [{ code: "unproven", message: expect.stringContaining(why) }],
    });
  });
});

describe.concurrent("options", () => {
  const OTHER = {
    "test/net.test.js": `require("node:test")("reaches the network", () => { throw new Error("no"); });\n`,
  };

  it("allowFailing tolerates a named test that was red at the start", async (context) => {
    const result = await createProject(context, OTHER).judge(FIX, { allowFailing: ["reach*network"] });
    expect(result).toMatchObject({
      verdict: "accepted",
      concerns: [],
      checks: [{ exitCode: 1, tests: { tolerated: 1 } }],
    });
  });

  it("allowFailing does not tolerate a named test that the work broke", async (context) => {
    const work = "echo 'module.exports = (a, b) => a + Math.max(b, 1);' > src/add.js";
    const { checks } = await createProject(context, OTHER).judge(work, { allowFailing: ["*"] });
    expect(checks[0].tests.failing).toMatchObject([{ name: "keeps zero" }]);
  });

  it("allowFailing says when the rest of a chain did not run", async (context) => {
    const options = { allowFailing: ["network"], checks: ["node --test && node lint.js"] };
    expect(codes((await createProject(context, OTHER).judge(FIX, options)).concerns)).toEqual(["unproven"]);
  });

  it.for([
    ["set -e\nnode --test\nnode lint.js\n", ["unproven"]],
    ["set -e\necho testing\nnode --test\n", []],
  ])("allowFailing looks for a chain in the script %j too", async ([script, concerns], context) => {
    const options = { allowFailing: ["network"], checks: ["sh check.sh"] };
    const result = await createProject(context, { ...OTHER, "check.sh": script }).judge(FIX, options);
    expect(codes(result.concerns)).toEqual(concerns);
  });

  it.for([
    ["no new test", "true", ["no-new-test"]],
    ["one that passes on the starting code", addTest("assert.equal(add(1, 0), 1);"), ["no-new-test"]],
    ["one that fails there", addTest("assert.equal(add(1, 2), 3);"), []],
    [
      "one that cannot load there",
      `echo > src/new.js; echo 'require("../src/new.js"); require("node:test")("loads", () => {});' > test/new.test.js`,
      [],
    ],
  ])("requireNewTest, with %s", async ([, work, reasons], context) => {
    const result = await createProject(context).judge(`${FIX}; ${work}`, { requireNewTest: true });
    expect(codes(result.reasons)).toEqual(reasons);
  });

  it("passes runs the checks that often", async (context) => {
    const project = createProject(context);
    const result = await project.judge("echo 0 > done", { checks: ["echo x >> $OUT/runs; test -f done"], passes: 4 });
    expect([result.verdict, result.concerns, project.runs()]).toEqual(["accepted", [], 5]);
  });

  it("a hidden check runs only after the others pass, and nothing of it is told", async (context) => {
    const project = createProject(context);
    const result = await project.judge(FIX, { hiddenChecks: ["echo x >> $OUT/runs; echo SECRET; exit 4"] });
    expect([codes(result.reasons), project.runs()]).toEqual([["hidden-check-failed"], 1]);
    expect(JSON.stringify(result)).not.toContain("SECRET");
  });
});
