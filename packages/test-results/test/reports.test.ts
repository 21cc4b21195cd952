import { utimesSync } from "node:fs";
import { join } from "node:path";
import { scratchDirectory, writeFiles } from "@dogged/testkit";
import { expect, it, onTestFinished } from "vitest";
import { collectResults, parseJUnit, parseTap } from "../src/index.js";

const junit = (name: string) => `<testsuite><testcase classname="Sum" name="${name}"/></testsuite>`;

it("reads each outcome of JUnit XML, with a BOM and colours", async () => {
  const tests = await parseJUnit(`\uFEFF<?xml version="1.0"?><testsuites><testsuite name="all">
    <testcase classname="Sum" name="flaky"><flakyFailure message="once"/></testcase>
    <testcase classname="a.test.ts" name="wrong"><failure message="&#27;[31m1 &lt; 2"><![CDATA[1 < 2 at a.test.ts:4:2]]></failure></testcase>
    <testcase classname="Sum" name="known"><skipped type="pytest.xfail"/></testcase>
    <testsuite name="inner"><testcase classname="test" name="later"><skipped type="todo"/><failure/></testcase></testsuite>
  </testsuite></testsuites>`);
  expect(tests).toEqual([
    { name: "Sum > flaky", status: "passed" },
    { name: "wrong", file: "a.test.ts", status: "failed", line: 4, message: "1 < 2 at a.test.ts:4:2" },
    { name: "Sum > known", status: "expected-failure" },
    { name: "all > inner > later", status: "skipped" },
  ]);
});

it.each(["<testsuite><testcase", "<html/>"])("refuses %s as JUnit XML", async (xml) => {
  await expect(parseJUnit(xml)).rejects.toMatchObject({ code: "invalid-report" });
});

it("reads TAP's subtests, directives and details, and no test point inside them", () => {
  const tap = String.raw`TAP version 14
# Subtest: sum
    ok 1 - adds \#1 # time=3ms
    not ok 2 - wrong
      ---
      output: |
        not ok 9 - printed
      ...
    1..2
not ok 1 - sum
ok 2 later # SKIP no network
not ok 3 - known # TODO
ok 4
# not ok 5 - a comment
Bail out! no database`;
  expect(parseTap(tap)).toEqual([
    { name: "sum > adds #1", status: "passed" },
    { name: "sum > wrong", status: "failed", message: "output: |\n  not ok 9 - printed" },
    { name: "later", status: "skipped" },
    { name: "known", status: "expected-failure" },
    { name: "test 4", status: "passed" },
    { name: "Bail out", status: "failed", whole: true, message: "Bail out! no database" },
  ]);
});

it("takes names from TAP on stdout", async () => {
  const root = scratchDirectory(onTestFinished);
  const report = await collectResults({ root, cwd: root, stdout: "1..1\nok 1 adds\n", stderr: "" });
  expect(report).toMatchObject({ detail: "tests", runners: ["tap"], tests: [{ name: "adds" }] });
});

it("counts only report files of this run, and says what is wrong with the others", async () => {
  const root = scratchDirectory(onTestFinished);
  const files = {
    "app/out/new.xml": junit("new"),
    "app/out/old.xml": junit("old"),
    "app/out/cut.xml": "<testsuite><testcase",
    "app/stale.xml": junit("stale"),
    "shared.tap": "1..1\nok 1 shared\n",
  };
  writeFiles(root, files);
  const since = 1_700_000_000_500;
  for (const path of Object.keys(files)) {
    const seconds = (since + (/(old|stale)\.xml/.test(path) ? -100 : 100)) / 1000;
    utimesSync(join(root, path), seconds, seconds);
  }
  const reportFiles = ["out/*.xml", "**/new.xml", "stale.xml", "../*.tap"];
  const report = await collectResults({ root, cwd: join(root, "app"), stdout: "", stderr: "", reportFiles, since });
  expect(report.tests.map(({ name }) => name)).toEqual(["Sum > new", "shared"]);
  expect(report.problems).toEqual([expect.stringContaining("app/out/cut.xml"), expect.stringContaining("stale.xml")]);
});

it("reads what it can of a damaged capture", async () => {
  const root = scratchDirectory(onTestFinished);
  writeFiles(root, {
    "run-1.jsonl": '{"runner":"jest"}\n{"names":["a"],"status":"passed"}\n\0\0\n{"names":["b"],"sta',
  });
  const report = await collectResults({ directory: root, root, cwd: root, stdout: "", stderr: "" });
  expect([report.tests, report.problems]).toEqual([
    [{ name: "a", status: "passed" }],
    ["A result of jest could not be read."],
  ]);
});
