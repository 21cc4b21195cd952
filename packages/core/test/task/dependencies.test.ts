import { join } from "node:path";
import { scratchDirectory, writeFiles } from "@dogged/testkit";
import { expect, test } from "vitest";
import { pendingInstall, setupCommandFor } from "../../src/index.js";

const node = (fields = {}) => ({ "package.json": JSON.stringify({ devDependencies: { a: "1" }, ...fields }) });

test.for([
  [{ ...node(), "package-lock.json": "" }, "npm ci"],
  [node(), "npm install --no-package-lock"],
  [{ ...node(), "package-lock.json": "", ".gitignore": "/package-lock.json\r\n" }, "npm install --no-package-lock"],
  [{ ...node(), "yarn.lock": "", ".gitignore": "*.lock\n!yarn.lock" }, "yarn install --frozen-lockfile"],
  [{ ...node(), "pnpm-lock.yaml": "" }, "pnpm install --frozen-lockfile"],
  [{ ...node({ packageManager: "pnpm@9.0.0" }), "package-lock.json": "" }, "pnpm install --no-lockfile"],
  [{ "package.json": "{}", "pnpm-workspace.yaml": "" }, "pnpm install --no-lockfile"],
  [node({ packageManager: "yarn@1.22.22" }), "yarn install --no-lockfile"],
  [{ ...node(), "yarn.lock": "\n__metadata:\n" }, "yarn install --immutable"],
  [{ ...node({ packageManager: "yarn@4.1.0" }), "yarn.lock": "" }, "yarn install --immutable"],
  [{ ...node(), "bun.lockb": "" }, "bun install --frozen-lockfile"],
  [node({ packageManager: "bun@1.2.0" }), "bun install --no-save"],
  [{ "uv.lock": "", "requirements.txt": "", ".venv/a": "" }, "uv sync --frozen"],
  [{ "pyproject.toml": "[tool.uv]" }, "uv sync"],
  [{ "pyproject.toml": "[tool.poetry.dependencies]" }, "poetry install --no-interaction"],
  [{ "pdm.lock": "" }, "pdm sync"],
  [{ Pipfile: "", "Pipfile.lock": "" }, "pipenv sync --dev"],
  [{ Pipfile: "" }, "pipenv install --dev"],
  [
    { "requirements.txt": "", "requirements-dev.txt": "", ".venv/a": "" },
    "python3 -m venv .venv && .venv/bin/python -m pip install -r requirements.txt -r requirements-dev.txt",
  ],
  [{ "mix.exs": "" }, "mix deps.get"],
  [
    { ...node(), "package-lock.json": "", Gemfile: "", "composer.json": "" },
    "npm ci && bundle install && composer install --no-interaction",
  ],
  [{ "Cargo.toml": "", "go.mod": "", "requirements.txt": "", "package.json": '{ "dependencies": {} }' }, undefined],
  [{ "package.json": "{" }, undefined],
])("the set-up for %j", ([files, command], { onTestFinished }) => {
  const root = scratchDirectory(onTestFinished);
  writeFiles(root, files);
  expect(setupCommandFor(root)).toBe(command);
});

test("nothing is installed over the dependencies of a folder above, or into the user's own Python environment", ({
  onTestFinished,
}) => {
  const top = scratchDirectory(onTestFinished);
  writeFiles(top, { ".git": "", "web/package.json": '{ "dependencies": { "a": "1" } }', "api/poetry.lock": "" });
  const pending = (name: string, env = {}) => pendingInstall(join(top, name), setupCommandFor(join(top, name)), env);
  expect(pending("api")).toContain("poetry install");
  expect(pending("api", { VIRTUAL_ENV: "/mine" })).toBeUndefined();
  expect(pending("web", { VIRTUAL_ENV: "/mine" })).toContain("npm install");
  writeFiles(top, { "node_modules/a/index.js": "" });
  expect(pending("web")).toBeUndefined();
});
