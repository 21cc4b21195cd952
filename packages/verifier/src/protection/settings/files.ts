// Which files hold settings, and which tool each part of them belongs to.
import * as tools from "./rules.js";

export type Format = "json" | "yaml" | "toml" | "ini" | "lines" | "eslint" | "vite";

/** `start` matches the beginning of a key, and the rules get the rest. A table of scripts names the tool that runs them. */
export type Section = { readonly start: RegExp } & ({ readonly rules: tools.Rules } | { readonly scriptsOf: string });

export interface SettingsFile {
  readonly format: Format;
  /** The first that matches a key counts. A key in none has no bearing on the checks. */
  readonly sections: readonly Section[];
  /** The file is a tool's own, so that deleting it drops the tool's rules. */
  readonly isOwn: boolean;
}

const section = (start: RegExp, rules: tools.Rules): Section => ({ start, rules });
const scripts = (start: RegExp, scriptsOf: string): Section => ({ start, scriptsOf });
const shared = (format: Format, ...sections: Section[]): SettingsFile => ({ format, sections, isOwn: false });
const own = (format: Format, rules: tools.Rules, start: RegExp = /^(?!\$schema)/): SettingsFile => ({
  format,
  sections: [section(start, rules)],
  isOwn: true,
});

const NOT_ABOUT_OUTPUT =
  /^(?!\$schema|compileroptions\.((inline)?source\w+|declaration\w*|removecomments|pretty|newline)$)/;
const MYPY_SECTION = /^mypy(\.|(?=_))/;
const PIXI_TASKS = /^(tool\.pixi\.)?(feature\.[^.]+\.)?tasks\./;

const PYPROJECT = shared(
  "toml",
  section(/^tool\.pytest\./, tools.PYTEST),
  section(/^tool\.tox\./, tools.RUNNER),
  section(/^tool\.mypy\./, tools.MYPY),
  section(/^tool\.(based)?pyright\./, tools.PYRIGHT),
  section(/^tool\.(ruff|flake8|pylint|black|isort)\./, tools.PYTHON_LINTER),
  section(/^tool\.coverage\./, tools.COVERAGE),
  scripts(/^tool\.poe\.tasks\./, "poe"),
  scripts(/^tool\.pdm\.scripts\./, "pdm"),
  scripts(/^tool\.rye\.scripts\./, "rye"),
  scripts(/^tool\.taskipy\.tasks\./, "task"),
  scripts(/^tool\.hatch\.envs\.[^.]+\.scripts\./, "hatch"),
  scripts(PIXI_TASKS, "pixi"),
);

const SETUP_CFG = shared(
  "ini",
  section(MYPY_SECTION, tools.MYPY),
  section(/^(flake8|pycodestyle|pylint)\./, tools.PYTHON_LINTER),
  section(/^coverage:/, tools.COVERAGE),
);

const PACKAGE = shared(
  "json",
  scripts(/^scripts\./, "npm"),
  section(/^eslintconfig\./, tools.ESLINT),
  section(/^(?=eslintignore$)/, tools.IGNORE_FILE),
  section(/^(c8|nyc)\./, tools.COVERAGE),
);

const CARGO_KEYS =
  /^(?=package\.autotests|(lib|bin\.\d+)\.(test|doctest|harness)|test\.|(workspace\.)?lints\.|workspace\.(default_members|exclude)|profile\.\w+\.(debug_assertions|overflow_checks))/;

/** Each pattern matches a file's name, or the end of its path. */
const FILES: readonly (readonly [name: string, file: SettingsFile])[] = [
  ["package\\.json", PACKAGE],
  ["pyproject\\.toml", PYPROJECT],
  ["setup\\.cfg", SETUP_CFG],
  ["vite\\.config\\.\\w+", shared("vite")],
  ["[tj]sconfig(\\.[\\w.-]+)?\\.json", own("json", tools.TYPESCRIPT, NOT_ABOUT_OUTPUT)],
  ["(eslint\\.config|\\.eslintrc)\\.[cm]?[jt]s", own("eslint", tools.ESLINT)],
  ["\\.(eslintrc|oxlintrc|stylelintrc)(\\.json)?", own("json", tools.ESLINT)],
  ["\\.eslintrc\\.ya?ml", own("yaml", tools.ESLINT)],
  ["\\.(eslint|prettier|stylelint)ignore", shared("lines", section(/^/, tools.IGNORE_FILE))],
  ["(eslint|stylelint)-suppressions\\.json", shared("json", section(/^/, tools.KNOWN_FAULTS))],
  [
    "\\.basedpyright/baseline\\.json|phpstan-baseline\\.neon|\\.?mypy-baseline\\.txt",
    shared("lines", section(/^/, tools.IGNORE_FILE)),
  ],
  ["biome\\.jsonc?", own("json", tools.BIOME)],
  [
    "deno\\.jsonc?",
    shared("json", scripts(/^tasks\./, "deno"), section(/^(?=(test|lint|fmt|compileroptions)\.|exclude$)/, tools.DENO)),
  ],
  ["composer\\.json", shared("json", scripts(/^scripts\./, "composer"))],
  ["hatch\\.toml", shared("toml", scripts(/^envs\.[^.]+\.scripts\./, "hatch"))],
  ["pixi\\.toml", shared("toml", scripts(PIXI_TASKS, "pixi"))],
  ["Pipfile", shared("toml", scripts(/^scripts\./, "pipenv"))],
  ["\\.?mypy\\.ini", own("ini", tools.MYPY, MYPY_SECTION)],
  ["pyrightconfig\\.json", own("json", tools.PYRIGHT)],
  ["\\.?(ruff|pylintrc)\\.toml", own("toml", tools.PYTHON_LINTER)],
  ["\\.flake8|\\.?pylintrc", own("ini", tools.PYTHON_LINTER, /^[^.]*\./)],
  ["\\.coveragerc", own("ini", tools.COVERAGE)],
  ["\\.(c8|nyc)rc(\\.json)?", own("json", tools.COVERAGE)],
  ["\\.nycrc\\.ya?ml", own("yaml", tools.COVERAGE)],
  ["\\.golangci\\.(ya?ml|json)", own("yaml", tools.GOLANGCI)],
  ["\\.golangci\\.toml", own("toml", tools.GOLANGCI)],
  ["\\.?clippy\\.toml", own("toml", tools.CLIPPY)],
  ["phpstan(\\.dist)?\\.neon(\\.dist)?", own("yaml", tools.PHPSTAN)],
  ["\\.rubocop(_todo)?\\.yml", own("yaml", tools.RUBOCOP)],
  ["Cargo\\.toml", shared("toml", section(CARGO_KEYS, tools.CARGO))],
  [
    "\\.cargo/config(\\.toml)?",
    shared("toml", scripts(/^alias\./, "cargo"), section(/^(?=(target|build|env|profile)\.)/, tools.CARGO_CONFIG)),
  ],
];

const PATTERNS = FILES.map(([name, file]) => [new RegExp(`(^|/)(${name})$`), file] as const);

export function settingsFileAt(path: string): SettingsFile | undefined {
  return /(^|\/)node_modules\//.test(path) ? undefined : PATTERNS.find(([name]) => name.test(path))?.[1];
}

/** Those that snapshots must cover beside the checks even if they are ignored, as a new one would take effect. */
export const OVERRIDING_FILES: readonly string[] = [".cargo/config.toml", ".cargo/config", "eslint-suppressions.json"];
