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

/** Node's own runner needs no script, and finds these files itself. */
function forNodeRunner({ read, named }: Folder): Found[] {
  const files = ["test", "tests", "src", "."].flatMap((folder) =>
    named(folder === "test" ? /\.[cm]?js$/ : /[._-]test\.[cm]?js$/, folder).map((name) => `${folder}/${name}`),
  );
  return [files.some((file) => /["']node:test["']/.test(read(file))) && "node --test"];
}

/** A worktree's set-up installs into an environment that a bare `pytest` does not use. */
const PYTHON_ENVIRONMENTS = { "uv.lock": "uv", "poetry.lock": "poetry", "pdm.lock": "pdm", Pipfile: "pipenv" };
const PYTHON_SETTINGS = ["pyproject.toml", "setup.cfg", "tox.ini", "Pipfile"];

const PYTHON_TEST = /^test.*\.py$|_test\.py$/;

/** The test files at the top, in the usual folders, one level below those, and in a package's own `tests`. */
function pythonTests({ read, named }: Folder): { folder: string; text: string }[] {
  const plain = /^[a-z]\w*$/i;
  const usual = ["tests", "test", "testing"];
  const inner = usual.flatMap((folder) => named(plain, folder).map((name) => `${folder}/${name}`));
  return [...usual, ".", ...inner, ...named(plain).map((name) => `${name}/tests`)].flatMap((folder) =>
    named(PYTHON_TEST, folder).map((name) => ({ folder, text: read(`${folder}/${name}`) })),
  );
}

/**
 * The folder that holds the project's modules. A project that is not installed is found only through `PYTHONPATH`, and
 * one that is would otherwise be tested in place of its worktree.
 */
function pythonRoot({ named }: Folder): string | undefined {
  const isModule = (name: string): boolean => !PYTHON_TEST.test(name) && !/^(setup|conftest|noxfile)\.py$/.test(name);
  const hasModules = (folder: string): boolean => named(/\.py$/, folder).some(isModule);
  return ["src", "."].find(
    (folder) =>
      hasModules(folder) || named(/^(?!test)[a-z]\w*$/i, folder).some((name) => hasModules(`${folder}/${name}`)),
  );
}

function forPython(project: Folder): Found[] {
  const { has, read, named } = project;
  const manager = Object.entries(PYTHON_ENVIRONMENTS).find(([file]) => has(file))?.[1];
  const environment = [".venv", "venv"].find((folder) => has(`${folder}/bin/python`, `${folder}/bin/pytest`));
  const python = environment ? `${environment}/bin/python` : "python3";
  const tests = pythonTests(project);
  const needsPytest =
    has("conftest.py", "tests/conftest.py") ||
    tests.some(({ text }) => /^(?:import pytest|from pytest|(?:async )?def test_|class Test\w*:)/m.test(text));
  const usesPytest =
    needsPytest ||
    has("pytest.ini", ".pytest.ini") ||
    /pytest/.test(read(...PYTHON_SETTINGS, ...named(/requirements.*\.txt$/)));
  const cases = needsPytest ? undefined : tests.find(({ text }) => text.includes("TestCase"))?.folder;
  const isPackage = cases === "." || has(`${cases}/__init__.py`);
  const unittest = `-m unittest discover${isPackage ? "" : ` -s ${cases}`}`;
  const modules = pythonRoot(project);
  // `python -m` puts the current folder on the path, and a bare `pytest` does not.
  const path = modules === "src" ? "PYTHONPATH=src " : "";
  const pytest = environment
    ? { command: `${path}${python} -m pytest`, needs: [`${environment}/bin/pytest`] }
    : { command: `${modules ? `PYTHONPATH=${modules} ` : ""}pytest`, needs: ["pytest"] };
  const django = !usesPytest && has("manage.py");
  const managed = usesPytest ? "pytest" : django ? "python manage.py test" : cases && `python ${unittest}`;
  return [
    manager && managed && `${manager} run ${managed}`,
    usesPytest && pytest,
    django && `${python} manage.py test`,
    has("tox.ini") && "tox",
    has("noxfile.py") && "nox",
    cases && { command: `${path}${python} ${unittest}`, needs: [python] },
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
  forNodeRunner,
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
  // Nobody has seen that `pytest` is on the PATH.
  return command?.replace(/^(?:PYTHONPATH=\. |(PYTHONPATH=src ))?pytest$/, "$1python3 -m pytest");
}
