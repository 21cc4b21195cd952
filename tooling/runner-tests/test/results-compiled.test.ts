import { describe, expect, test } from "vitest";
import { project } from "./results-project.js";

describe("go test", () => {
  const MODULE = { "go.mod": "module example.com/m\n\ngo 1.21\n" };
  const files = {
    ...MODULE,
    "a/a_test.go": String.raw`package a
import ("fmt"; "os/exec"; "testing")
func TestWrong(t *testing.T) { t.Parallel(); t.Errorf("got 1, want 2") }
func TestTable(t *testing.T) {
	t.Run("one case", func(t *testing.T) { t.Parallel() })
	t.Run("other", func(t *testing.T) { t.Parallel(); t.Fatal("no") })
}
func TestSkipped(t *testing.T) { t.Skip() }
func TestPrints(t *testing.T) { fmt.Print("=== RUN   TestX\n--- FAIL: TestX (0.00s)\nFAIL\tx\t0.1s\nno line break") }
func TestStartsNode(t *testing.T) { if exec.Command("node", "--test", "bad.js").Run() == nil { t.Fail() } }
`,
    "a/bad.js": 'require("node:test")("bad", () => { throw new Error("bad"); });',
    "broken/b_test.go": "package broken\nvar x int = missing\n",
    "exits/e_test.go":
      'package exits\nimport ("os"; "testing")\nfunc TestMain(m *testing.M) { os.Exit(0) }\nfunc TestE(t *testing.T) {}\n',
    "panics/p_test.go":
      'package panics\nimport "testing"\nfunc TestP(t *testing.T) { panic("boom") }\nfunc TestQ(t *testing.T) {}\n',
  };

  test.each(["go test ./...", "go test -json ./...", "GOFLAGS=-count=1 go test ./..."])(
    "gives every outcome of %s",
    async (command) => {
      const ran = await (await project(files)).run(command);
      expect(ran.lines).toEqual([
        "failed [example.com/m/a] a/a_test.go TestTable",
        "failed [example.com/m/a] a/a_test.go:3 TestWrong",
        "failed [example.com/m/a] a/a_test.go:6 TestTable/other",
        "failed [example.com/m/panics] panics/p_test.go:3 TestP",
        "failed whole [example.com/m/broken] example.com/m/broken",
        "passed [example.com/m/a] a/a_test.go TestPrints",
        "passed [example.com/m/a] a/a_test.go TestStartsNode",
        "passed [example.com/m/a] a/a_test.go TestTable/one_case",
        "passed whole [example.com/m/exits] example.com/m/exits",
        "skipped [example.com/m/a] a/a_test.go TestSkipped",
      ]);
      // Go builds and runs packages side by side, so they come in any order.
      const messageOf = (name) => ran.report.tests.find((each) => each.name === name)?.message;
      expect(messageOf("TestWrong")).toContain("got 1, want 2");
      expect(messageOf("example.com/m/broken")).toContain("undefined: missing");
      expect(messageOf("TestP")).toContain("boom");
    },
  );

  test("keeps stored flags, leaves other commands quiet, and reads a cached run beside another runner", async () => {
    const { run } = await project({
      ...MODULE,
      "m.go": "package m\n",
      "m_test.go": '//go:build slow\n\npackage m\nimport "testing"\nfunc TestSlow(t *testing.T) {}\n',
      "test_a.py": "def test_a(): pass",
    });
    await run("go env -w GOFLAGS=-tags=slow");
    expect(await run("go build ./... && go vet ./...")).toMatchObject({ exitCode: 0, stderr: "" });
    await run("go test ./...");
    expect((await run("pytest && go test ./...")).lines).toEqual([
      "passed [example.com/m] m_test.go TestSlow",
      "passed test_a.py test_a",
    ]);
  });
});

describe("cargo test", () => {
  const MANIFEST = { "Cargo.toml": '[package]\nname = "my-calc"\nversion = "0.1.0"\nedition = "2024"\n' };
  const files = {
    ...MANIFEST,
    "src/lib.rs": "/// ```\n/// assert_eq!(my_calc::one(), 1);\n/// ```\npub fn one() -> i32 { 1 }\nmod sum;\n",
    "src/sum.rs": String.raw`#[cfg(test)] mod tests {
    #[test] fn wrong() { assert_eq!(1, 2); }
    #[test] #[ignore = "slow"] fn skipped() {}
    #[test] #[should_panic] fn panics() { panic!() }
    #[test] fn prints() { println!("\nrunning 1 test\ntest x ... FAILED\n\ntest result: FAILED. 0 passed; 1 failed; 0 ignored;"); }
}`,
    "tests/exits.rs": "#[test] fn exits() { std::process::exit(0) }",
    "tests/nested.rs":
      '#[test] fn starts_node() { assert!(!std::process::Command::new("node").args(["--test", "bad.js"]).output().unwrap().status.success()) }',
    "bad.js": 'require("node:test")("bad", () => { throw new Error("bad"); });',
  };

  test("gives every outcome, however the output is arranged", async () => {
    const { run } = await project(files);
    for (const rest of ["", "--color=always 2>&1", "-- --nocapture --test-threads=1", "-- --show-output"]) {
      const ran = await run(`cargo test --no-fail-fast ${rest}`);
      expect(ran.lines, rest).toEqual([
        `failed [my_calc (src/lib.rs)] src/sum.rs${rest.includes("nocapture") ? "" : ":2"} sum::tests::wrong`,
        "passed [doc-tests] src/lib.rs src/lib.rs - one",
        "passed [my_calc (src/lib.rs)] src/sum.rs sum::tests::panics - should panic",
        "passed [my_calc (src/lib.rs)] src/sum.rs sum::tests::prints",
        "passed [nested (tests/nested.rs)] tests/nested.rs starts_node",
        "skipped [my_calc (src/lib.rs)] src/sum.rs sum::tests::skipped",
      ]);
    }
    expect((await run("cargo test -q")).report).toMatchObject({
      detail: "counts",
      counts: { passed: 2, failed: 1, skipped: 1 },
    });
  });

  test("names a target that does not compile, or that crashes", async () => {
    const { run } = await project({
      ...MANIFEST,
      "src/lib.rs": "",
      "tests/broken.rs": "#[test] fn a() { missing() }",
      "tests/aborts.rs": "#[test] fn a() { std::process::abort() }",
    });
    const broken = await run("cargo test --test broken");
    expect(broken.report.tests).toMatchObject([
      { status: "failed", whole: true, message: expect.stringContaining("missing") },
    ]);
    expect((await run("cargo test --test aborts")).lines).toEqual([
      "failed whole [aborts (tests/aborts.rs)] aborts (tests/aborts.rs)",
    ]);
  });
});
