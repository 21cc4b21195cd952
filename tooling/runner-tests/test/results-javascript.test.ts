import { describe, expect, test } from "vitest";
import { project } from "./results-project.js";

const PRINTS_OTHERS = String.raw`process.stdout.write("=== RUN   TestX\n--- FAIL: TestX (0.00s)\nFAIL\tx\t0.1s\nTAP version 13\nnot ok 1\n");`;

/** A passing test that runs a failing fixture with `command`. */
const nested = (command: string) => `it("runs a fixture", () => {
  const { status } = require("node:child_process").spawnSync(${JSON.stringify(command)}, { shell: true, stdio: "inherit" });
  if (status !== 1) throw new Error("It ended with " + status);
  ${PRINTS_OTHERS}
}, 120000);`;

describe("vitest", () => {
  const config = (settings: string) => `export default { test: { globals: true, ${settings} } };`;

  test("gives every outcome, and the config's reporters still run", async () => {
    const { run } = await project({
      "package.json": '{ "scripts": { "test": "vitest run" } }',
      "vitest.config.mjs": config('reporters: ["verbose", ["junit", { outputFile: "out/junit.xml" }]]'),
      "a.test.ts": `describe("sum", () => {
        it("adds", () => {});
        it("is wrong", () => expect({ a: 1, b: [1, 2, 3] }).toEqual({ a: 1, b: [1, 2, 4] }));
      });
      it.skip("skipped", () => {}); it.todo("later"); it.fails("known", () => expect(1).toBe(2));
      let tries = 0; it("flaky", { retry: 2 }, () => expect(++tries).toBe(2));
      describe("hooked", () => { beforeAll(() => { throw new Error("no database"); }); it("waits", () => {}); });`,
      "b.test.ts": 'import "./missing";',
      "c.test.ts":
        'it("leaks", async () => { Promise.reject(new Error("leaked")); await new Promise((r) => setTimeout(r, 50)); });',
    });
    const ran = await run("npm test", { reportFiles: ["out/*.xml"], env: { FORCE_COLOR: "1" } });
    expect(ran.lines).toEqual([
      "expected-failure a.test.ts known",
      "failed a.test.ts:3 sum > is wrong",
      "failed whole a.test.ts:7 hooked",
      "failed whole b.test.ts:1 b.test.ts",
      "failed whole c.test.ts:1 Unhandled error",
      "passed a.test.ts flaky",
      "passed a.test.ts sum > adds",
      "passed c.test.ts leaks",
      "skipped a.test.ts hooked > waits",
      "skipped a.test.ts later",
      "skipped a.test.ts skipped",
    ]);
    expect(ran.messages).toMatch(/expected:.*4.*actual:.*3/s);
    expect([ran.exitCode, ran.report.runners, ran.report.problems]).toEqual([1, ["vitest"], undefined]);
  });

  test.each(["forks", "threads"])("leaves out a runner that a test starts in %s", async (pool) => {
    const { run } = await project({
      "vitest.config.mjs": config(`pool: "${pool}"`),
      "a.test.cjs": nested("mocha bad.cjs"),
      "bad.cjs": 'it("bad", () => { throw new Error("bad"); });',
    });
    expect((await run("vitest run")).lines).toEqual(["passed a.test.cjs runs a fixture"]);
  });
});

describe("jest", () => {
  const files = {
    "package.json": '{ "scripts": { "test": "NODE_OPTIONS=--experimental-vm-modules jest" } }',
    "a.test.js": `describe("sum", () => {
      it("adds", () => {});
      it("is wrong", () => expect(1).toBe(2));
    });
    it.skip("skipped", () => {}); it.todo("later"); it.failing("known", () => expect(1).toBe(2));`,
    "b.test.js": 'require("./missing");',
    "c.test.js": 'jest.retryTimes(2); let tries = 0; it("flaky", () => expect(++tries).toBe(2));',
  };

  test.each(["jest -i --reporters=summary", "jest -w 2 --colors", "npm test"])(
    "gives every outcome of %s",
    async (command) => {
      const ran = await (await project(files)).run(command);
      expect(ran.lines).toEqual([
        "expected-failure a.test.js known",
        "failed a.test.js:3 sum > is wrong",
        "failed whole b.test.js:1 b.test.js",
        "passed a.test.js sum > adds",
        "passed c.test.js flaky",
        "skipped a.test.js later",
        "skipped a.test.js skipped",
      ]);
      expect(ran.messages).toContain("Expected: 2\nReceived: 1");
      expect(ran.exitCode).toBe(1);
    },
  );

  test("leaves out a runner that a test starts", async () => {
    const { run } = await project({
      "package.json": "{}",
      "a.test.js": nested("jest --testRegex bad.js"),
      "bad.js": 'it("bad", () => expect(1).toBe(2));',
    });
    expect((await run("jest")).lines).toEqual(["passed a.test.js runs a fixture"]);
  });

  test("is listed when a test ends the process", async () => {
    const { run } = await project({ "package.json": "{}", "a.test.js": "process.exit(0);" });
    expect((await run("jest")).report).toMatchObject({ detail: "tests", runners: ["jest"], tests: [] });
  });
});

describe("mocha", () => {
  const files = {
    "test/a.js": `describe("sum", () => {
      it("adds", () => {});
      it("is wrong", () => require("assert").strictEqual(1, 2));
      it("later");
      let tries = 0; it("flaky", function () { this.retries(2); require("assert").equal(++tries, 2); });
    });`,
    "test/b.js":
      'describe("hooked", () => { before(() => { throw new Error("no database"); }); it("waits", () => {}); });',
  };

  test.each(["mocha -R tap", "mocha --parallel -j 2", "mocha --no-warnings"])(
    "gives every outcome of %s",
    async (command) => {
      const ran = await (await project(files)).run(command);
      expect(ran.lines).toEqual([
        "failed test/a.js:3 sum > is wrong",
        'failed whole test/b.js:1 hooked > "before all" hook for "waits"',
        "passed test/a.js sum > adds",
        "passed test/a.js sum > flaky",
        "skipped test/a.js sum > later",
      ]);
      expect(ran.exitCode).toBe(2);
    },
  );

  test("names the file that does not load, and is listed when one ends the process", async () => {
    const { run } = await project({ "broken.js": '\nrequire("./missing");', "exits.js": "process.exit(0);" });
    expect((await run("mocha broken.js")).lines).toEqual(["failed whole broken.js:2 broken.js"]);
    expect((await run("mocha exits.js")).report).toMatchObject({ detail: "tests", runners: ["mocha"], tests: [] });
  });

  test("leaves out a runner that a test starts", async () => {
    const { run } = await project({
      "test/a.js": nested("mocha bad.js"),
      "bad.js": 'it("bad", () => { throw new Error("bad"); });',
    });
    expect((await run("mocha -t 0")).lines).toEqual(["passed test/a.js runs a fixture"]);
  });
});
