import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { manifestIn, shellWord, textReader } from "@dogged/shell-commands";
import { ifPresent } from "@dogged/system";
import { nodeManagerOf } from "../worktree/dependencies.js";

/** A project's root folder. */
interface Folder {
  readonly root: string;
  has(...paths: string[]): boolean;
  /** Empty if there is no such file. */
  read(...paths: string[]): string;
  /** The names in a folder that match. */
  named(pattern: RegExp, folder?: string): string[];
}

/** One way to run the tests. Each of `needs` is a program on PATH or at a path; by default, the command's first word. */
export interface TestCommand {
  readonly command: string;
  readonly needs: readonly string[];
}

type Found = string | TestCommand | false | undefined;

const hasScript = (manifest: string): string | undefined => {
  const script: unknown = Object(manifestIn(manifest).scripts).test;
  return script === undefined ? undefined : String(script);
};

/** A script that only prints, as the one from `npm init` does, tests nothing. */
const isPlaceholder = (script: string): boolean =>
  script.split(/&&|;/).every((part) => /^(?:$|(?:echo|exit|true)\b)/.test(part.trim()));

function forNode({ root, read }: Folder): Found[] {
  const script = hasScript(read("package.json"));
  if (script === undefined || isPlaceholder(script)) return [];
  const manager = nodeManagerOf(root);
  // `bun test` is Bun's own runner, and not the script.
  const command = manager === "bun" ? "bun run test" : `${manager} test`;
  const rest = manager === "npm" ? " --" : "";
  // These wait for changes for ever, unless they are told not to.
  if (/^ng test\b(?!.*watch)/.test(script)) return [`${command}${rest} --watch=false`];
  if (/\b(?:react-scripts|craco) test\b/.test(script)) return [{ command: `CI=true ${command}`, needs: [manager] }];
  return /--watch(?:All)?(?:=true)?(?:\s(?!false)|$)/.test(script) ? [] : [command];
}

/** A worktree's set-up installs into an environment that a bare `pytest` does not use. */
const PYTHON_ENVIRONMENTS = { "uv.lock": "uv", "poetry.lock": "poetry", "pdm.lock": "pdm", Pipfile: "pipenv" };
const PYTHON_SETTINGS = ["pyproject.toml", "setup.cfg", "tox.ini", "Pipfile"];

function forPython({ has, read, named }: Folder): Found[] {
  const manager = Object.entries(PYTHON_ENVIRONMENTS).find(([file]) => has(file))?.[1];
  const environment = [".venv", "venv"].find((folder) => has(`${folder}/bin/python`, `${folder}/bin/pytest`));
  const python = manager ? `${manager} run python` : environment ? `${environment}/bin/python` : "python3";
  const tests = ["tests", "test", "."].flatMap((folder) =>
    named(/^test.*\.py$|_test\.py$/, folder).map((name) => ({ folder, text: read(`${folder}/${name}`) })),
  );
  const usesPytest =
    has("pytest.ini", "conftest.py", "tests/conftest.py") ||
    /pytest/.test(read(...PYTHON_SETTINGS, ...named(/requirements.*\.txt$/))) ||
    tests.some(({ text }) => /^(?:import pytest|from pytest|def test_)/m.test(text));
  const cases = tests.find(({ text }) => text.includes("TestCase"))?.folder;
  const isPackage = cases === "." || has(`${cases}/__init__.py`);
  // A package in src/ is found only once it is installed.
  const path = python === "python3" && has("src") ? "PYTHONPATH=src " : "";
  const own = environment && { command: `${python} -m pytest`, needs: [`${environment}/bin/pytest`] };
  return [
    usesPytest && (manager ? `${manager} run pytest` : own || "pytest"),
    !usesPytest && has("manage.py") && `${python} manage.py test`,
    has("tox.ini") && "tox",
    has("noxfile.py") && "nox",
    !usesPytest &&
      cases !== undefined && {
        command: `${path}${python} -m unittest discover${isPackage ? "" : ` -s ${cases}`}`,
        needs: [manager ?? python],
      },
  ];
}

