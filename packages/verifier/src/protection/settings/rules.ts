// For each tool, the settings that are known to make it more or less strict.

/**
 * How a setting is loosened. `on`: it is turned off. `off`: it is turned on. `level`: its severity falls. `least` and
 * `most`: the number falls, or rises. `exempts`: the list gains an item. `requires`: the list loses one. `covers`: the
 * files are narrowed. `flags`: options that allow come in, or options that deny go.
 * `options`: they change, other than in what is shown or how strict the runner is. `tolerates`: a count of known faults appears or rises. `fixed`: it changes at all.
 */
export type Sense =
  | "on"
  | "off"
  | "level"
  | "least"
  | "most"
  | "exempts"
  | "requires"
  | "covers"
  | "flags"
  | "options"
  | "tolerates"
  | "fixed";

/** The patterns match the whole of a key: its parts joined by dots, in lower case and with `_` for `-`. */
export type Rules = readonly (readonly [key: RegExp, sense: Sense])[];

const rules = (senses: Partial<Record<Sense, string>>): Rules =>
  Object.entries(senses).map(([sense, key]) => [new RegExp(`^(${key})$`), sense as Sense]);

/** Lets a key stand at any depth, as in an override for some files. */
const anywhere = (keys: string): string => `(.*\\.)?(${keys})`;

export const TYPESCRIPT: Rules = rules({
  on: "compileroptions.(strict.*|alwaysstrict|checkjs|no(implicit|unused|unchecked|fallthrough|property).*|exactoptional.*|useunknown.*)",
  off: "compileroptions.(nocheck|noresolve|nostrictgenericchecks|allowun(reachablecode|usedlabels)|suppress.*)",
  exempts: "exclude",
  covers: "include|files",
  requires: "extends",
});

export const ESLINT: Rules = rules({
  level: anywhere("rules\\..+"),
  exempts: anywhere("ignorepatterns|ignores|excludedfiles"),
  requires: "extends",
  covers: "files",
});

export const BIOME: Rules = rules({
  on: anywhere("(linter|formatter|assist|organizeimports)\\.enabled|recommended|all"),
  level: anywhere("rules\\.[^.]+(\\.[^.]+)?(\\.level)?"),
  exempts: anywhere("ignore|experimentalscannerignores"),
  covers: "(files|linter|formatter)\\.includes?",
  requires: "extends",
});

export const DENO: Rules = [
  ...rules({
    exempts: anywhere("exclude"),
    covers: "(test|lint|fmt)\\.include",
    requires: "lint.rules.(tags|include)",
  }),
  ...TYPESCRIPT,
];

export const KNOWN_FAULTS: Rules = rules({ tolerates: ".*" });

export const IGNORE_FILE: Rules = rules({ exempts: ".*" });

export const MYPY: Rules = rules({
  on: anywhere("strict\\w*|disallow_\\w+|warn_\\w+|check_untyped_defs|no_implicit_\\w+|extra_checks"),
  // For one module, ignoring missing imports is how a library without types is taken in.
  off: `ignore_missing_imports|${anywhere("ignore_errors|allow_\\w+|implicit_optional|no_strict_optional")}`,
  exempts: anywhere("exclude|disable_error_code"),
  requires: anywhere("enable_error_code"),
  covers: "files|packages|modules",
  level: "follow_imports",
});

export const PYRIGHT: Rules = rules({
  level: anywhere("typecheckingmode|report\\w+"),
  on: anywhere("strict\\w+|analyzeunannotatedfunctions"),
  exempts: "exclude|ignore",
  covers: "include",
  requires: "strict",
});

/** Ruff, flake8 and pylint. */
export const PYTHON_LINTER: Rules = rules({
  exempts: anywhere("(extend_)?(ignore|exclude|per_file_ignores(\\..+)?)|disable|ignore_(paths|patterns)"),
  requires: anywhere("(extend_)?select|enable"),
  covers: "include|filename",
  least: anywhere("fail_under"),
  most: anywhere("max_(complexity|args|branches|statements|returns|locals)"),
  off: anywhere("exit_zero"),
});

/** c8, nyc and coverage.py. */
export const COVERAGE: Rules = rules({
  least: anywhere("lines|branches|functions|statements|fail_under"),
  on: anywhere("check_?coverage|100|all|per_?file|branch"),
  exempts: anywhere("exclude|omit|exclude_(lines|also)"),
  covers: anywhere("include|src|source|source_pkgs"),
});

export const GOLANGCI: Rules = rules({
  exempts: anywhere("disable|disabled_checks|exclude\\w*(\\..+)?|skip_(dirs|files)|exclusions\\..+"),
  requires: "(linters|formatters)\\.(enable|presets)",
  off: "linters.disable_all|issues.new",
  on: "linters.enable_all|run.tests",
  level: "linters.default",
  least: "run.issues_exit_code",
  most: anywhere("min_complexity|max_complexity"),
});

export const CLIPPY: Rules = rules({ most: ".*_threshold", off: "allow_.*", requires: "disallowed_.*" });

export const PHPSTAN: Rules = rules({
  least: "parameters.level",
  exempts: "parameters.(ignoreerrors|excludepaths).*",
  covers: "parameters.paths",
});

export const RUBOCOP: Rules = rules({ on: anywhere("enabled"), exempts: anywhere("exclude"), most: anywhere("max") });

export const CARGO: Rules = rules({
  on: "package.autotests|(lib|(bin|test)\\.\\d+)\\.(test|doctest|harness)|lints.workspace|profile\\.(test|dev)\\.(debug_assertions|overflow_checks)",
  level: "(workspace.)?lints\\.\\w+\\.\\w+(\\.level)?",
  exempts: "workspace.exclude|test\\.\\d+\\.required_features",
  requires: "workspace.default_members",
});

export const CARGO_CONFIG: Rules = rules({
  fixed: "target\\..+\\.runner",
  flags: anywhere("rust(doc)?flags"),
});

/** A test runner's own settings. */
export const PYTEST: Rules = rules({
  options: "(ini_options\\.)?addopts",
  on: "(ini_options\\.)?(xfail_strict|strict.*)",
  fixed: "(?!(ini_options\\.)?(markers|minversion|log_.*|console_output_style)$).*",
});

export const RUNNER: Rules = rules({ fixed: ".*" });
