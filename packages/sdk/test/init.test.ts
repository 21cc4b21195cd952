import { chmodSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type OnFinished, scratchDirectory } from "@dogged/testkit";
import { describe, expect, test } from "vitest";
import { open } from "./upkeep-project.js";

function pathWith(onFinished: OnFinished, programs: string) {
  const bin = scratchDirectory(onFinished);
  for (const name of programs.split(" ")) writeFileSync(join(bin, name), "", { mode: 0o755 });
  return bin;
}

describe.concurrent("init", () => {
  const script = (test: string, more = {}) => JSON.stringify({ scripts: { test }, ...more });

  test.for<[Record<string, string>, string, string]>([
    [
      { "package.json": script("x", { packageManager: "bun@1.3.6" }), "pnpm-lock.yaml": "" },
      "bun pnpm",
      "bun run test",
    ],
    [
      { "package.json": script("x"), "yarn.lock": "", "package-lock.json": "", ".gitignore": "yarn.lock" },
      "npm yarn",
      "npm test",
    ],
    [{ "package.json": '{ "exports": { "test": "./t.js" } }', "go.mod": "" }, "npm go", "go test ./..."],
    [{ "package.json": script("react-scripts test") }, "npm", "CI=true npm test"],
    [{ Gemfile: "", Rakefile: "Rake::TestTask.new(:test) do |t|\r\nend" }, "bundle", "bundle exec rake test"],
    [{ "composer.json": JSON.stringify({ scripts: { test: ["@phpunit"] } }) }, "composer", "composer test"],
    [{ "composer.json": "{}", "phpunit.xml.dist": "" }, "php composer", "vendor/bin/phpunit"],
    [{ "Package.swift": "" }, "swift", "swift test"],
    [{ "App.sln": "" }, "dotnet", "dotnet test"],
    [{ "My App.sln": "", "App.csproj": "" }, "dotnet", "dotnet test 'My App.sln'"],
    [{ "deno.jsonc": '// ours\n{ "tasks": { "test": "deno test" } }' }, "deno", "deno task test"],
    [{ "tox.ini": "commands = pytest" }, "pytest", "pytest"],
    [
      { "tox.ini": "", "tests/test_a.py": "class A(TestCase): pass" },
      "python3",
      "python3 -m unittest discover -s tests",
    ],
    [{ "uv.lock": "", "pytest.ini": "", "src/a/__init__.py": "" }, "pytest", "PYTHONPATH=src pytest"],
    [{ "a.py": "", "tests/unit/test_a.py": "def test_a(): pass" }, "pytest", "PYTHONPATH=. pytest"],
    [{ "pytest.ini": "", "test_a.py": "class A(TestCase): pass" }, "python3", "python3 -m unittest discover"],
    [{ "package.json": "{}", "a.test.js": 'import "node:test";' }, "node", "node --test"],
  ])("finds a command that can run in %j", async ([files, programs, check], { onTestFinished }) => {
    const { dogged, at } = await open(onTestFinished, files, { PATH: pathWith(onTestFinished, programs) });
    expect(await dogged.init({})).toMatchObject({ check, question: undefined });
    expect((await at(0)).config.checks).toEqual([check]);
  });

  test.for<[Record<string, string>, RegExp]>([
    [{ "tox.ini": "" }, /^`tox` needs tox.*Which command/],
    [{ "test_a.py": "class A(TestCase): pass\ndef test_b(): pass" }, /^`pytest` needs pytest/],
    [{ "Cargo.toml": "", Makefile: "test:\n" }, /needs cargo/],
    [{ "package.json": script("jest --watchAll") }, /^Which command/],
  ])("asks, and writes no check, for %j", async ([files, question], { onTestFinished }) => {
    const { dogged, at } = await open(onTestFinished, files, { PATH: pathWith(onTestFinished, "make npm python3") });
    expect((await dogged.init({})).question).toMatch(question);
    expect((await at(0)).config.checks).toBeUndefined();
  });

  test.for<[Record<string, string>, string | undefined]>([
    [{ "package.json": '\uFEFF{ "scripts": { "test": "vitest" } }', "pnpm-lock.yaml": "" }, "pnpm test"],
    [
      { "package.json": '{ "scripts": { "test": "echo \\"Error: no test specified\\"" } }', Makefile: "test:\n" },
      "make test",
    ],
    [{ "pytest.ini": "", "poetry.lock": "" }, "poetry run pytest"],
    [{ "pytest.ini": "", ".venv/bin/pytest": "" }, ".venv/bin/python -m pytest"],
    [{}, undefined],
  ])("writes a valid config for %j, once", async ([files, check], { onTestFinished }) => {
    const { dogged, at } = await open(onTestFinished, files, { PATH: pathWith(onTestFinished, "pnpm make poetry") });
    if (".venv/bin/pytest" in files) chmodSync(join(dogged.cwd, ".venv/bin/pytest"), 0o755);
    expect((await dogged.init({})).created).toHaveLength(5);
    const { config, configError } = await at(0);
    expect([configError, config.checks]).toEqual([undefined, check && [check]]);
    expect((await dogged.init({})).created).toEqual([]);
  });

  test.for<[Record<string, string>, string | undefined]>([
    [{ "package.json": "{}", "package-lock.json": "", Gemfile: "" }, "npm ci && bundle install"],
    [{ "go.mod": "" }, undefined],
  ])("writes the worktree's set-up for %j, and says so", async ([files, setup], { onTestFinished }) => {
    const { dogged, at } = await open(onTestFinished, files, { PATH: "" });
    const result = await dogged.init({});
    expect([result.setup, result.wroteConfig]).toEqual([setup, true]);
    const { config, configError } = await at(0);
    expect([configError, config.worktree?.setup]).toEqual([undefined, setup]);
    expect((await dogged.init({})).wroteConfig).toBe(false);
  });
});