function forRuby({ has, read }: Folder): Found[] {
  const prefix = has("Gemfile") ? "bundle exec " : "";
  return [
    has(".rspec", "spec/spec_helper.rb") && `${prefix}rspec`,
    has("bin/rails") && has("test") && { command: "bin/rails test", needs: ["bin/rails", "ruby"] },
    /TestTask\.(?:new|create)\s*(?:do|[{#]|$)|(?:task|TestTask\.\w+)[ (]+(?:[:"']test(?![\w:])|test:)|Hoe\.spec/m.test(
      read("Rakefile", "rakefile", "Rakefile.rb"),
    ) && `${prefix}rake test`,
  ];
}

function forPhp({ has, read }: Folder): Found[] {
  const manifest = read("composer.json");
  const runner = `vendor/bin/${manifest.includes('"pestphp/pest"') ? "pest" : "phpunit"}`;
  return [
    hasScript(manifest) !== undefined && "composer test",
    // The set-up installs it.
    has("phpunit.xml", "phpunit.xml.dist", "phpunit.dist.xml") && {
      command: manifest ? runner : "phpunit",
      needs: manifest ? ["php", has(runner) ? runner : "composer"] : ["phpunit"],
    },
  ];
}

function forDotnet({ named }: Folder): Found[] {
  const [solutions, projects] = [named(/\.slnx?$/), named(/\.(?:cs|fs|vb)proj$/)];
  const all = [...solutions, ...projects];
  // With several, it must be told which.
  return all.length === 1 ? ["dotnet test"] : all.map((file) => `dotnet test ${shellWord(file)}`);
}

const wrapper = (name: string, { has }: Folder): Found =>
  has(name) && { command: `./${name} test`, needs: [`./${name}`, "java"] };

/** For each kind of project, the ways to run its tests, the best first. */
const KINDS: readonly ((folder: Folder) => Found[])[] = [
  // A Rails or Laravel project has a package.json too, for the smaller part of its code.
  (folder) => (folder.has("bin/rails", "artisan") ? [...forRuby(folder), ...forPhp(folder)] : []),
  forNode,
  ({ has, read }) => [
    has("deno.json", "deno.jsonc") &&
      (/"tasks"\s*:\s*\{(?:[^{}]|\{[^{}]*\})*?"test"\s*:/.test(read("deno.json", "deno.jsonc"))
        ? "deno task test"
        : "deno test --allow-all"),
  ],
  ({ has, read }) => [
    has("Cargo.toml") && `cargo test${/^\[workspace\]/m.test(read("Cargo.toml")) ? " --workspace" : ""}`,
  ],
  ({ has }) => [has("go.mod") && "go test ./..."],
  forPython,
  (folder) => [
    wrapper("gradlew", folder),
    wrapper("mvnw", folder),
    folder.has("pom.xml") && "mvn test",
    folder.has("build.gradle", "build.gradle.kts") && "gradle test",
  ],
  ({ has }) => [has("mix.exs") && "mix test"],
  forRuby,
  forPhp,
  forDotnet,
  ({ has }) => [has("Package.swift") && "swift test"],
  ({ has, read }) => [
    has("pubspec.yaml") && (/sdk:\s*flutter/.test(read("pubspec.yaml")) ? "flutter test" : "dart test"),
  ],
  ({ has, named }) => [has("stack.yaml") && "stack test", named(/\.cabal$/).length > 0 && "cabal test"],
  ({ has }) => [has("build.sbt") && "sbt test"],
  ({ has }) => [has("project.clj") && "lein test"],
  ({ has }) => [has("build.zig") && "zig build test"],
  ({ has }) => [has("gleam.toml") && "gleam test"],
  ({ has }) => [has("rebar.config") && "rebar3 do eunit, ct"],
  ({ has }) => [has("dune-project") && "dune test"],
  ({ read }) => [/^test\s*:(?!=)/m.test(read("Makefile", "makefile", "GNUmakefile")) && "make test"],
  ({ read }) => [/^@?test(?: [^:\n]*)?:(?!=)/m.test(read("justfile", "Justfile", ".justfile")) && "just test"],
  ({ read }) => [/^ {2}test:/m.test(read("Taskfile.yml", "Taskfile.yaml")) && "task test"],
  ({ read }) => [/^check\s*:(?!=)/m.test(read("Makefile", "makefile", "GNUmakefile")) && "make check"],
  ({ read }) => [
    /enable_testing|include\s*\(\s*CTest/i.test(read("CMakeLists.txt")) &&
      "cmake -B build && cmake --build build && ctest --test-dir build --output-on-failure",
  ],
  ({ has }) => [has("meson.build") && "meson setup build && meson test -C build"],
  ({ has }) => [has("MODULE.bazel", "WORKSPACE.bazel") && "bazel test //..."],
];

/** For each kind of project that `root` is, the likeliest first: the ways to run its tests. */
export function testCommandsFor(root: string): TestCommand[][] {
  const read = textReader(root);
  const folder: Folder = {
    root,
    has: (...paths) => paths.some((path) => existsSync(join(root, path))),
    read: (...paths) => paths.flatMap((path) => read(path)?.replace(/^\uFEFF/, "") ?? []).join("\n"),
    named: (pattern, inner = ".") =>
      (ifPresent(() => readdirSync(join(root, inner)), "ENOTDIR", "EACCES") ?? [])
        .filter((name) => pattern.test(name))
        .sort(),
  };
  const whole = (found: Found): TestCommand[] =>
    !found ? [] : [typeof found === "string" ? { command: found, needs: found.split(" ", 1) } : found];
  return KINDS.map((kind) => kind(folder).flatMap(whole)).filter((ways) => ways.length > 0);
}

/** The project's own tests, for work that names no check. */
export function usualCheckFor(root: string): string | undefined {
  const command = testCommandsFor(root)[0]?.[0]?.command;
  // Nobody has seen that `pytest` is on the PATH, or that it finds the project's modules.
  return command === "pytest" ? "python3 -m pytest" : command;
}
