import { scratchDirectory, writeFiles } from "@dogged/testkit";
import { describe, expect, it, onTestFinished } from "vitest";
import { collectResults } from "../src/index.js";

function read(stdout: string, stderr = "", files: Record<string, string> = {}) {
  const root = scratchDirectory(onTestFinished);
  writeFiles(root, files);
  return collectResults({ root, cwd: root, stdout, stderr });
}

async function outcomes(...given: Parameters<typeof read>) {
  return (await read(...given)).tests.map(({ status, unit, name }) => `${status} [${unit}] ${name}`);
}

describe("Go's output", () => {
  it("gives a failure its file, line and message, with any line ending", async () => {
    const stdout =
      "=== RUN   TestA\n    a_test.go:7: got 1, want 2\n--- FAIL: TestA (0.00s)\nFAIL\nFAIL\tm/a\t0.002s\n";
    const { tests } = await read(stdout.replaceAll("\n", "\r\n"), "", {
      "go.mod": "module m\n",
      "a/a_test.go": "func TestA(t *testing.T) {}",
    });
    expect(tests).toEqual([
      {
        name: "TestA",
        unit: "m/a",
        file: "a/a_test.go",
        status: "failed",
        line: 7,
        message: "a_test.go:7: got 1, want 2",
      },
    ]);
  });

  it("is not misled by a test that runs its own package again", async () => {
    const inner =
      "=== RUN   TestA\n--- FAIL: TestA (0.00s)\n=== RUN   TestB\n--- FAIL: TestB (0.00s)\nFAIL\tm\t0.001s\n";
    const stdout = `=== RUN   TestA\n--- PASS: TestA (0.00s)\n=== RUN   TestB\n${inner}--- PASS: TestB (0.10s)\nPASS\nok  \tm\t0.2s\n`;
    expect(await outcomes(stdout)).toEqual(["passed [m] TestA", "passed [m] TestB"]);
  });

  it("fails the test that timed out, and keeps a failure that TestMain hid", async () => {
    const timedOut = "=== RUN   TestA\npanic: test timed out after 1s\nFAIL\tm/a\t1.0s\n";
    const hidden = "=== RUN   TestA\n--- FAIL: TestA (0.00s)\nFAIL\nok  \tm/b\t(cached)\n";
    expect(await outcomes(timedOut + hidden)).toEqual(["failed [m/a] TestA", "failed [m/b] TestA"]);
  });

  it("is read apart for each task of a task runner", async () => {
    const lines = [
      "cache bypass, force executing 1f",
      "=== RUN   TestA",
      "--- PASS: TestA (0.00s)",
      "ok  \tm/NAME\t0.1s",
    ];
    const stdout = lines.flatMap((line) =>
      ["a", "b"].map((name) => `\x1b[35m${name}:test: \x1b[0m${line.replace("NAME", name)}`),
    );
    expect(await outcomes(stdout.join("\n"))).toEqual(["passed [m/a] TestA", "passed [m/b] TestA"]);
  });
});

describe("Cargo's output", () => {
  const target = (file: string, name: string) => `     Running ${file} (target/debug/deps/${name}-f042bfc4cd2b6a3f)\n`;
  const LIBRARY = target("unittests src/lib.rs", "calc");
  const closing = "\ntest result: ok. 1 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.00s\n";
  const block = (name: string) => `\nrunning 1 test\ntest ${name} ... ok\n${closing}`;

  it("names a test without its line or its target's hash", async () => {
    expect(await outcomes(block("adds") + block("src/lib.rs - add (line 3)"), `${LIBRARY}   Doc-tests calc\n`)).toEqual(
      ["passed [calc (src/lib.rs)] adds", "passed [doc-tests] src/lib.rs - add"],
    );
  });

  it("keeps the units where the streams were merged out of order", async () => {
    const stdout = `${LIBRARY}running 1 test\n${target("tests/a.rs", "a")}test adds ... ok\n${closing}${block("other")}`;
    expect(await outcomes(stdout)).toEqual(["passed [calc (src/lib.rs)] adds", "passed [a (tests/a.rs)] other"]);
  });

  it("keeps the units beside a target with its own harness", async () => {
    const files = { "Cargo.toml": '[package]\nname = "calc"\n[[test]]\nname = "own"\nharness = false\n' };
    expect(await outcomes(`${block("adds")}all is well\n`, LIBRARY + target("tests/own.rs", "own"), files)).toEqual([
      "passed [calc (src/lib.rs)] adds",
    ]);
  });
});

describe("a summary", () => {
  it.each([
    ["node:test", "ℹ tests 6\nℹ suites 1\nℹ pass 3\nℹ fail 2\nℹ cancelled 0\nℹ skipped 1\nℹ todo 0\nℹ duration_ms 5"],
    ["vitest", " Test Files  1 failed (1)\n      Tests  \x1b[31m2 failed\x1b[0m | 3 passed | 1 expected fail (6)"],
    ["jest", "Test Suites: 1 failed, 1 total\nTests:       2 failed, 1 todo, 3 passed, 6 total"],
    ["mocha", "  3 passing (5ms)\n  1 pending\n  2 failing"],
    ["pytest", "==== 1 failed, 3 passed, 1 xfailed, 4 warnings, 1 error in 0.12s ===="],
    ["unittest", "Ran 6 tests in 0.001s\n\nFAILED (failures=1, errors=1, expected failures=1)"],
    [
      "cargo",
      "running 6 tests\n...FFi\ntest result: FAILED. 3 passed; 2 failed; 1 ignored; 0 measured; 0 filtered out",
    ],
    ["nextest", "     Summary [   0.010s] 5 tests run: 3 passed, 2 failed, 1 skipped"],
    ["rspec", "6 examples, 2 failures, 1 pending"],
    ["minitest", "6 runs, 9 assertions, 1 failures, 1 errors, 1 skips"],
    ["jasmine", "6 specs, 2 failures, 1 pending spec"],
    ["exunit", "1 doctest, 5 tests, 2 failures, 1 skipped"],
    ["phpunit", "Tests: 6, Assertions: 9, Errors: 1, Failures: 1, Skipped: 1."],
    [
      "maven",
      "Tests run: 6, Failures: 2, Errors: 0, Skipped: 1, Time elapsed: 1 s\n[ERROR] Tests run: 6, Failures: 2, Errors: 0, Skipped: 1",
    ],
    [
      "dotnet",
      "Failed!  - Failed:     2, Passed:     3, Skipped:     1, Total:     6, Duration: 5 ms - a.dll (net8.0)",
    ],
    ["ava", "  3 tests passed\n  2 tests failed\n  1 test skipped"],
    ["deno", "FAILED | 3 passed (4 steps) | 2 failed | 1 ignored (5ms)"],
    ["bun", " 3 pass\n 1 skip\n 2 fail\n 5 expect() calls"],
  ])("of %s gives counts", async (runner, stdout) => {
    expect(await read(stdout)).toEqual({
      detail: "counts",
      runners: [runner],
      tests: [],
      counts: { passed: 3, failed: 2, skipped: 1 },
    });
  });

  it("with failures does not count if a clean one follows", async () => {
    const { counts, problems } = await read("1 example, 1 failure\n.\n4 examples, 0 failures\n");
    expect([counts, problems?.length]).toEqual([{ passed: 4, failed: 0, skipped: 0 }, 1]);
  });

  it("is not found in prose", async () => {
    expect((await read("ok\nnot ok to go on\nFAIL: 3 tests failed yesterday\n2 passed the review\n")).detail).toBe(
      "exit-code",
    );
  });
});
