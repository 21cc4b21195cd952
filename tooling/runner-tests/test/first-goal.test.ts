import { execFile } from "node:child_process";
import { chmodSync, existsSync, mkdirSync, symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { promisify } from "node:util";
import { type OnFinished, scratchDirectory, writeFiles } from "@dogged/testkit";
import { linkPrograms, REPOSITORY } from "dogged-agent-tests";
import { describe, expect, test } from "vitest";
import { installRunners } from "../src/install.js";

/** Every project subtracts where it should add. */
const AGENT = `#!/bin/sh
cat > /dev/null
for file in $(git grep -l 'a - b'); do sed 's/a - b/a + b/' "$file" > "$HOME/new"; cat "$HOME/new" > "$file"; done
echo "GOAL: complete"
`;

const PROGRAMS = "sh env cat sed git uname";
const RUNNERS = "node npm python3 pytest go cargo rustc rustdoc cc as ld".split(" ");

/** A fresh clone on a machine with the test runners and one agent, where nothing else is on the PATH. */
async function freshClone(onFinished: OnFinished, files: Record<string, string>) {
  const runners = await installRunners();
  const HOME = scratchDirectory(onFinished);
  const [cwd, bin] = [join(HOME, "project"), join(HOME, "bin")];
  mkdirSync(bin);
  linkPrograms(bin, PROGRAMS);
  const linkers = Object.entries(runners.env).flatMap(([name, value]) => (name.endsWith("_LINKER") ? value : []));
  for (const name of [...RUNNERS, ...linkers]) {
    const places = runners.env.PATH.split(delimiter).map((folder) => join(folder, name));
    const found = places.find(existsSync);
    if (found) symlinkSync(found, join(bin, name));
  }
  symlinkSync(join(REPOSITORY, "apps/cli/dist/dogged.js"), join(bin, "dogged"));
  writeFiles(cwd, files);
  writeFiles(HOME, {
    "bin/scripted": AGENT,
    ".config/dogged/config.yaml": "agents: { scripted: { driver: command, command: scripted } }",
    ".gitconfig": "[user]\nname = Test\nemail = test@example.com\n",
  });
  chmodSync(join(bin, "scripted"), 0o755);
  async function sh(script: string) {
    const env = { ...runners.env, HOME, PATH: bin };
    const { stdout, stderr } = await promisify(execFile)("sh", ["-ec", script], { cwd, env }).catch((cause) => {
      throw new Error(`${cause}${cause.stdout}`, { cause });
    });
    return stdout + stderr;
  }
  await sh("git init --quiet; git add --all; git commit --quiet -m Start");
  return sh;
}

const NODE = {
  ".gitignore": "node_modules\n",
  "package.json": JSON.stringify({ scripts: { test: "node --test" }, devDependencies: { five: "file:five" } }),
  "five/package.json": '{ "name": "five", "version": "1.0.0" }',
  "five/index.js": "module.exports = 5;\n",
  "add.js": "module.exports = (a, b) => a - b;\n",
  "add.test.js": `const assert = require("node:assert");
require("node:test")("adds", () => assert.equal(require("./add.js")(2, 3), require("five")));\n`,
};

const PYTEST = {
  ".gitignore": "__pycache__\n",
  "pyproject.toml": '[project]\nname = "sums"\nversion = "1"\n',
  "uv.lock": "version = 1\n",
  "src/sums/__init__.py": "def add(a, b):\n    return a - b\n",
  "tests/test_add.py": "from sums import add\n\ndef test_adds():\n    assert add(2, 3) == 5\n",
};

const GO = {
  "go.mod": "module example.com/sums\n\ngo 1.21\n",
  "add.go": "package sums\n\nfunc Add(a, b int) int { return a - b }\n",
  "add_test.go": `package sums\n\nimport "testing"\n
func TestAdds(t *testing.T) {\n\tif Add(2, 3) != 5 {\n\t\tt.Fatal("no sum")\n\t}\n}\n`,
};

const RUST = {
  ".gitignore": "target\n",
  "Cargo.toml": '[package]\nname = "sums"\nversion = "1.0.0"\nedition = "2021"\n\n[lib]\ndoctest = false\n',
  "src/lib.rs": "pub fn add(a: i32, b: i32) -> i32 { a - b }\n\n#[test]\nfn adds() { assert_eq!(add(2, 3), 5); }\n",
  // Cargo does not reach this while the test above fails.
  "tests/zero.rs": "#[test]\nfn keeps_zero() { assert_eq!(sums::add(1, 0), 1); }\n",
};

const GOAL = 'dogged goal "make the tests pass"';

describe.concurrent("init and then a goal, with nothing more typed", () => {
  test.for([
    { kind: "JavaScript whose dependencies are not installed", files: NODE, fixed: "adds", path: "add.js" },
    { kind: "Python that is not installed", files: PYTEST, fixed: "test_adds", path: "src/sums/__init__.py" },
    { kind: "Go", files: GO, fixed: "TestAdds", path: "add.go" },
    { kind: "Rust", files: RUST, fixed: "adds", path: "src/lib.rs" },
  ])("mend a project in $kind", async ({ files, fixed, path }, { onTestFinished }) => {
    const sh = await freshClone(onTestFinished, files);
    const output = await sh(`dogged init; ${GOAL}`);
    expect(output).toMatch(new RegExp(` succeeded\n.*now pass +${fixed} `, "s"));
    expect(output).not.toMatch(/concern|new tests/i);
    expect(await sh("git diff --name-only")).toBe(`${path}\n`);
  });

  test("reach a branch without the package manager that the project names", async ({ onTestFinished }) => {
    const sh = await freshClone(onTestFinished, PYTEST);
    expect(await sh(`dogged init; ${GOAL} --branch sums`)).toContain("needs uv");
    expect(await sh("git diff --name-only HEAD sums")).toBe("src/sums/__init__.py\n");
  });

  test("start no agent if pytest lacks a plugin that its settings need", async ({ onTestFinished }) => {
    const sh = await freshClone(onTestFinished, { ...PYTEST, "pytest.ini": "[pytest]\naddopts = --cov=sums\n" });
    expect(await sh(`dogged init; ${GOAL} || true`)).toMatch(/check-cannot-run.*--cov=sums.*0 agent calls/s);
  });

  test("never run a worktree set-up of the user's own in their checkout", async ({ onTestFinished }) => {
    const config = "checks: [test -e add.js]\nworktree: { setup: echo > set-up }\n";
    const sh = await freshClone(onTestFinished, { ...NODE, ".dogged/config.yaml": config });
    await sh(`${GOAL} --if-failing`);
    expect(await sh("git status --short")).toBe("");
  });
});
