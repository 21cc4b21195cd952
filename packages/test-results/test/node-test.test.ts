import { readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { runReadmeExample, scratchDirectory, writeFiles } from "@dogged/testkit";
import { expect, it, onTestFinished } from "vitest";
import { prepareCapture, runWithResults, type TestReport, testKey } from "../src/index.js";

const HEAD = 'const { test, describe, before } = require("node:test"), assert = require("node:assert");\n';
const PASSES = `${HEAD}test("adds", () => {});`;

function project(files: Record<string, string>): string {
  const root = join(scratchDirectory(onTestFinished), "my project");
  writeFiles(root, files);
  return root;
}

const outcomes = ({ tests }: TestReport) =>
  tests.map(({ status, whole, name }) => `${status}${whole ? " whole" : ""}: ${name}`);

it("gives every outcome beside the user's reporter, and writes nothing into the project", async () => {
  const cwd = project({
    "a.test.js": `${HEAD}describe("sum", () => {
      test("is wrong", () => {
        assert.strictEqual(1, 2);
      });
      test.skip("skipped", () => {});
    });
    describe("hooked", () => { before(() => { throw new Error("no database"); }); test("waits", () => {}); });
    test("parent", (t) => t.test("child", () => assert.fail()));`,
    "b.test.js": "process.exit(0);",
    "c.test.mjs": 'import "./missing.js";',
  });
  const { exitCode, stdout, report } = await runWithResults("node --test --test-reporter=junit", { cwd });
  expect(outcomes(report)).toEqual([
    "failed: sum > is wrong",
    "skipped: sum > skipped",
    "skipped: hooked > waits",
    "failed whole: hooked",
    "failed: parent > child",
    "failed: parent",
    "passed whole: b.test.js",
    "failed whole: c.test.mjs",
  ]);
  expect(report.tests[0]).toMatchObject({ file: "a.test.js", line: 4, message: expect.stringContaining("1 !== 2") });
  expect(report.tests.filter(({ inherited }) => inherited)).toMatchObject([{ name: "parent" }]);
  expect(report.tests.at(-1)?.message).toContain("Cannot find module 'missing.js'");
  expect([exitCode, stdout.slice(0, 5), readdirSync(cwd).length]).toEqual([1, "<?xml", 3]);
});

it("keeps what ran before the process ended, in each of several runs", async () => {
  const cwd = project({
    "a.js": `${PASSES} test("exits", () => new Promise(() => setTimeout(process.exit, 20, 0))); test("later", () => {});`,
  });
  const { report } = await runWithResults("node a.js && node a.js", { cwd });
  expect(outcomes(report).filter((line) => !line.startsWith("skipped"))).toEqual(["passed: adds", "passed: adds"]);
});

it("leaves out a runner that a test starts, and what a test prints", async () => {
  const cwd = project({
    "a.js": `${HEAD}const env = { ...process.env };
    test("runs a fixture", () => {
      assert.equal(require("node:child_process").spawnSync("node", ["bad.js"], { env, stdio: "inherit" }).status, 1);
      console.log("=== RUN   TestX\\n--- FAIL: TestX (0.00s)\\nFAIL\\tx\\t0.1s");
    });`,
    "bad.js": `${HEAD}test("bad", () => assert.fail());`,
  });
  expect(outcomes((await runWithResults("node a.js", { cwd })).report)).toEqual(["passed: runs a fixture"]);
});

it("keeps the user's NODE_OPTIONS, and holds where a script sets them anew", async () => {
  const cwd = project({
    "a.js": `${HEAD}test(process.title, () => {});`,
    "check.sh": "node a.js; NODE_OPTIONS=--title=anew node a.js",
  });
  const env = { ...process.env, NODE_OPTIONS: "--title=given" };
  expect(outcomes((await runWithResults("sh check.sh", { cwd, env })).report)).toEqual([
    "passed: given",
    "passed: anew",
  ]);
});

it("gives a test the same key in another copy, whether or not it passes", async () => {
  const keyIn = async (body: string) => {
    const cwd = project({ "a.js": `${HEAD}test("reads " + __filename, () => { ${body} });` });
    return (await runWithResults("node a.js", { cwd })).report.tests.map(testKey);
  };
  expect([await keyIn(""), await keyIn("assert.fail()")]).toEqual([
    ['["a.js","reads a.js"]'],
    ['["a.js","reads a.js"]'],
  ]);
});

it("reads vitest", async () => {
  const cwd = project({ "a.test.js": 'it("adds", () => {}); it("is wrong", () => expect(1).toBe(2));' });
  symlinkSync(fileURLToPath(new URL("../node_modules", import.meta.url)), join(cwd, "../node_modules"));
  const { report } = await runWithResults("node ../node_modules/vitest/vitest.mjs run --globals --no-cache", { cwd });
  expect(outcomes(report)).toEqual(["passed: adds", "failed: is wrong"]);
});

it("knows only the exit code of a program that is no runner", async () => {
  const { exitCode, report } = await runWithResults("node -e 'process.exit(3)'", { cwd: project({ a: "" }) });
  expect([exitCode, report.detail, report.runners]).toEqual([3, "exit-code", []]);
});

it("gives the same variables when it is repeated, and keeps what the user set", () => {
  const HOME = scratchDirectory(onTestFinished);
  writeFiles(HOME, { "go-env": "GOFLAGS=-tags=slow\n" });
  const options = {
    directory: join(HOME, "capture"),
    env: { GOENV: join(HOME, "go-env"), PYTHONPATH: "src", TURBO_FORCE: "0" },
  };
  const added = prepareCapture(options);
  expect(prepareCapture(options)).toEqual(added);
  expect([added.GOFLAGS, added.PYTHONPATH, added.TURBO_FORCE]).toEqual([
    "-test.v=true -tags=slow",
    `${HOME}/capture/python:src`,
    undefined,
  ]);
});

it("prints what the README promises", async () => {
  const { printed, promised } = await runReadmeExample(new URL("..", import.meta.url));
  expect(printed).toBe(promised);
});
