import { describe, expect, it } from "vitest";
import { describeProtection, extendProtection, isTestPath, rolesOf } from "../../src/index.js";
import { plan, review } from "./support.js";

describe("the plan of protection", () => {
  it("knows tests in any letter case", () => {
    const tests = [
      "Tests/a.txt",
      "a/Spec/b.rb",
      "TEST/a.c",
      "App.Tests/A.cs",
      "AppTests/A.swift",
      "Test_a.py",
      "ATest.java",
    ];
    const others = ["Latest.java", "contest/a.js", "contests/a.js", "TEST-PLAN.md", ".github/workflows/test.yml"];
    expect([...tests, ...others].filter(isTestPath)).toEqual(tests);
  });

  it("has the scripts that drive tests, and not the program that they run", () => {
    const files = {
      Makefile:
        "include rules.mk\ntest:\n\t@sh scripts/go.sh\n\t./greet.sh | diff - want\n\tsh test/release.sh\nother:\n\tsh scripts/lint.sh\n",
      "rules.mk": "A = 1\n",
      "scripts/go.sh": 'sh scripts/unit.sh\n[ "$(node src/cli.js)" = 3 ]\npython tools/convert.py\n',
      "scripts/unit.sh": "node --test\n",
      "test/release.sh": "sh scripts/release.sh\n",
      ...{ "scripts/release.sh": "npm test\n", "scripts/lint.sh": "eslint\n", "greet.sh": '#!/bin/sh\n[ "$1" = a ]\n' },
      ...{ "src/cli.js": "// jest\n", "tools/convert.py": "print(1)\n" },
    };
    const drivers = ["Makefile", "rules.mk", "scripts/go.sh", "scripts/unit.sh", "test/release.sh"];
    expect(plan(["make test"], files).scripts.sort()).toEqual(drivers);
  });

  it.for([
    ["task test", "Taskfile.yml", "tasks:\n  test:\n    cmds:\n      - sh ci/run-tests.sh\n"],
    ["composer test", "composer.json", '{ "scripts": { "test": "sh ci/run-tests.sh", "start": "php app.php" } }'],
  ])("follows %s to its script", ([check, path, text]) => {
    const { scripts } = plan([check], { [path]: text, "ci/run-tests.sh": "a\n", "app.php": "a\n" });
    expect(scripts.filter((script) => script !== path)).toEqual(["ci/run-tests.sh"]);
  });

  it("has the modules that would shadow the runner, unless they are the project's own", async () => {
    const shadows = [
      "pytest.py",
      "unittest/__main__.py",
      "_pytest/__init__.py",
      "mypy.py",
      "a/usercustomize.py",
      "a.pth",
    ];
    const roleOf = rolesOf(plan(["python -m mypy .", "python -m app"]));
    expect([...shadows, "app.py", "app/pytest.py"].filter((path) => roleOf(path) === "runner")).toEqual(shadows);
    expect(rolesOf(plan(["pytest"], { "src/_pytest/a.py": "" }))("src/_pytest/a.py")).toBe("source");
    expect((await review("weights.pth", undefined, "\0")).breaches).toEqual([]);
  });

  it("covers what a hidden check runs, and gives no hint of it", async () => {
    const files = { "secret.sh": "npm test\n", "package.json": '{"scripts":{"test":"a"}}' };
    const hidden = plan(["true"], files, { hiddenChecks: ["sh secret.sh"] });
    for (const protection of [hidden, extendProtection(plan(["true"]), hidden)]) {
      expect(describeProtection(protection)).toBe(describeProtection(plan(["true"], files)));
      for (const [path, text] of Object.entries(files))
        expect((await review(path, text, "{}", protection)).allowed).toBe(text);
    }
  });
});
