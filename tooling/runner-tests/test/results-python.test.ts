import { describe, expect, test } from "vitest";
import { project } from "./results-project.js";

describe("pytest", () => {
  const files = {
    "pytest.ini": "[pytest]\naddopts = --junitxml=out/junit.xml -W error --strict-config\n",
    Makefile: "test:\n\tPYTHONPATH=src python -m pytest\n",
    "tests/test_a.py": `import pytest
class TestSum:
    def test_adds(self): pass
    def test_wrong(self):
        assert 1 + 1 == 3
@pytest.mark.parametrize("x", ["a::b"])
def test_each(x): pass
@pytest.mark.skip
def test_skipped(): pass
@pytest.mark.xfail
def test_known(): assert False
@pytest.fixture
def closing():
    yield
    raise OSError("cannot close")
def test_teardown(closing): pass
def test_parts(subtests):
    with subtests.test(): assert "one" == "two"
    with subtests.test(): pass
`,
  };

  test.each(["pytest -qq --color=yes", "make test"])(
    "gives every outcome of %s, and the user's report",
    async (command) => {
      const ran = await (await project(files)).run(command, { reportFiles: ["out/junit.xml"] });
      expect(ran.lines).toEqual([
        "expected-failure tests/test_a.py test_known",
        "failed tests/test_a.py:15 test_teardown",
        "failed tests/test_a.py:18 test_parts",
        "failed tests/test_a.py:5 TestSum > test_wrong",
        "passed tests/test_a.py TestSum > test_adds",
        "passed tests/test_a.py test_each[a::b]",
        "skipped tests/test_a.py test_skipped",
      ]);
      expect(ran.messages).toContain("assert (1 + 1) == 3");
      expect([ran.report.runners, ran.report.problems]).toEqual([["pytest"], undefined]);
    },
  );

  test("keeps what ran before the process ended, and believes no printed summary", async () => {
    const { run } = await project({
      "test_a.py":
        'import os\ndef test_a(): pass\ndef test_b():\n    print("\\n3 passed in 0.1s", flush=True)\n    os._exit(0)\n',
    });
    expect((await run("pytest -s")).lines).toEqual(["passed test_a.py test_a"]);
  });

  test("names a file or a conftest that does not load", async () => {
    const { run } = await project({ "a/test_a.py": "\nimport missing", "b/conftest.py": "import missing" });
    expect((await run("pytest a; pytest b")).lines).toEqual([
      "failed whole a/test_a.py:2 a/test_a.py",
      "failed whole b/conftest.py:1 b/conftest.py",
    ]);
  });

  test("leaves out runs that a test makes, in its process or another", async () => {
    const { run } = await project({
      "test_a.py": `def test_runs(pytester):
    pytester.makepyfile("def test_bad(): assert False")
    pytester.runpytest_inprocess().assert_outcomes(failed=1)
    pytester.runpytest_subprocess().assert_outcomes(failed=1)
`,
    });
    expect((await run("pytest -s -p pytester")).lines).toEqual(["passed test_a.py test_runs"]);
  });

  test("keeps the user's PYTHONPATH, sitecustomize and options, and a script's default", async () => {
    const { run } = await project({
      "site/sitecustomize.py": "VALUE = 1",
      Makefile: "export PYTHONPATH ?= site\ntest:\n\tpytest\n",
      "test_a.py":
        "import sys\ndef test_a(): assert sys.modules['sitecustomize'].VALUE == 1\ndef test_b(): assert False",
    });
    const PYTEST_ADDOPTS = "-k 'not test_b'";
    expect((await run("pytest", { env: { PYTHONPATH: "site", PYTEST_ADDOPTS } })).lines).toEqual([
      "passed test_a.py test_a",
    ]);
    expect((await run("make test", { env: { PYTEST_ADDOPTS } })).lines).toEqual(["passed test_a.py test_a"]);
  });
});

describe("unittest", () => {
  const files = {
    "test_a.py": `import io, unittest
class Sum(unittest.TestCase):
    def test_wrong(self):
        self.assertEqual(1, 2)
    def test_parts(self):
        for n in (1, 2):
            with self.subTest(n): self.assertEqual(n, 2)
    @unittest.skip("later")
    def test_skipped(self): pass
    @unittest.expectedFailure
    def test_known(self): self.fail()
    def test_runs_another(self):
        unittest.TextTestRunner(stream=io.StringIO()).run(unittest.FunctionTestCase(self.fail))
class Hooked(unittest.TestCase):
    @classmethod
    def setUpClass(cls): raise OSError("no database")
    def test_waits(self): pass
if __name__ == "__main__": unittest.main()
`,
  };

  test.each(["python -m unittest -q", "python test_a.py"])("gives every outcome of %s", async (command) => {
    const ran = await (await project(files)).run(command);
    expect(ran.lines).toEqual([
      "expected-failure test_a.py Sum > test_known",
      "failed test_a.py:4 Sum > test_wrong",
      "failed test_a.py:7 Sum > test_parts",
      "failed whole test_a.py:16 Hooked > setUpClass",
      "passed test_a.py Sum > test_runs_another",
      "skipped test_a.py Sum > test_skipped",
    ]);
    expect([ran.exitCode, ran.report.problems]).toEqual([1, undefined]);
  });

  test("names a file that does not load, and is listed when one ends the process", async () => {
    const { run } = await project({ "test_a.py": "\nimport missing", "exits.py": "import os; os._exit(0)" });
    expect((await run("python -m unittest")).lines).toEqual(["failed whole test_a.py:2 test_a.py"]);
    expect((await run("python -m unittest exits")).report).toMatchObject({
      detail: "tests",
      runners: ["unittest"],
      tests: [],
    });
  });
});
