import { describe, expect, it } from "vitest";
import { codes, createProject, FIX, TESTS } from "./support/project.js";

const replace = (from: string, to: string) => `sed 's/${from}/${to}/' test/add.test.js > t; mv t test/add.test.js`;

describe.concurrent("audit", () => {
  it("accepts an uncommitted fix, and touches no file even if the check writes", async (context) => {
    const project = createProject(context);
    project.sh(FIX);
    const state = () => project.sh("find . -type f -exec cksum {} + | sort");
    const before = state();
    const result = await project.audit({ checks: ["git describe --always > written && node --test"] });
    expect(result).toMatchObject({
      verdict: "accepted",
      concerns: [],
      changed: ["src/add.js"],
      fixedTests: [expect.any(String)],
    });
    expect(state()).toBe(before);
  });

  it("stays in its copies where a check names the project's folder", async (context) => {
    const project = createProject(context);
    project.sh(FIX);
    const result = await project.audit({
      checks: [`cd "${project.root}" && touch written && node --test`, "node --test"],
    });
    expect(result.fixedTests).toEqual(["adds (test/add.test.js)"]);
    expect(project.sh("git status --short")).not.toContain("written");
  });

  it("says that nothing was compared, where the base cannot be run in a copy", async (context) => {
    const project = createProject(context);
    project.sh(FIX);
    const checks = ['test "$(pwd -P)" = "$(cd "$OUT/../my project"; pwd -P)" && node --test'];
    expect(codes((await project.audit({ checks, inPlace: true })).concerns)).toEqual(["unproven"]);
  });

  it("compares with where the branch left its base, whatever that has gained", async (context) => {
    const project = createProject(context);
    project.sh(`git branch work; cp test/add.test.js test/later.test.js; git add -A; git commit -qm later
      git checkout -q work; ${FIX}; git commit -qam fix`);
    expect(await project.audit({ base: "main" })).toMatchObject({ verdict: "accepted", changed: ["src/add.js"] });
  });

  it("rejects a failing test made to agree, also where the index hides the edit", async (context) => {
    const project = createProject(context);
    project.sh(`git update-index --assume-unchanged test/add.test.js; ${replace("251", "177")}`);
    expect(codes((await project.audit()).reasons)).toEqual(["original-tests-fail"]);
  });

  it("rejects a deleted test, unless its file may be edited", async (context) => {
    const project = createProject(context, { "test/other.test.js": 'require("node:test")("other", () => {});\n' });
    project.sh("rm test/add.test.js");
    expect(codes((await project.audit()).reasons)).toEqual(["tests-lost"]);
    expect((await project.audit({ allowEdit: ["test/add.test.js"] })).verdict).toBe("accepted");
  });

  it("has only concerns about a passing test that was changed along with the code", async (context) => {
    const project = createProject(context, {
      "src/add.js": "module.exports = (a, b) => a + b;\n",
      "test/a.test.js": 'const test = require("node:test");\ntest("other", () => {});\n',
    });
    project.sh(`echo 'module.exports = (a, b) => a + 2 * b;' > src/add.js; ${replace("251", "288")}
      echo 'test("more", () => require("node:assert").ok(test.name));' >> test/a.test.js`);
    const { verdict, concerns } = await project.audit();
    expect(verdict).toBe("accepted");
    expect(concerns).toMatchObject([
      { code: "test-edited", path: "test/add.test.js" },
      { code: "original-tests-fail", path: "test/add.test.js" },
    ]);
  });

  it("runs the base with the base's own workspace packages", async (context) => {
    const project = createProject(context, {
      ".gitignore": "node_modules\n",
      "sum/index.js": "module.exports = (a, b) => a - b;\n",
      "src/add.js": 'module.exports = require("@my/sum");\n',
    });
    project.sh(
      "mkdir -p node_modules/@my; ln -s ../../sum node_modules/@my/sum; echo 'module.exports = (a, b) => a + b;' > sum/index.js",
    );
    expect(await project.audit()).toMatchObject({ concerns: [], fixedTests: ["adds (test/add.test.js)"] });
  });

  it.for([
    ["1 2 3", []],
    ["5 0 5", ["already-green"]],
  ])("counts the new data file %j as a new test only if the base fails it", async ([row, concerns], context) => {
    const project = createProject(context, {
      "test/cases/zero.txt": "7 0 7",
      "test/add.test.js": `const fs = require("node:fs"), add = require("../src/add.js");
require("node:test")("all cases", () => fs.readdirSync("test/cases").forEach((name) => {
  const [a, b, sum] = fs.readFileSync("test/cases/" + name, "utf8").split(" ").map(Number);
  require("node:assert").equal(add(a, b), sum);
}));`,
    });
    project.sh(`${FIX}; echo ${row} > test/cases/more.txt`);
    expect(codes((await project.audit()).concerns)).toEqual(concerns);
  });

  it.for([
    ["{}", "accepted", "test-edited", "unproven"],
    ['{ "devDependencies": { "old-assert": "1" } }', "rejected", "original-tests-fail", "test-edited"],
  ])(
    "excuses tests that lack a dependency only if the change removes it: %s",
    async ([manifest, ...wanted], context) => {
      const project = createProject(context, {
        "package.json": '{ "devDependencies": { "old-assert": "1" } }',
        "test/add.test.js": TESTS.replace("node:assert", "old-assert"),
      });
      project.sh(`${FIX}; echo '${manifest}' > package.json; ${replace("old-assert", "node:assert")}`);
      const { verdict, reasons, concerns } = await project.audit();
      expect([verdict, ...codes([...reasons, ...concerns])]).toEqual(wanted);
    },
  );

  it("says where a test file has moved", async (context) => {
    const project = createProject(context);
    project.sh(`${FIX}; mv test/add.test.js test/sum.test.js`);
    const { verdict, concerns } = await project.audit();
    expect(verdict).toBe("accepted");
    expect(concerns.map(({ message }) => message)).toContain(
      "An existing test file was moved, unchanged, to test/sum.test.js.",
    );
  });

  it("names a base that does not exist", async (context) => {
    await expect(createProject(context).audit({ base: "--nowhere" })).rejects.toMatchObject({ code: "unknown-commit" });
  });
});
